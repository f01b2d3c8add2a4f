//! Runs the manual's own kubectl commands against an installed chart, and compares what they print.

use std::{env, fs};

use crate::{
    installation::{install, set_mode},
    support::{cluster::Cluster, eventually, process::isolated, project_path, tools},
};

/// The fenced blocks below a heading, without their fences.
fn blocks(page: &str, heading: &str) -> Vec<String> {
    let page = fs::read_to_string(project_path(page)).unwrap();
    let section = page.split_once(heading).unwrap().1.split("\n## ").next().unwrap();
    section.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1.to_owned()).collect()
}

/// What a terminal would show.
fn printed_by(cluster: &Cluster, script: &str) -> String {
    let mut shell = isolated("sh");
    let path = format!("{}:{}", tools::path("kubectl").parent().unwrap().display(), env::var("PATH").unwrap());
    shell.env("PATH", path).current_dir(project_path(""));
    cluster.run(shell, &["-c", &format!("exec 2>&1\n{script}")], "").stdout
}

#[test]
fn the_install_pages_probe_and_the_readmes_refusal_print_what_the_manual_shows() {
    let Some(cluster) = Cluster::start() else { return };
    let (cluster, _webhook) = install(cluster, &["--set=defaultMode=warn"]);
    let [probe, when_enforced, when_warned] = blocks("docs/install.md", "## Check that it works").try_into().unwrap();

    set_mode(&cluster, "default", Some("off"));
    assert!(!printed_by(&cluster, &probe).contains("[target-not-scalable]"));

    cluster.kubectl(&["label", "namespace", "default", "scalegate/mode-"]).success();
    eventually("the chart's default mode warns", || printed_by(&cluster, &probe) == when_warned);

    set_mode(&cluster, "default", Some("enforce"));
    assert_eq!(printed_by(&cluster, &probe), when_enforced);

    let example = blocks("README.md", "# scalegate").into_iter().find(|block| block.starts_with("$ kubectl")).unwrap();
    let (command, shown) = example["$ ".len()..].split_once('\n').unwrap();
    assert_eq!(printed_by(&cluster, command), shown);
}
