//! `scalegate check` on kustomizations and charts.

use std::{env, fs, os::unix::fs::PermissionsExt, process::Command};

use crate::{
    gate::list,
    support::{
        process::{Ran, Scratch, run},
        scalegate, tools,
    },
};

pub const HPA: &str = "\
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 5
  maxReplicas: 3
";
const CHART: &str = "apiVersion: v2\nname: web\nversion: 0.1.0\n";

/// The binary with kubectl and helm on its `PATH`, if they are to be had.
pub fn with_renderers() -> Option<Command> {
    tools::available(&["kubectl", "helm"]).then(|| {
        let folders = ["kubectl", "helm"].map(|program| tools::path(program).parent().unwrap().to_owned());
        let mut command = scalegate();
        command.env("PATH", env::join_paths(folders).unwrap());
        command
    })
}

pub fn tree(files: &[(&str, &str)]) -> Scratch {
    let folder = Scratch::create();
    for (name, content) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        folder.write(name, content);
    }
    folder
}

pub fn check(command: &mut Command, folder: &Scratch, args: &[&str]) -> Ran {
    run(command.current_dir(folder.path()).args(["check", "."]).args(args), "")
}

/// Each finding as "severity rule file:line shownBy".
pub fn places(ran: &Ran) -> Vec<String> {
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let describe = |row: &serde_json::Value| {
        let shown_by: Vec<_> = row["shownBy"].as_array().into_iter().flatten().map(text).collect();
        let [severity, rule, file] = ["severity", "rule", "file"].map(|key| text(&row[key]));
        format!("{severity} {rule} {file}:{} {}", row["line"], shown_by.join("+")).trim().to_owned()
    };
    list(&ran.json()["findings"]).iter().map(describe).collect()
}

/// The binary with stand-ins for the renderers, which leave the file `ran` and fail.
fn with_stand_ins(folder: &Scratch) -> Command {
    fs::create_dir_all(folder.join("bin")).unwrap();
    for program in ["bin/kustomize", "bin/helm"] {
        let script =
            folder.write(program, "#!/bin/sh\necho > ran\necho \"Error: kubeconfig $KUBECONFIG\" >&2\nexit 1\n");
        fs::set_permissions(script, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = scalegate();
    command.env("PATH", folder.join("bin")).env("KUBECONFIG", folder.join("mine"));
    command
}

fn switched_template() -> String {
    format!("{{{{- if .Values.enabled }}}}\n{}{{{{- end }}}}\n", HPA.replace(": 3", ": {{ .Values.max }}"))
}

#[test]
fn a_finding_of_overlays_is_listed_once_at_the_line_that_sets_the_value() {
    let Some(mut command) = with_renderers() else { return };
    let inline = "\
resources: [../base]
patches:
- target: {kind: HorizontalPodAutoscaler}
  patch: |
    - op: replace
      path: /spec/maxReplicas
      value: 4
";
    let folder = tree(&[
        ("base/hpa.yaml", HPA),
        ("base/kustomization.yaml", "resources: [hpa.yaml]"),
        ("--dev; x/kustomization.yaml", "resources: [../base]\nnamePrefix: dev-"),
        ("eu/kustomization.yaml", "resources: [../base]"),
        ("inline/kustomization.yaml", inline),
        ("merged/kustomization.yaml", "resources: [../base]\npatches: [{path: max.yaml}]"),
        ("merged/max.yaml", &HPA.replace(": 3", ": 2")),
    ]);
    assert_eq!(
        places(&check(&mut command, &folder, &["--format=json"])),
        [
            "error min-above-max base/hpa.yaml:8 --dev; x+eu",
            "error min-above-max inline/kustomization.yaml:7 inline",
            "error min-above-max merged/max.yaml:8 merged",
        ]
    );
}

#[test]
fn a_chart_is_rendered_with_each_values_file_or_with_those_named() {
    let Some(mut command) = with_renderers() else { return };
    let folder = tree(&[
        ("web/Chart.yaml", CHART),
        ("web/templates/hpa.yaml", &switched_template()),
        ("web/values.yaml", "enabled: false\nmax: 3"),
        ("web/values-a,b.yaml", "enabled: true"),
        ("web/ci/on.yaml", "enabled: true"),
        ("env/prod.yaml", "enabled: true\n\nmax: 4"),
    ]);
    assert_eq!(
        places(&check(&mut command, &folder, &["--format=json"])),
        ["error min-above-max web/values.yaml:2 web/ci/on.yaml+web/values-a,b.yaml"]
    );
    assert_eq!(
        places(&check(&mut with_renderers().unwrap(), &folder, &["--format=json", "--values=env/prod.yaml"])),
        ["error min-above-max env/prod.yaml:3 web with env/prod.yaml"]
    );
}

#[test]
fn an_autoscaler_that_is_switched_off_is_counted_and_fails_strict() {
    let Some(mut command) = with_renderers() else { return };
    let folder = tree(&[("Chart.yaml", CHART), ("templates/hpa.yaml", &switched_template())]);
    let ran = check(&mut command, &folder, &[]).success();
    assert!(ran.stdout.ends_with("; not examined: 1 autoscaler switched off by chart values.\n"), "{ran:?}");
    assert_eq!(check(&mut with_renderers().unwrap(), &folder, &["--strict"]).code, Some(1));
}

#[test]
fn what_needs_the_network_or_a_plugin_starts_no_program() {
    let cases = [
        (
            "resources: [hpa.yaml, 'https://me:secret@a.invalid/b']",
            "\"https://a.invalid/b\" would have to be downloaded",
        ),
        ("Resources: [hpa.yaml, 'git@a.invalid:b/c']", "downloaded"),
        ("resources: [hpa.yaml]\ncomponents: ['ssh://a.invalid/b']", "downloaded"),
        ("resources: [hpa.yaml]\npatches: [{path: 'https://a.invalid/b'}]", "downloaded"),
        ("resources: [hpa.yaml]\nconfigMapGenerator: [{files: ['a=https://a.invalid/b']}]", "downloaded"),
        ("helmCharts: [{name: web}]", "it inflates a Helm chart"),
        ("resources: [hpa.yaml]\ngenerators: ['{apiVersion: a/v1, kind: Exec}']", "the plugin \"Exec\""),
        ("resources: [hpa.yaml, absent]", "\"absent\" cannot be read"),
    ];
    for (kustomization, cause) in cases {
        let folder = tree(&[("kustomization.yaml", kustomization), ("hpa.yaml", HPA)]);
        let ran = check(&mut with_stand_ins(&folder), &folder, &[]);
        assert!(ran.stderr.contains(cause) && !folder.join("ran").exists(), "{kustomization}: {ran:?}");
    }
    let folder = tree(&[("Chart.yaml", &format!("{CHART}dependencies: [{{name: redis, import-values: [all]}}]"))]);
    let ran = check(&mut with_stand_ins(&folder), &folder, &[]);
    assert!(ran.stderr.contains("lacks redis") && !folder.join("ran").exists(), "{ran:?}");
}

#[test]
fn a_chart_is_rendered_without_a_missing_dependency_and_a_loose_template_is_counted() {
    let Some(mut command) = with_renderers() else { return };
    let folder = tree(&[
        ("web/Chart.yaml", &format!("{CHART}dependencies: [{{name: redis, version: 1.0.0}}]")),
        ("web/templates/hpa.yaml", &HPA.replace("name: web\n", "name: {{ .Chart.Name }}\n")),
        ("hpa.yaml.j2", HPA),
    ]);
    let ran = check(&mut command, &folder, &[]);
    assert!(ran.stderr.contains("web: rendered only in part, because its charts folder lacks redis"), "{ran:?}");
    assert!(ran.stdout.contains("error[min-above-max]") && ran.stdout.contains("web/templates/hpa.yaml:"), "{ran:?}");
    assert!(ran.stdout.contains("not examined: 1 autoscaler in templates, 1 unrendered"), "{ran:?}");
}

#[test]
fn only_what_can_hold_an_autoscaler_is_rendered_and_without_a_kubeconfig() {
    let folder = tree(&[
        ("app/kustomization.yaml", "resources: [map.yaml]"),
        ("app/map.yaml", "apiVersion: v1\nkind: ConfigMap"),
        ("web/Chart.yaml", CHART),
        ("web/templates/service.yaml", "apiVersion: v1\nkind: Service"),
    ]);
    check(&mut with_stand_ins(&folder), &folder, &["--strict"]).success();
    assert!(!folder.join("ran").exists());
    folder.write("web/templates/hpa.yaml", switched_template());
    let ran = check(&mut with_stand_ins(&folder), &folder, &[]);
    assert!(ran.stderr.contains("web: not rendered, because helm failed: kubeconfig /dev/null"), "{ran:?}");
}

#[test]
fn an_unrendered_error_is_a_warning_only_if_something_could_cure_it() {
    for (more, severity) in [("", "error"), ("patches: [{path: max.yaml}]", "warning")] {
        let kustomization = format!("resources: [hpa.yaml]\n{more}");
        let folder = tree(&[("kustomization.yaml", &kustomization), ("hpa.yaml", HPA), ("max.yaml", "{}")]);
        let ran = check(&mut scalegate(), &folder, &["--no-render", "--format=json"]);
        assert_eq!(places(&ran), [format!("{severity} min-above-max hpa.yaml:8")]);
    }
}

#[test]
fn an_unrendered_source_names_its_doubt_and_a_slip_or_a_raised_rule_stays_an_error() {
    let rival = HPA.replace("name: web\n", "name: other\n").replace(": 5", ": \"1\"");
    let folder = tree(&[
        ("app/kustomization.yaml", "resources: [hpa.yaml]\nnamePrefix: eu-"),
        ("app/hpa.yaml", &format!("{HPA}---\n{rival}")),
        ("config", "rules: {min-above-max: error}"),
    ]);
    let ran = check(&mut with_stand_ins(&folder), &folder, &["--format=json"]);
    let expected = [
        "warning min-above-max app/hpa.yaml:8",
        "warning competing-autoscalers app/hpa.yaml:15",
        "error wrong-type app/hpa.yaml:16",
    ];
    assert_eq!(places(&ran), expected);
    assert_eq!(ran.stdout.matches("(scalegate cannot see what an overlay changes)").count(), 2, "{ran:?}");

    let raised = check(&mut with_stand_ins(&folder), &folder, &["--format=json", "--config=config"]);
    assert_eq!(places(&raised)[0], "error min-above-max app/hpa.yaml:8");
}

#[test]
fn a_baseline_holds_for_each_overlay_alone_and_beside_a_new_one() {
    let Some(mut command) = with_renderers() else { return };
    let folder = tree(&[
        ("base/hpa.yaml", HPA),
        ("base/kustomization.yaml", "resources: [hpa.yaml]"),
        ("dev/kustomization.yaml", "resources: [../base]\nnamePrefix: dev-"),
        ("eu/kustomization.yaml", "resources: [../base]"),
        ("us/kustomization.yaml", "resources: [../base]"),
    ]);
    check(&mut command, &folder, &["--write-baseline=accepted"]).success();
    let with_baseline = |more| check(&mut with_renderers().unwrap(), &folder, &["--baseline=accepted", more]);
    let ran = with_baseline("--exclude=us").success();
    assert!(ran.stdout.contains("; 1 finding in the baseline") && ran.stderr.is_empty(), "{ran:?}");
    with_baseline("--exclude=dev").success();

    // Another prefix makes another object, and only that one is new.
    folder.write("eu/kustomization.yaml", "resources: [../base]\nnamePrefix: eu-");
    assert_eq!(places(&with_baseline("--format=json")), ["error min-above-max base/hpa.yaml:8 eu"]);
}

#[test]
fn fix_leaves_what_was_rendered_and_says_how_to_mend_it() {
    let Some(mut command) = with_renderers() else { return };
    let (quoted, mended) = (HPA.replace(": 3", ": \"9\""), HPA.replace(": 3", ": 9"));
    let folder = tree(&[("kustomization.yaml", "resources: [hpa.yaml]"), ("hpa.yaml", &quoted)]);
    let ran = check(&mut command, &folder, &["--fix"]).failure();
    assert!(ran.stderr.contains("with --no-render"), "{ran:?}");
    assert_eq!(fs::read_to_string(folder.join("hpa.yaml")).unwrap(), quoted);
    check(&mut scalegate(), &folder, &["--fix", "--no-render"]).success();
    assert_eq!(fs::read_to_string(folder.join("hpa.yaml")).unwrap(), mended);
}

#[test]
fn a_kustomization_that_is_named_as_a_file_gets_a_note() {
    let folder = tree(&[("kustomization.yaml", "resources: [hpa.yaml]"), ("hpa.yaml", HPA)]);
    let ran = run(scalegate().current_dir(folder.path()).args(["check", "kustomization.yaml", "--strict"]), "");
    let note = "note: kustomization.yaml: not rendered, because it is named as a file; name its folder\n";
    assert_eq!(ran.success().stderr, note);
}

#[test]
fn piped_helm_output_points_at_its_template() {
    let folder = tree(&[("Chart.yaml", CHART), ("templates/hpa.yaml", &switched_template())]);
    for (chart, place) in [("web", "templates/hpa.yaml:9"), ("other", "other/templates/hpa.yaml:1")] {
        let output = format!("---\n# Source: {chart}/templates/hpa.yaml\n{HPA}");
        let ran = run(scalegate().current_dir(folder.path()).args(["check", "-", "--format=json"]), &output);
        assert_eq!(places(&ran), [format!("error min-above-max {place}")]);
    }
}

#[test]
fn an_autoscaler_is_switched_off_even_if_its_template_writes_something_else() {
    let switched = switched_template();
    let (commented, beside_another) = (format!("# A licence\n{switched}"), format!("kind: Secret\n---\n{switched}"));
    let defined = format!("{{{{ define \"hpa\" }}}}\n{HPA}{{{{ end }}}}");
    let sound = HPA.replace(": 3", ": 9");
    let subcharts = [
        ("charts/off/Chart.yaml", "name: off-one\nversion: 1.0.0"),
        ("charts/off/templates/hpa.yaml", &switched),
        ("charts/on/Chart.yaml", "name: \"on\"\nversion: 1.0.0"),
        ("charts/on/templates/hpa.yaml", &sound),
    ];
    let with_a_definition = format!("{{{{ define \"name\" }}}}web{{{{ end }}}}\n{switched}");
    let cases: [&[(&str, &str)]; 5] = [
        &[("templates/web.yaml", &sound), ("templates/worker.yaml", &with_a_definition)],
        &[("templates/hpa.yaml", &commented)],
        &[("templates/all.yaml", &beside_another)],
        &[
            ("templates/_helpers.tpl", &defined),
            ("templates/hpa.yaml", "{{ if false }}{{ include \"hpa\" . }}{{ end }}"),
        ],
        &subcharts,
    ];
    for files in cases {
        let Some(mut command) = with_renderers() else { return };
        let ran = check(&mut command, &tree(&[files, &[("Chart.yaml", CHART)]].concat()), &[]);
        assert!(ran.stdout.ends_with("; not examined: 1 autoscaler switched off by chart values.\n"), "{ran:?}");
    }
}

#[test]
fn an_autoscaler_in_a_rendered_or_unused_partial_or_in_the_other_branch_is_not_switched_off() {
    let sound = HPA.replace(": 3", ": 9");
    let defined = format!("{{{{ define \"hpa\" }}}}\n{sound}{{{{ end }}}}");
    let branches = format!("{{{{ if true }}}}\n{sound}{{{{ else }}}}\n{sound}{{{{ end }}}}");
    let unused = "{{ define \"keda\" }}\nkind: ScaledObject\n{{ end }}";
    for (partial, template) in [(defined.as_str(), "{{ include \"hpa\" . }}"), (unused, &sound), ("", &branches)] {
        let Some(mut command) = with_renderers() else { return };
        let folder = tree(&[("Chart.yaml", CHART), ("templates/_h.tpl", partial), ("templates/hpa.yaml", template)]);
        let ran = check(&mut command, &folder, &["--strict"]).success();
        assert!(ran.stdout.starts_with("Checked 1 autoscaler"), "{ran:?}");
    }
}

#[test]
fn a_value_that_a_missing_dependency_may_supply_is_only_a_warning() {
    let Some(mut command) = with_renderers() else { return };
    let folder = tree(&[
        ("Chart.yaml", &format!("{CHART}dependencies: [{{name: app, version: 1.0.0}}]")),
        ("values.yaml", "app: {image: web}"),
        ("templates/hpa.yaml", &HPA.replace(": 3", ": {{ .Values.app.max }}")),
    ]);
    let ran = check(&mut command, &folder, &[]).success();
    assert!(ran.stdout.starts_with("warning[missing-field]"), "{ran:?}");
}

#[test]
fn a_missing_field_is_only_a_warning_where_an_unused_patch_would_stand() {
    let patch = HPA.replace("scaleTargetRef", "# scaleTargetRef").replace(": 3", ": 9");
    for (file, severity) in [("app/max.yaml", "warning"), ("app/patches/max.yaml", "warning"), ("hpa.yaml", "error")] {
        let folder = tree(&[("app/kustomization.yaml", "resources: []"), (file, &patch)]);
        let ran = check(&mut scalegate(), &folder, &["--format=json"]);
        assert_eq!(places(&ran), [format!("{severity} missing-field {file}:5")]);
    }
}

#[test]
fn the_patch_of_a_built_in_transformer_is_no_manifest() {
    let patch =
        "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: web}\nspec: {maxReplicas: 9}";
    for settings in
        ["kind: PatchTransformer\npath: max.yaml", "kind: PatchStrategicMergeTransformer\npaths: [max.yaml]"]
    {
        let Some(mut command) = with_renderers() else { return };
        let folder = tree(&[
            ("kustomization.yaml", "resources: [hpa.yaml]\ntransformers: [raise.yaml]"),
            ("raise.yaml", &format!("apiVersion: builtin\nmetadata: {{name: raise}}\n{settings}")),
            ("max.yaml", patch),
            ("hpa.yaml", HPA),
        ]);
        let ran = check(&mut command, &folder, &["--strict"]).success();
        assert!(ran.stdout.starts_with("Checked 1 autoscaler"), "{ran:?}");
    }
}
