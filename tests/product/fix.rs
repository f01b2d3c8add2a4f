//! `check --fix` and `--diff`.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
};

use crate::support::{
    process::{Ran, Scratch, run},
    scalegate,
};

/// Each `«old|new»` is an edit.
const HPA: &str = r#"# Größe 🚀
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  «minReplica|minReplicas» :   «'2'|2»   # one in each zone
  maxReplicas: «"10"|10»
  «behaviour|behavior»:
    scaleDown: {selectPolicy: «'min'|'Min'», "«stabilisationWindowSeconds|stabilizationWindowSeconds»": 60}
  metrics:
  - type: Resource
    resource: {name: cpu, target: {type: Utilization, averageUtilization: «70%|70»}}
"#;

const SCALED_OBJECT: &str = r#"apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: shop}
spec:
  scaleTargetRef: {name: shop}
  «maxReplicas|maxReplicaCount»: 10
  triggers:
  - type: cpu
    metricType: Utilization
    metadata:
      value: "«70%|70»"
  - type: redis
    metadata: {address: "redis://:hunter2@redis:6379", listName: jobs, listLength: «5|"5"»}
"#;

const JSON: &str = r#"{"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": "web"},
	"spec": {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
	"«minReplica|minReplicas»":2, "maxReplicas": «"10"|10», "«behaviour|behavior»" : {}}}"#;

const VPA: &str = r#"apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: «Off|"Off"»}
"#;

fn before_and_after(marked: &str) -> [String; 2] {
    let edit = regex::Regex::new("«(.*?)\\|(.*?)»").unwrap();
    ["$1", "$2"].map(|side| edit.replace_all(marked, side).into())
}

pub fn check(folder: &Scratch, args: &[&str]) -> Ran {
    run(scalegate().current_dir(folder.path()).arg("check").args(args), "")
}

fn assert_fixed(name: &str, before: &[u8], after: &[u8]) {
    let folder = Scratch::create();
    folder.write(name, before);
    check(&folder, &[name, "--fix"]);
    let fixed = fs::read(folder.join(name)).unwrap();
    assert!(fixed == after, "{}", String::from_utf8_lossy(&fixed));
    let again = check(&folder, &[name, "--diff"]);
    assert!(again.stderr.contains("would make 0 edits"), "{}", again.stderr);
}

#[test]
fn only_the_faults_change() {
    for (name, marked) in [("a.yaml", HPA), ("a.yaml", SCALED_OBJECT), ("a.yaml", VPA), ("a.json", JSON)] {
        let [before, after] = before_and_after(marked);
        assert_fixed(name, before.as_bytes(), after.as_bytes());
    }
}

#[test]
fn the_encoding_and_the_line_ends_stay() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| [b"# Gr\xf6\xdfe \xf0\x9f\x9a \xef\xbf\xbd\n", text.as_bytes()].concat(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let [before, after] = before_and_after(HPA);
    for encode in encodings {
        assert_fixed("a.yaml", &encode(&before), &encode(&after));
    }
}

#[test]
fn a_guess_a_collision_and_an_anchor_are_left_alone() {
    let [_, sound] = before_and_after(HPA);
    for (from, to) in [
        ("kind: Deployment", "kind: Deploymnet"),
        ("maxReplicas: 10", "maxReplicas: 50%"),
        ("minReplicas :", "mixReplicas :"),
        ("maxReplicas: 10", "maxReplicas: 10\n  maxReplica: 20"),
        ("minReplicas :", "minReplica: 1\n  minRepilcas :"),
        ("minReplicas :", "minReplica: 1\n  minReplica :"),
        ("maxReplicas: 10", "maxReplicas: &most \"10\""),
        ("{selectPolicy: 'Min'", "&down {selectPolicy: min"),
        ("  2   # one in each zone\n  maxReplicas: 10", "&count '2'\n  maxReplicas: *count"),
    ] {
        let faulty = sound.replace(from, to);
        assert_ne!(faulty, sound);
        assert_fixed("a.yaml", faulty.as_bytes(), faulty.as_bytes());
    }
}

#[test]
fn a_link_and_a_mode_stay_and_what_is_left_is_reported() {
    let (folder, [before, after]) = (Scratch::create(), before_and_after(HPA));
    folder.write("real", before);
    fs::set_permissions(folder.join("real"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", folder.join("link.yaml")).unwrap();
    let ran = check(&folder, &["link.yaml", "--fix"]).success();
    assert!(ran.stdout.contains("0 errors, 0 warnings"), "{}", ran.stdout);
    assert!(folder.join("link.yaml").is_symlink());
    assert_eq!(fs::read_to_string(folder.join("real")).unwrap(), after);
    assert_eq!(fs::metadata(folder.join("real")).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(check(&folder, &["-", "--fix"]).code, Some(2));
}

#[test]
fn a_diff_writes_nothing_and_shows_no_password() {
    let (folder, [before, _]) = (Scratch::create(), before_and_after(SCALED_OBJECT));
    folder.write("a.yaml", &before);
    let ran = check(&folder, &["a.yaml", "--diff"]);
    let diff = "--- a/a.yaml\n+++ b/a.yaml\n@@ -6 +6 @@\n-  maxReplicas: 10\n+  maxReplicaCount: 10\n\
        @@ -11 +11 @@\n-      value: \"70%\"\n+      value: \"70\"\n";
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(1), diff));
    assert!(ran.stderr.contains("a.yaml:13 may hold a password") && !ran.stderr.contains("hunter2"), "{}", ran.stderr);
    assert_eq!(fs::read_to_string(folder.join("a.yaml")).unwrap(), before);
}

#[test]
fn a_diff_does_not_show_a_secret_that_shares_the_line() {
    let (folder, [hpa, _]) = (Scratch::create(), before_and_after(&JSON.replace('\n', "")));
    let secret = r#"{"apiVersion": "v1", "kind": "Secret", "stringData": {"password": "hunter2"}}"#;
    folder.write("a.json", format!(r#"{{"apiVersion": "v1", "kind": "List", "items": [{secret}, {hpa}]}}"#));
    let ran = check(&folder, &["a.json", "--diff"]);
    assert!(ran.stdout.is_empty() && ran.stderr.contains("would make 3 edits"), "{ran:?}");
}

#[test]
fn what_a_guardrail_gives_is_not_written() {
    let (folder, [before, after]) = (Scratch::create(), before_and_after(SCALED_OBJECT));
    folder.write("a.yaml", before);
    folder.write("config", "guardrails: [{name: all, defaults: {replicas: {minAllowed: 2, maxAllowed: 20}}}]");
    check(&folder, &["a.yaml", "--fix", "--config", "config"]).success();
    assert_eq!(fs::read_to_string(folder.join("a.yaml")).unwrap(), after);
}

#[test]
fn a_percent_sign_on_a_count_and_a_word_that_keda_would_not_read_are_left() {
    let trigger =
        "  - {type: rabbitmq, metadata: {queueName: jobs, mode: QueueLength, value: '50%', unsafeSsl: yes}}\n";
    let [_, scaled_object] = before_and_after(SCALED_OBJECT);
    let service = "apiVersion: serving.knative.dev/v1\nkind: Service\nmetadata: {name: web}\n\
        spec: {template: {metadata: {annotations: {autoscaling.knative.dev/target: '70%'}}}}\n";
    for manifest in [&(scaled_object + trigger), service] {
        assert_fixed("app.yaml", manifest.as_bytes(), manifest.as_bytes());
    }
}
