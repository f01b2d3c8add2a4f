//! The source keeps the shape that docs/architecture.md describes.

use std::fs;

use regex::Regex;
use scalegate::{
    engine::catalog,
    families::{self, Read},
    model::kind::Role,
};

use crate::support::project_path;

/// From the bottom up. A module may import from any line above its own.
const LAYERS: [&[&str]; 8] = [
    &["values"],
    &["document"],
    &["model"],
    &["families", "relations"],
    &["engine"],
    &["cluster", "certs"],
    &["server"],
    &["cli"],
];

/// Each source file's top-level module, and its code without comments.
fn sources() -> impl Iterator<Item = (String, String)> {
    let root = project_path("src");
    walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()).map(
        move |entry| {
            let top = entry.path().strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
            let text = fs::read_to_string(entry.path()).unwrap();
            (
                top.trim_end_matches(".rs").to_owned(),
                text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"),
            )
        },
    )
}

#[test]
fn imports_run_downward() {
    let height = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));
    let (imports, word) =
        (Regex::new(r"(?s)\bcrate::(\w+|\{.*?\};)").unwrap(), Regex::new(r"(?m)(?:^    |^\{|^)(\w+)").unwrap());
    for (module, code) in sources().filter(|(module, _)| !["lib", "main"].contains(&module.as_str())) {
        let own = height(&module).unwrap_or_else(|| panic!("{module} is in no layer"));
        for import in imports.captures_iter(&code) {
            for used in word.captures_iter(&import[1]).map(|found| found[1].to_owned()).filter(|used| *used != module) {
                assert!(height(&used).is_none_or(|height| height < own), "{module} imports {used}");
            }
        }
    }
}

#[test]
fn every_declared_rule_is_in_the_catalog() {
    let declaration = Regex::new(r#"= Rule \{\s*id: "([^"]+)""#).unwrap();
    let mut declared: Vec<String> = sources()
        .flat_map(|(_, code)| declaration.captures_iter(&code).map(|found| found[1].to_owned()).collect::<Vec<_>>())
        .collect();
    let mut listed: Vec<&str> = catalog::rules().map(|rule| rule.id).collect();
    declared.sort();
    listed.sort_unstable();
    assert_eq!(declared, listed);
}

#[test]
fn the_autoscalers_and_no_other_kinds_have_a_typed_model() {
    for kind in families::kinds() {
        assert_eq!(matches!(kind.read, Read::Autoscaler(_)), kind.api.role == Role::Autoscaler, "{}", kind.api.kind);
    }
}
