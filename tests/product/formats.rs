//! The formats of `check`'s report.

use serde_json::json;

use crate::{baseline::hpa, fix::check, support::process::Scratch};

#[test]
fn sarif_has_each_result_with_its_place_and_its_rules_text() {
    let folder = Scratch::create();
    folder.write("my app.yaml", hpa("web", "web", "behaviour: {}"));
    let log = check(&folder, &["my app.yaml", "missing.yaml", "--format=sarif"]).json();
    let run = &log["runs"][0];
    let (result, rule) = (&run["results"][0], &run["tool"]["driver"]["rules"][0]);
    assert_eq!([&result["ruleId"], &rule["id"], &result["level"]], ["unknown-field", "unknown-field", "warning"]);
    assert!(rule["help"]["text"].as_str().unwrap().contains("A misspelt field is dropped"));
    let place = json!({"artifactLocation": {"uri": "my%20app.yaml"}, "region": {"startLine": 8, "startColumn": 3}});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
}

#[test]
fn gitlab_fingerprints_differ_and_survive_moved_lines() {
    let (folder, manifest) = (Scratch::create(), hpa("web", "web", "metrics: [5, 6]"));
    let [first, moved] = ["", "# Moved\n"].map(|above| {
        folder.write("a.yaml", format!("{above}{manifest}"));
        check(&folder, &["./a.yaml", "--format=gitlab"]).json()
    });
    assert_eq!([&first[0]["check_name"], &first[0]["severity"]], ["wrong-type", "major"]);
    assert_eq!(moved[0]["location"], json!({"path": "a.yaml", "lines": {"begin": 9}}));
    assert_eq!(first[1]["fingerprint"], moved[1]["fingerprint"]);
    assert_ne!(first[0]["fingerprint"], first[1]["fingerprint"]);
}

#[test]
fn a_long_name_is_cut_in_every_format_and_a_long_report_is_counted() {
    let (folder, long) = (Scratch::create(), "n".repeat(100_000));
    let faults = format!("metrics: [{}]", "5,".repeat(40));
    folder.write("a.yaml", hpa(&format!("{long}, namespace: {long}"), "web", &faults));
    for format in ["text", "json", "github", "sarif", "gitlab"] {
        let report = check(&folder, &["a.yaml", "--format", format]).stdout;
        assert!((4_000..long.len()).contains(&report.len()), "{format}: {} bytes", report.len());
    }
    assert!(check(&folder, &["a.yaml"]).stdout.contains("By rule:\n     40  error    wrong-type\n"));
}
