//! `check --write-baseline` and `--baseline`.

use std::fs;

use crate::{fix::check, support::process::Scratch};

/// As version 1 was first written. Every later release must read it.
const STORED: &str = include_str!("baseline-v1.json");

pub fn hpa(name: &str, target: &str, more: &str) -> String {
    format!(
        "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {{name: {name}}}\nspec:\n  \
        scaleTargetRef: {{apiVersion: apps/v1, kind: Deployment, name: {target}}}\n  maxReplicas: 3\n  {more}\n"
    )
}

fn tree() -> Scratch {
    let folder = Scratch::create();
    folder.write("api.yaml", hpa("api", "api", "metrics: [hunter2, hunter2]"));
    folder.write("web.yaml", hpa("web", "web", "") + &hpa("web-too", "web", "behaviour: {}"));
    folder.write("accepted", STORED);
    folder
}

#[test]
fn a_baseline_is_written_as_the_stored_one_and_holds_no_value() {
    let folder = tree();
    check(&folder, &[".", "--write-baseline", "new"]).success();
    assert_eq!(fs::read_to_string(folder.join("new")).unwrap(), STORED);
}

#[test]
fn a_baseline_replaces_another_even_with_a_merge_conflict_but_never_a_manifest() {
    let folder = tree();
    let manifest = fs::read_to_string(folder.join("api.yaml")).unwrap();
    let ran = check(&folder, &["--write-baseline", "api.yaml", "web.yaml"]);
    assert_eq!(ran.code, Some(2));
    assert!(ran.stderr.contains("api.yaml exists and is not a baseline"), "{}", ran.stderr);
    assert_eq!(fs::read_to_string(folder.join("api.yaml")).unwrap(), manifest);

    folder.write("accepted", format!("<<<<<<< ours\n{STORED}"));
    check(&folder, &[".", "--write-baseline", "accepted"]).success();
    assert_eq!(fs::read_to_string(folder.join("accepted")).unwrap(), STORED);
}

#[test]
fn a_stored_baseline_survives_moved_lines_and_documents_and_hides_nothing_new() {
    let folder = tree();
    folder.write("web.yaml", format!("# Moved\n{}{}", hpa("web-too", "web", "behaviour: {}"), hpa("web", "web", "")));
    let ran = check(&folder, &[folder.path().to_str().unwrap(), "--baseline", "accepted", "--strict"]).success();
    assert!(ran.stdout.contains("0 errors, 0 warnings; 4 findings in the baseline"), "{}", ran.stdout);
    assert_eq!(ran.stderr, "");

    folder.write("new.yaml", hpa("new", "new", "minReplicas: hunter2"));
    let ran = check(&folder, &[".", "--baseline", "accepted"]).failure();
    assert!(ran.stdout.contains("error[wrong-type]") && ran.stdout.contains("1 error,"), "{}", ran.stdout);
}

#[test]
fn an_entry_is_stale_only_where_the_run_looked() {
    let folder = tree();
    let stale = |path| check(&folder, &[path, "--baseline", "accepted"]).stderr.matches("no longer applies").count();
    assert_eq!(stale("web.yaml"), 0);
    folder.write("api.yaml", hpa("api", "api", ""));
    assert_eq!((stale("web.yaml"), stale(".")), (0, 1));
    folder.write("api.yaml", hpa("api", "api", "minReplicas: ["));
    assert_eq!(stale("."), 0);
    fs::remove_file(folder.join("api.yaml")).unwrap();
    assert_eq!((stale("web.yaml"), stale(".")), (0, 1));
}

#[test]
fn a_missing_broken_or_newer_baseline_is_an_error() {
    let folder = tree();
    folder.write("newer", r#"{"version": 2}"#);
    for (name, cause) in [("missing", "No such file"), ("api.yaml", "line 1"), ("newer", "it has version 2")] {
        let ran = check(&folder, &[".", "--baseline", name]);
        assert!(ran.code == Some(2) && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
