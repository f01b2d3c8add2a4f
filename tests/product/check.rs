//! `scalegate check` on files as people keep them.

use std::{fs, process::Stdio};

use serde_json::{Value, json};

use crate::{
    gate::list,
    severity::hpa,
    support::{
        objects::{self, deployment, scaled_object, with},
        process::{Ran, Scratch, run},
        scalegate,
    },
};

const FAULTY: &str = "\
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 5
  maxReplicas: 3
  behaviour: {}
";

fn check<T: AsRef<[u8]>>(files: &[(&str, T)], args: &[&str]) -> Ran {
    let folder = Scratch::create();
    for (name, content) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        folder.write(name, content);
    }
    run(scalegate().current_dir(folder.path()).arg("check").args(args), "")
}

/// The exit code and the rules that fired.
fn outcome<T: AsRef<[u8]>>(files: &[(&str, T)], args: &[&str]) -> (i32, Vec<String>) {
    let ran = check(files, &[args, &["--format=json"]].concat());
    (ran.code.unwrap(), list(&ran.json()["findings"]).iter().map(|row| row["rule"].as_str().unwrap().into()).collect())
}

fn expected(code: i32, rules: &[&str]) -> (i32, Vec<String>) {
    (code, rules.iter().map(|rule| rule.to_string()).collect())
}

#[test]
fn a_report_shows_no_line_that_may_hold_a_password() {
    let manifest = "
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: redis
    metadata:
      pasword: hunter2
      password: 24680
  - {type: rabbitmq, metadata: {host: 'amqp://shop:hunter2@queue', mode: Length}}
";
    for format in ["text", "json", "github"] {
        let report = run(scalegate().args(["check", "-", "--format", format]), manifest).stdout;
        assert!(report.contains("pasword") && !report.contains("hunter2") && !report.contains("24680"), "{report}");
    }
}

#[test]
fn each_format_shows_the_findings_with_their_place() {
    let outputs = ["text", "json", "github"]
        .map(|format| check(&[("hpa.yaml", FAULTY)], &["hpa.yaml", "--format", format]).stdout);
    insta::assert_snapshot!(outputs.join("\n"));
}

#[test]
fn warnings_fail_only_when_strict() {
    let files = [("hpa.yaml", FAULTY.replace("3", "30"))];
    assert_eq!(outcome(&files, &["."]), expected(0, &["unknown-field"]));
    assert_eq!(outcome(&files, &[".", "--strict"]), expected(1, &["unknown-field"]));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_findings() {
    let utf16 = |encode: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", FAULTY.replace('\n', "\r\n")).encode_utf16().flat_map(encode).collect::<Vec<u8>>()
    };
    let place = |content: &[u8]| {
        let report = check(&[("hpa.yaml", content)], &["hpa.yaml", "--format=json"]).json();
        list(&report["findings"])
            .iter()
            .map(|row| json!([row["rule"], row["line"], row["column"]]))
            .collect::<Vec<Value>>()
    };
    let variants = [
        FAULTY.replace('\n', "\r\n").into_bytes(),
        FAULTY.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{FAULTY}").into_bytes(),
        FAULTY.replace('\n', " \t# 副本数, é\n").into_bytes(),
        format!("{FAULTY}---\n# nothing\n--- \n...\n").into_bytes(),
        [FAULTY.as_bytes(), b"# Latin-1: \xe9\n"].concat(),
        FAULTY.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for variant in variants {
        assert_eq!(
            place(&variant),
            [json!(["min-above-max", 8, 16]), json!(["unknown-field", 9, 3])],
            "{}",
            String::from_utf8_lossy(&variant)
        );
    }
}

#[test]
fn every_container_that_kubectl_reads_is_read() {
    let (first, second) = (hpa("a"), hpa("b"));
    let kyaml = |object: &Value| {
        format!(
            "---\n{{\n  # a comment\n  {},\n}}\n",
            object.to_string().strip_prefix('{').unwrap().strip_suffix('}').unwrap()
        )
    };
    for content in [
        format!("{first}\n{second:#}"),
        json!({"apiVersion": "v1", "kind": "List", "items": [first, second]}).to_string(),
        format!(
            "apiVersion: v1\nkind: List\nitems:\n- &a {first}\n- <<: *a\n  metadata: {{name: b, namespace: default}}"
        ),
        kyaml(&first) + &kyaml(&second),
        format!("# a\n%YAML 1.1\n---\n{first}\n...\n%YAML 1.1\n---\n{second}"),
    ] {
        assert_eq!(
            outcome(&[("all.yaml", &content)], &["all.yaml"]),
            expected(1, &["competing-autoscalers"]),
            "{content}"
        );
    }
}

#[test]
fn folders_are_separate_sets_unless_joined_or_named() {
    let files = [("dev/a.json", hpa("a").to_string()), ("prod/b.yml", hpa("b").to_string())];
    assert_eq!(outcome(&files, &["."]), expected(0, &[]));
    assert_eq!(outcome(&files, &[".", "--together"]), expected(1, &["competing-autoscalers"]));
    assert_eq!(outcome(&files, &["dev/a.json", "prod/b.yml"]), expected(1, &["competing-autoscalers"]));
}

#[test]
fn rivals_in_separate_loose_files_are_a_warning() {
    let (hpa, scaler) = (objects::hpa("shop", "a", "web").to_string(), scaled_object("shop", "b", "web").to_string());
    for other in ["apps/scaler.json", "keda/scaler.json"] {
        let files = [("apps/hpa.json", &hpa), (other, &scaler)];
        assert_eq!(outcome(&files, &["."]), expected(0, &["competing-autoscalers"]), "{other}");
        assert_eq!(outcome(&files, &[".", "--together"]), expected(1, &["competing-autoscalers"]), "{other}");
    }
}

fn web_without_requests() -> String {
    let containers = json!([{"name": "app", "image": "app"}]);
    let spec = json!({"replicas": null, "template": {"spec": {"containers": containers}}});
    with(deployment("shop", "web"), json!({"spec": spec})).to_string()
}

#[test]
fn a_target_in_another_folder_is_used_if_it_is_the_only_one() {
    let files = [
        ("scaling/hpa.json", objects::hpa("shop", "web", "web").to_string()),
        ("apps/web.json", web_without_requests()),
        ("old/web.json", web_without_requests()),
    ];
    assert_eq!(outcome(&files[..2], &["."]), expected(0, &["missing-requests"]));
    assert_eq!(outcome(&files, &["."]), expected(0, &[]));
}

#[test]
fn a_target_that_its_own_folder_scales_is_lent_too() {
    let own = format!("{}\n{}", web_without_requests(), objects::hpa("shop", "web", "web"));
    let files = [("apps/web.json", own), ("stage/hpa.json", objects::hpa("shop", "stage", "web").to_string())];
    assert_eq!(outcome(&files, &["."]), expected(0, &["missing-requests"; 2]));
}

#[test]
fn autoscalers_that_differ_only_in_layout_each_get_their_own_line() {
    let app =
        |name| format!("{}\n{:#}\n", web_without_requests(), objects::hpa("shop", "web", "web")).replace("shop", name);
    let longer = app("two").replace("\"maxReplicas\"", "\"behavior\": {}, \"maxReplicas\"");
    let text = app("one") + &longer;
    let report = check(&[("all.json", &text)], &["all.json", "--format=json"]).json();
    let line = |row: &Value| text.lines().nth(row["line"].as_u64().unwrap() as usize - 1).unwrap().trim();
    assert_eq!(list(&report["findings"]).iter().map(line).collect::<Vec<_>>(), ["\"averageUtilization\": 70,"; 2]);
}

#[test]
fn two_selectors_that_share_many_workloads_are_one_conflict() {
    let labelled = |name| with(deployment("shop", name), json!({"metadata": {"labels": {"tier": "web"}}}));
    let selecting = |name| {
        let target = json!({"name": null, "selector": {"tier": "web"}});
        with(objects::simple_autoscaler("shop", name, "load"), json!({"spec": {"targetRef": target}}))
    };
    let all = [labelled("a"), labelled("b"), labelled("c"), selecting("one"), selecting("two")];
    let files = [("all.json", all.map(|object| object.to_string()).concat())];
    assert_eq!(outcome(&files, &["all.json"]), expected(1, &["competing-autoscalers"]));
}

#[test]
fn the_copy_of_a_target_in_the_autoscalers_own_file_wins() {
    let own = format!("{}\n{}", web_without_requests(), objects::hpa("shop", "web", "web"));
    let sound = with(deployment("shop", "web"), json!({"spec": {"replicas": null}})).to_string();
    for other in ["a.json", "z.json"] {
        assert_eq!(outcome(&[("own.json", &own), (other, &sound)], &["."]), expected(0, &["missing-requests"]));
    }
}

#[test]
fn the_prefix_of_an_unnamed_helm_release_is_no_sign_of_a_missing_target() {
    let files = |name| [("all.json", format!("{}{}", deployment("shop", name), objects::hpa("shop", "web", "web")))];
    assert_eq!(outcome(&files("prod-web"), &["."]), expected(0, &["target-not-found"]));
    assert_eq!(outcome(&files("release-name-web"), &["."]), expected(0, &[]));
}

#[test]
fn an_object_that_appears_twice_is_not_its_own_rival() {
    assert_eq!(
        outcome(&[("a.json", hpa("a").to_string()), ("b.json", hpa("a").to_string())], &["."]),
        expected(0, &[])
    );
}

#[test]
fn a_document_that_a_later_one_replaces_competes_with_nothing() {
    let moved = objects::hpa("default", "a", "api");
    let content = [hpa("a"), hpa("b"), moved].map(|object| object.to_string()).join("\n");
    assert_eq!(outcome(&[("all.json", content)], &["."]), expected(0, &["duplicate-object"]));
}

#[test]
fn the_namespace_flag_places_objects_that_name_none() {
    let files =
        [("a.json", hpa("a").to_string()), ("b.json", hpa("b").to_string().replace(",\"namespace\":\"default\"", ""))];
    assert_eq!(outcome(&files, &["."]), expected(0, &["competing-autoscalers"]));
    assert_eq!(outcome(&files, &[".", "--namespace=shop"]), expected(0, &[]));
}

#[test]
fn a_removed_version_warns_and_still_competes() {
    let files = [("a.json", hpa("a").to_string()), ("b.json", hpa("b").to_string().replace("/v2", "/v2beta1"))];
    assert_eq!(outcome(&files, &["a.json", "b.json"]), expected(1, &["removed-api-version", "competing-autoscalers"]));
}

#[test]
fn a_placeholder_is_unknown_and_no_fault() {
    let of_shells = ["${MAX}", "$(MAX)", "$MAX", "$max"];
    let of_people = ["<MAX>", "<your limit>", "__MAX__", "%MAX%"];
    let of_templates = ["\"{{ .max }}\"", "#{Max}#", "'#{Max}#'", "#@ data.values.max", "<%= max %>"];
    for placeholder in [&of_shells[..], &of_people, &of_templates, &["ENC[AES256_GCM,data:Zg==,type:int]"]].concat() {
        let content = FAULTY.replace("3", placeholder).replace("behaviour: {}", &format!("metrics: {placeholder}"));
        assert_eq!(outcome(&[("hpa.yaml", content)], &["hpa.yaml"]), expected(0, &[]), "{placeholder}");
    }
}

#[test]
fn templates_and_patches_in_a_tree_are_skipped_with_a_note() {
    let ran = check(
        &[
            ("chart/Chart.yaml", "name: web"),
            ("chart/templates/hpa.yaml", &format!("{{{{- if .Values.on }}}}\n{FAULTY}{{{{- end }}}}")[..]),
            ("loose.yaml", &FAULTY.replace("3", "{{ .Values.max }}")),
            ("overlay/kustomization.yaml", "patches:\n- path: ../patches/max.yaml"),
            ("patches/max.yaml", FAULTY),
            ("ci.yaml", "on: [push]\nenv:\n  A: ${{ github.sha }}"),
            ("tsconfig.json", "{ // comment\n \"a\": [1,, }"),
        ],
        &[".", "--no-render"],
    );
    assert!(ran.succeeded());
    insta::assert_snapshot!(ran.stderr + &ran.stdout);
}

#[test]
fn an_unreadable_file_names_its_line_and_hides_nothing() {
    let files = [
        ("bad.yaml", "note: |\n  {{ $value }}\na: 1\nb: 2\nc:\n\td: 1\n"),
        ("hpa.yaml", FAULTY),
        ("wide.yaml", "a\0:\0"),
    ];
    let names = ["absent.yaml", "bad.yaml", "hpa.yaml", "wide.yaml"];
    assert_eq!(outcome(&files, &names), expected(2, &["min-above-max", "unknown-field"]));
    insta::assert_snapshot!(check(&files, &names).stderr);
}

#[test]
fn a_broken_file_in_a_tree_fails_only_if_it_may_be_ours() {
    for unrelated in ["a: b: c", "a\0:\0", "apiVersion: v1\nkind: Service\na: b: c"] {
        assert_eq!(outcome(&[("other.yaml", unrelated)], &["."]), expected(0, &[]), "{unrelated}");
    }
    for ours in [format!("{FAULTY}a: b: c"), format!("{FAULTY}\0")] {
        assert_eq!(outcome(&[("hpa.yaml", &ours)], &["."]), expected(2, &[]), "{ours}");
    }
}

#[test]
fn a_templated_document_hides_no_other_of_its_file() {
    for action in ["{{ include \"labels\" . }}", "${LABELS}"] {
        let content = format!("{FAULTY}{action}\nb: 1\n---\n{FAULTY}");
        assert_eq!(outcome(&[("all.yaml", content)], &["."]), expected(1, &["min-above-max", "unknown-field"]));
    }
}

#[test]
fn the_objects_of_an_openshift_template_are_read() {
    let template =
        json!({"apiVersion": "template.openshift.io/v1", "kind": "Template", "objects": [hpa("a"), hpa("b")]});
    assert_eq!(outcome(&[("all.json", template.to_string())], &["."]), expected(1, &["competing-autoscalers"]));
}

#[test]
fn empty_standard_input_is_a_failed_pipe() {
    let ran = run(scalegate().args(["check", "-"]), "\n");
    assert_eq!((ran.code, ran.stderr.contains("it is empty")), (Some(2), true));
}

#[test]
fn no_break_spaces_are_named_as_the_cause() {
    for content in [FAULTY.replace("  ", "\u{a0}\u{a0}"), FAULTY.replacen(": ", ":\u{a0}", 1)] {
        assert!(check(&[("hpa.yaml", content)], &["hpa.yaml"]).failure().stderr.contains("no-break spaces"));
    }
}

#[test]
fn an_oversized_file_is_refused_unread() {
    let folder = Scratch::create();
    fs::File::create(folder.join("big.yaml")).unwrap().set_len(257 << 20).unwrap();
    assert!(
        run(scalegate().arg("check").arg(folder.join("big.yaml")), "").failure().stderr.contains("limit of 256 MiB")
    );
}

#[test]
fn a_files_text_cannot_steer_a_terminal_or_a_workflow() {
    let files = [("a,b\n::error::x.yaml", FAULTY.replace("behaviour", "\"\\e[2J\\n::error::%0A\""))];
    for format in ["text", "github"] {
        let stdout = check(&files, &[".", "--format", format]).stdout;
        assert!(
            !stdout.contains('\u{1b}') && !stdout.lines().any(|line| line.trim_start().starts_with("::error::")),
            "{stdout}"
        );
        assert!(format == "text" || (stdout.contains("file=a%2Cb") && !stdout.contains("%0A")), "{stdout}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_verdict() {
    let folder = Scratch::create();
    let file = folder.write("many.yaml", [FAULTY; 500].join("---\n"));
    let mut child = scalegate().arg("check").arg(file).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn a_key_that_may_be_a_password_is_given_by_its_line_alone() {
    let manifest = "\
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: rabbitmq
    host:amqp://bob:hunter2@mq:
    metadata: {queueName: jobs, host: 'amqp://mq', vhostName: ab,hunter2}
";
    for format in ["text", "json", "github", "sarif", "gitlab"] {
        let ran = run(scalegate().args(["check", "-", "--format", format]), manifest).success();
        assert!(ran.stdout.contains("unknown-field") && !ran.stdout.contains("hunter2"), "{}", ran.stdout);
    }
    let report = run(scalegate().args(["check", "-", "--format=json"]), manifest).json();
    assert_eq!([&report["findings"][0]["line"], &report["findings"][1]["line"]], [8, 9]);
}
