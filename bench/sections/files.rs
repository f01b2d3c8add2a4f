//! `check` and `explain` on generated files.

use std::fs;

use anyhow::{Result, ensure};

use crate::command::Invocation;
use crate::manifests::App;
use crate::support::process::Scratch;
use crate::table::{head, mebibytes, micros, millis, row, target, times};

const APPS: usize = 5000;
const FILES_PER_FOLDER: usize = 10;
const RUNS: usize = 3;

pub fn run() -> Result<()> {
    interfaces()?;
    growth()?;
    large_list()
}

fn interfaces() -> Result<()> {
    let columns = ["Command", "Findings", "One small file", "One large file", "A tree"];
    head(
        &format!("Time in ms, with peak MiB in brackets. The large file and the tree hold {APPS} small files:"),
        &columns,
    );
    for (faulty, commands) in [(false, &["check", "explain"][..]), (true, &["check"])] {
        let folder = Scratch::create();
        let apps: Vec<_> = (0..APPS).map(|number| App { faulty, ..App::numbered(number) }.with_hpa()).collect();
        folder.write("small.yaml", &apps[0]);
        folder.write("large.yaml", apps.concat());
        for (number, app) in apps.iter().enumerate() {
            let team = folder.join(&format!("tree/team-{}", number / FILES_PER_FOLDER));
            fs::create_dir_all(&team)?;
            fs::write(team.join(format!("app-{number}.yaml")), app)?;
        }

        for (&command, format) in commands.iter().flat_map(|command| [(command, "text"), (command, "json")]) {
            let cell = |path, apps: usize| {
                let timed = Invocation::scalegate(&[command, "--format", format, path], folder.path()).measure(RUNS)?;
                ensure!(timed.output.code == Some(faulty.into()), "{command} {path}: {}", timed.output.stderr);
                if format == "json" {
                    let (key, due) = if command == "check" {
                        ("findings", apps * usize::from(faulty))
                    } else {
                        ("autoscalers", apps)
                    };
                    let count = timed.output.json()[key].as_array().map(Vec::len);
                    ensure!(count == Some(due), "{command} {path} gave {count:?} {key}, not {due}");
                }
                Ok(format!("{} ({})", millis(timed.time), mebibytes(timed.peak_memory)))
            };
            let cells = [cell("small.yaml", 1)?, cell("large.yaml", APPS)?, cell("tree", APPS)?].join(" | ");
            row![format!("`{command} --format {format}`"), if faulty { "one per HPA" } else { "none" }, cells];
        }
    }
    Ok(())
}

fn growth() -> Result<()> {
    let folder = Scratch::create();
    head("`check` on one file of growing size:", &["Labels", "Objects", "ms", "µs per object", "Peak MiB"]);
    let mut worst = 0.0_f64;
    for shared_labels in [false, true] {
        let measure = |objects: u32| {
            let app = |number| App { shared_labels, ..App::numbered(number) }.with_hpa();
            folder.write("apps.yaml", (0..objects as usize / 2).map(app).collect::<String>());
            let timed = Invocation::scalegate(&["check", "--strict", "apps.yaml"], folder.path()).measure(RUNS)?;
            timed.output.success();
            let (labels, each) = (if shared_labels { "two of three shared" } else { "distinct" }, timed.time / objects);
            row![labels, objects, millis(timed.time), micros(each), mebibytes(timed.peak_memory)];
            anyhow::Ok(each)
        };
        let [_, medium, large] = [measure(1000)?, measure(10_000)?, measure(100_000)?];
        worst = worst.max(large.div_duration_f64(medium));
    }
    println!();
    target("Linear: an object among 100,000 costs at most 1.5× one among 10,000", times(worst), worst <= 1.5);
    Ok(())
}

/// As `kubectl get --output yaml` writes it.
fn large_list() -> Result<()> {
    let folder = Scratch::create();
    let documents: String = (0..50_000).map(|number| App::numbered(number).with_hpa()).collect();
    let items = documents.replace('\n', "\n  ").replace("  ---\n  ", "- ").replacen("---\n  ", "- ", 1);
    folder.write("list.yaml", format!("apiVersion: v1\nitems:\n{}\nkind: List\n", items.trim_end()));
    let timed = Invocation::scalegate(&["check", "--strict", "list.yaml"], folder.path()).measure(RUNS)?;
    head("`check` on one `List` of 100,000 objects:", &["ms", "Peak MiB", "Summary"]);
    row![millis(timed.time), mebibytes(timed.peak_memory), timed.output.success().stdout.trim()];
    Ok(())
}
