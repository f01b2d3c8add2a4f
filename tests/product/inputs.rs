//! The manifests in `tests/inputs`, each against the result in its header. That folder's README gives the format.

use std::{fs, path::Path};

use regex::Regex;

use crate::{
    gate::list,
    support::{process::run, project_path, scalegate},
    trees::with_renderers,
};

#[test]
fn verdicts() {
    check_group("verdicts");
}

#[test]
fn workloads() {
    check_group("workloads");
}

#[test]
fn keda() {
    check_group("keda");
}

#[test]
fn trees() {
    if with_renderers().is_some() {
        check_group("trees");
    }
}

fn check_group(group: &str) {
    let paths: Vec<_> =
        fs::read_dir(project_path("tests/inputs").join(group)).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths.iter().for_each(|path| check_input(path));
}

fn check_input(path: &Path) {
    let (header_file, mut command) =
        if path.is_dir() { (path.join("EXPECT"), with_renderers().unwrap()) } else { (path.into(), scalegate()) };
    let text = fs::read_to_string(header_file).unwrap();
    let header = |key: &'static str| {
        text.lines().filter_map(move |line| line.strip_prefix("# ")?.strip_prefix(key)?.strip_prefix(": "))
    };
    let args = header("args").flat_map(str::split_whitespace);
    let report = run(command.arg("check").arg(path).arg("--format=json").args(args), "").json();
    let with = |severity: &str| -> Vec<String> {
        let rows = list(&report["findings"]).iter().filter(|row| row["severity"] == severity);
        rows.map(|row| ["rule", "kind", "field", "message", "help"].map(|key| row[key].as_str().unwrap()).join(" "))
            .collect()
    };
    let (errors, warnings) = (with("error"), with("warning"));
    let all = [&errors[..], &warnings].concat();
    let story = format!("{}: {all:#?}", path.display());
    let (is_right, expected) = match header("expect").next().unwrap() {
        "clean" => (all.is_empty(), &all),
        "allow" => (errors.is_empty(), &all),
        "warn" => (errors.is_empty() && !warnings.is_empty(), &warnings),
        "flag" => (!all.is_empty(), &all),
        "deny" => (!errors.is_empty(), &errors),
        other => panic!("{}: expect is {other}", path.display()),
    };
    assert!(is_right, "wrong verdict for {story}");
    let matches =
        |pattern: &str, findings: &[String]| findings.iter().any(|it| Regex::new(pattern).unwrap().is_match(it));
    header("finding").for_each(|pattern| assert!(matches(pattern, expected), "nothing matches {pattern} in {story}"));
    header("never").for_each(|pattern| assert!(!matches(pattern, &all), "something matches {pattern} in {story}"));
}
