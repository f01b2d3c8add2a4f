//! Which files and documents of a folder `scalegate check` reads.

use std::os::unix::fs::symlink;

use scalegate::document::yaml;

use crate::{
    gate::list,
    support::{process::run, scalegate},
    trees::{HPA, check, places, tree},
};

/// The files in which `check PATH`, run in the folder `repo`, finds the faulty HPA.
fn files_found(path: &str, files: &[(&str, &str)]) -> Vec<String> {
    let folder = tree(files);
    let ran = run(scalegate().current_dir(folder.join("repo")).args(["check", path, "--format=json"]), "");
    list(&ran.json()["findings"]).iter().map(|row| row["file"].as_str().unwrap().into()).collect()
}

#[test]
fn ignored_and_excluded_files_are_left_out_and_a_dangling_link_is_named() {
    let folder = tree(&[
        (".gitignore", "/build"),
        ("build/hpa.yaml", HPA),
        ("old/a/hpa.yaml", HPA),
        ("b/hpa.draft.yaml", HPA),
        (".hidden/hpa.yaml", HPA),
    ]);
    symlink("absent.yaml", folder.join("link.yaml")).unwrap();
    let ran = check(&mut scalegate(), &folder, &["--format=json", "--exclude=./old/", "--exclude=*.draft.yaml"]);
    assert_eq!(places(&ran), ["error min-above-max .hidden/hpa.yaml:8"]);
    assert_eq!(ran.stderr, "note: link.yaml: a link to a file that does not exist\n");
}

#[test]
fn an_inner_ignore_file_overrules_an_outer_one_and_a_plain_one_overrules_gits() {
    let files = [
        ("repo/.gitignore", "*.gen.yaml"),
        ("repo/k8s/.ignore", "old.yaml"),
        ("repo/k8s/a/.gitignore", "!hpa.gen.yaml\n!old.yaml"),
        ("repo/k8s/a/hpa.gen.yaml", HPA),
        ("repo/k8s/a/old.yaml", HPA),
        ("repo/k8s/b/hpa.gen.yaml", HPA),
    ];
    assert_eq!(files_found("k8s", &files), ["k8s/a/hpa.gen.yaml"]);
}

#[test]
fn what_git_would_keep_is_checked() {
    let (hpa, repository) = (("repo/k8s/hpa.yaml", HPA), ("repo/.git/HEAD", ""));
    let cases: [(&str, &[(&str, &str)]); 4] = [
        ("braces are no pattern", &[("repo/.gitignore", "*.{yaml,yml}"), hpa]),
        ("above the repository", &[(".gitignore", "*.yaml"), (".ignore", "*.yaml"), repository, hpa]),
        ("above an unpacked archive", &[(".gitignore", "*.yaml"), hpa]),
        ("above a submodule", &[("repo/.gitignore", "*.yaml"), repository, ("repo/k8s/.git", ""), hpa]),
    ];
    for (case, files) in cases {
        assert_eq!(files_found(".", files), ["k8s/hpa.yaml"], "{case}");
    }
}

#[test]
fn an_ignored_folder_is_checked_when_it_is_named() {
    for pattern in ["out/", "out/*", "/out/**"] {
        let files = [("repo/.gitignore", pattern), ("repo/out/hpa.yaml", HPA)];
        assert_eq!(files_found("out", &files), ["out/hpa.yaml"], "{pattern}");
        assert!(files_found(".", &files).is_empty(), "{pattern}");
    }
}

#[test]
fn an_autoscaler_among_other_kinds_is_found_however_its_kind_is_written() {
    let of_foreign_target = HPA.replace("apps/v1, kind: Deployment", "acme.example/v1, kind: Fleet");
    let with_kind = |kind: &str| of_foreign_target.replace("kind: HorizontalPodAutoscaler", kind);
    for manifest in [
        format!("apiVersion: v1\nkind: Service\n---\n{of_foreign_target}"),
        with_kind("'kind' : \"HorizontalPodAutoscaler\""),
        with_kind("kind: # of the object\n  HorizontalPodAutoscaler"),
        with_kind("kind: \"Horizontal\\x50odAutoscaler\""),
        with_kind("name: &name HorizontalPodAutoscaler\nkind: *name"),
    ] {
        assert_eq!(files_found(".", &[("repo/all.yaml", &manifest)]), ["all.yaml"], "{manifest}");
    }
}

#[test]
fn a_slip_in_an_autoscalers_kind_is_an_error_and_another_kind_of_its_group_is_not() {
    let sound = HPA.replace(": 3", ": 9");
    for (kind, expected) in [
        ("HorizontalPodAutoScaler", &["error unknown-value hpa.yaml:2"][..]),
        ("HorizontalPodAutoscalar", &["error unknown-value hpa.yaml:2"]),
        ("Scale", &[]),
    ] {
        let folder = tree(&[("hpa.yaml", &sound.replace("HorizontalPodAutoscaler", kind))]);
        assert_eq!(places(&check(&mut scalegate(), &folder, &["--format=json"])), expected, "{kind}");
    }
}

#[test]
fn an_item_of_a_json_list_is_found_after_one_that_ends_in_a_part_that_no_rule_reads() {
    let service = r#"{"apiVersion": "v1", "kind": "Service", "status": {"loadBalancer": {}}}"#;
    let hpa = yaml::read_file(HPA).remove(0).unwrap().root().to_json();
    let list = format!(r#"{{"apiVersion": "v1", "kind": "List", "items": [{service}, {hpa}]}}"#);
    assert_eq!(files_found(".", &[("repo/all.json", &list)]), ["all.json"]);
}

#[test]
fn a_template_of_another_kind_gets_a_note_only_if_it_may_write_further_documents() {
    let (service, include) = ("apiVersion: v1\nkind: Service\n", "{{ include \"hpa\" . }}\n");
    for (template, has_note) in [
        (format!("{include}{service}"), true),
        (format!("{service}{include}"), true),
        (format!("{service}metadata: {{{{ .metadata }}}}\n"), false),
    ] {
        let ran = check(&mut scalegate(), &tree(&[("all.yaml", &template)]), &[]).success();
        assert_eq!(ran.stderr.contains("skipped 1 template"), has_note, "{template}: {ran:?}");
    }
}
