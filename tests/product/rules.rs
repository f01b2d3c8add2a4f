//! Each rule does what its page says, and the pages are current.

use scalegate::{document::yaml, engine::catalog, families, model::kind::Role, server::review::Route};
use serde_json::{Value, json};

use crate::{
    gate::{Gate, command, list},
    support::{objects, process::run, project_path, scalegate},
};

/// What the examples of the guardrail rules assume. No other example or fixture comes near it.
const CONFIG: &str = "tests/rules/config.yaml";

fn base(kind: &str) -> Value {
    let (namespace, name) = ("default", "web");
    match kind {
        "SimpleAutoScaler" => objects::simple_autoscaler(namespace, name, name),
        "RecommendationScaleFactor" => objects::scale_factor(namespace, name),
        "ScaledObject" => objects::scaled_object(namespace, name, name),
        "HorizontalPodAutoscaler" => objects::hpa(namespace, name, name),
        "VerticalPodAutoscaler" => objects::vpa(namespace, name, name),
        "Service" => objects::knative_service(namespace, name),
        "Deployment" => objects::deployment(namespace, name),
        "ScaledJob" => objects::scaled_job(namespace, name),
        "TriggerAuthentication" => objects::object("keda.sh/v1alpha1", kind, namespace, name, json!({})),
        "Rollout" => objects::object("argoproj.io/v1alpha1", kind, namespace, name, json!({})),
        "APIService" => objects::object("apiregistration.k8s.io/v1", kind, "", name, json!({})),
        "CustomResourceDefinition" => objects::object("apiextensions.k8s.io/v1", kind, "", name, json!({})),
        "PodDisruptionBudget" => {
            objects::object("policy/v1", kind, namespace, name, json!({"selector": {"matchLabels": {"app": name}}}))
        }
        _ => objects::object("v1", kind, namespace, name, json!({})),
    }
}

/// The cpu trigger's settings mean nothing to another scaler.
fn sound_trigger(cpu: &Value, trigger_type: &Value) -> Value {
    match trigger_type.as_str() {
        None | Some("cpu" | "memory") => cpu.clone(),
        Some("kafka") => json!({"metadata": {"bootstrapServers": "kafka:9092", "consumerGroup": "web"}}),
        Some(_) => json!({"metadata": {}}),
    }
}

/// Lays a fragment over a sound object. A list item starts from the sound item, unless it is whole already.
fn complete(base: &Value, fragment: &Value, key: &str) -> Value {
    match (base, fragment) {
        (Value::Object(base), Value::Object(fragment)) => {
            let mut merged = base.clone();
            merged.extend(
                fragment
                    .iter()
                    .map(|(key, value)| (key.clone(), complete(base.get(key).unwrap_or(&Value::Null), value, key))),
            );
            merged.into()
        }
        (Value::Array(_), Value::Array(items)) if key == "triggers" => {
            items.iter().map(|item| complete(&sound_trigger(&base[0], &item["type"]), item, key)).collect()
        }
        (Value::Array(_), Value::Array(items)) if key != "metrics" => {
            let start = |index| if key == "containers" { &base[index] } else { &base[0] };
            let is_whole = |item: &Value| key == "triggers" && item["type"] == "azure-queue";
            let completed =
                |(index, item)| if is_whole(item) { Value::clone(item) } else { complete(start(index), item, key) };
            items.iter().enumerate().map(completed).collect()
        }
        _ => fragment.clone(),
    }
}

/// The documents of a text, in which a list item may end in `# 10001 times`.
fn documents(text: &str) -> Vec<Value> {
    let repeated = |line: &str| match line.strip_suffix(" times").and_then(|line| line.rsplit_once(" # ")) {
        Some((item, count)) => format!("{item}\n").repeat(count.parse().unwrap()),
        None => format!("{line}\n"),
    };
    yaml::read_file(&text.lines().map(repeated).collect::<String>())
        .into_iter()
        .map(|it| it.unwrap().root().to_json())
        .collect()
}

/// The objects that are stored, and those that are written over them.
fn stages(text: &str) -> [Vec<Value>; 2] {
    let (stored, written) = text.split_once("--- # and then this is written\n").unwrap_or((text, ""));
    [stored, written].map(|text| documents(text).into_iter().filter(Value::is_object).collect())
}

/// What `check` finds in a set, and what a webhook says if the set is the whole cluster: of each written object or,
/// without any, of each autoscaler. Each line starts with `error [rule]` or `warning [rule]`.
fn findings([set, written]: &[Vec<Value>; 2]) -> [Vec<String>; 2] {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let describe = |row: &Value| {
        let cell = |key: &str| text(&row[key]);
        let fix = row.get("fix").map(|fix| format!("\n    fix: {fix}")).unwrap_or_default();
        let place = format!("{}/{} in {}: {}", cell("kind"), cell("name"), cell("namespace"), cell("field"));
        format!(
            "{} [{}] {place}\n    {}\n    help: {}{fix}",
            cell("severity"),
            cell("rule"),
            cell("message"),
            cell("help")
        )
    };
    let config = project_path(CONFIG);
    let gate = Gate::synced(set).with_config(&std::fs::read_to_string(&config).unwrap());
    let review = |object: &Value| {
        let identity =
            |it: &Value| [&it["kind"], &it["metadata"]["namespace"], &it["metadata"]["name"]].map(Value::clone);
        let old = set.iter().find(|stored| !written.is_empty() && identity(stored) == identity(object));
        let response = gate.response(Route::Validate, &objects::review(object, old));
        let errors = list(&response["status"]["details"]["causes"])
            .iter()
            .map(|cause| format!("error {}", text(&cause["message"])));
        errors
            .chain(list(&response["warnings"]).iter().map(|warning| format!("warning {}", text(warning))))
            .collect::<Vec<_>>()
    };
    let is_autoscaler = |object: &&Value| {
        families::kinds().any(|kind| kind.api.role == Role::Autoscaler && object["kind"] == kind.api.kind)
    };
    [
        list(&command("check", set, &["--config", config.to_str().unwrap()])["findings"])
            .iter()
            .map(describe)
            .collect(),
        set.iter()
            .filter(|object| written.is_empty() && is_autoscaler(object))
            .chain(written)
            .flat_map(review)
            .collect(),
    ]
}

fn is_of(rule: &str, finding: &str) -> bool {
    finding.split(' ').nth(1) == Some(&format!("[{rule}]"))
}

#[test]
fn each_rule_fires_on_its_bad_example_and_not_on_its_good_one() {
    let findings_in = |example: &str| {
        let whole = |fragment: &Value| complete(&base(fragment["kind"].as_str().unwrap()), fragment, "");
        findings(&stages(example).map(|fragments| fragments.iter().map(whole).collect())).concat()
    };
    for rule in catalog::rules() {
        let (bad, good) = (findings_in(rule.bad), findings_in(rule.good));
        assert!(bad.iter().any(|finding| is_of(rule.id, finding)), "{} misses its bad example: {bad:?}", rule.id);
        let is_faulty = good.iter().any(|finding| is_of(rule.id, finding) || finding.starts_with("error"));
        assert!(!is_faulty, "{} has a faulty good example: {good:?}", rule.id);
    }
}

#[test]
fn each_rule_says_what_its_snapshot_shows_of_its_fixture() {
    for rule in catalog::rules() {
        let fixture = std::fs::read_to_string(project_path(&format!("tests/rules/{}.yaml", rule.id))).unwrap();
        let [in_files, at_admission] = findings(&stages(&fixture)).map(|all| {
            all.into_iter().filter(|finding| is_of(rule.id, finding)).map(|finding| finding + "\n").collect::<String>()
        });
        assert!(!in_files.is_empty() || !at_admission.is_empty(), "{} does not fire on its fixture", rule.id);
        insta::with_settings!({snapshot_path => "../rules/snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(rule.id, format!("# check\n{in_files}\n# admission\n{at_admission}"));
        });
    }
}

#[test]
fn rule_ids_are_unique_and_kebab_case() {
    for rule in catalog::rules() {
        assert!(rule.id.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'), "{}", rule.id);
        assert!(std::ptr::eq(catalog::find(rule.id).unwrap(), rule), "{} is declared twice", rule.id);
    }
}

#[test]
fn the_rules_page_is_current() {
    let generated = run(scalegate().args(["rules", "--markdown"]), "").success().stdout;
    assert!(
        std::fs::read_to_string(project_path("docs/rules.md")).unwrap() == generated,
        "docs/rules.md is stale: run make docs"
    );
}

#[test]
fn an_unknown_rule_id_gets_a_suggestion() {
    let stderr = run(scalegate().args(["rules", "missing-request"]), "").failure().stderr;
    assert_eq!(stderr, "error: there is no rule \"missing-request\"; did you mean \"missing-requests\"?\n");
}

/// Faults that no case file has: the kind, a fragment, and the one finding as `severity rule field`.
#[rustfmt::skip]
const FAULTS: &[(&str, &str, &str)] = &[
    ("HorizontalPodAutoscaler", "metadata: {annotations: {validations.keda.sh/hpa-ownership: false}}", "error wrong-type metadata.annotations[validations.keda.sh/hpa-ownership]"),
    ("HorizontalPodAutoscaler", "metadata: {name: APP_NAME}", "warning malformed-name metadata.name"),
    ("HorizontalPodAutoscaler", "spec: {metrics: [{type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: ' 1', value: 0}}}]}", "error value-out-of-range spec.metrics[0].pods.target.value"),
    ("ScaledObject", "metadata: {annotations: {autoscaling.keda.sh/paused: true}}", "error wrong-type metadata.annotations[autoscaling.keda.sh/paused]"),
    ("ScaledObject", "{metadata: {annotations: {autoscaling.keda.sh/paused-scale-out: 'true'}}, spec: {advanced: {horizontalPodAutoscalerConfig: {behavior: {scaleUp: {selectPolicy: max}}}}}}", "warning unknown-value spec.advanced.horizontalPodAutoscalerConfig.behavior.scaleUp.selectPolicy"),
    ("ScaledObject", "spec: {advanced: {horizontalPodAutoscalerConfig: {behavior: {scaleUp: {tolerance: 0.05}}}}}", "error wrong-type spec.advanced.horizontalPodAutoscalerConfig.behavior.scaleUp.tolerance"),
    ("SimpleAutoScaler", "spec: {policy: [{field: spec.template.spec.containers.resources.requests.cpu}]}", "warning unresolvable-path spec.policy[0].field"),
    ("SimpleAutoScaler", "spec: {policy: [{field: spec.template.spec.containers.0.resources.request.cpu}]}", "warning unresolvable-path spec.policy[0].field"),
    ("ConfigMap", "{metadata: {name: config-autoscaler, namespace: knative-serving}, data: {pod-autoscaler-class: hpa}}", "warning unserved-class data.pod-autoscaler-class"),
    ("SimpleAutoScaler", "spec: {policy: [{type: replicas, field: spec.replicas, update: {minAllowed: 1.5}}]}", "error value-out-of-range spec.policy[0].update.minAllowed"),
    ("SimpleAutoScaler", "spec: {policy: [{update: {minAllowed: -1}}]}", "error value-out-of-range spec.policy[0].update.minAllowed"),
    ("SimpleAutoScaler", "spec: {policy: [{name: a}, {name: a, field: spec.other}]}", "error duplicate-entry spec.policy[1].name"),
    ("SimpleAutoScaler", "spec: {policy: [7]}", "error wrong-type spec.policy[0]"),
    ("SimpleAutoScaler", "spec: {targetRef: {kind: DaemonSet}, policy: [{type: replicas, field: spec.replicas}]}", "error target-not-scalable spec.targetRef.kind"),
    ("SimpleAutoScaler", "spec: {targetRef: {name: ''}}", "warning ambiguous-target spec.targetRef"),
    ("RecommendationScaleFactor", "spec: {desiredValue: '0'}", "error value-out-of-range spec.desiredValue"),
    ("RecommendationScaleFactor", "spec: {desiredValue: NaN}", "error value-out-of-range spec.desiredValue"),
    ("RecommendationScaleFactor", "spec: {minScope: -5}", "error value-out-of-range spec.minScope"),
    ("RecommendationScaleFactor", "spec: {maxScope: 50}", "warning unknown-field spec.maxScope"),
    ("ScaledObject", "spec: {triggers: [{metadata: {value: 70}}]}", "error wrong-type spec.triggers[0].metadata.value"),
    ("ScaledObject", "spec: {triggers: [{metadata: {value: '0'}}]}", "error value-out-of-range spec.triggers[0].metadata.value"),
    ("ScaledObject", "spec: {triggers: [{metricType: Value}]}", "error unknown-value spec.triggers[0].metricType"),
    ("ScaledObject", "spec: {triggers: [{type: kafka, metricType: Utilization}]}", "error unknown-value spec.triggers[0].metricType"),
    ("ScaledObject", "spec: {triggers: [{useCachedMetrics: true}]}", "error contradictory-fields spec.triggers[0].useCachedMetrics"),
    ("ScaledObject", "metadata: {name: a-name-of-fifty-five-characters-is-one-too-many-for-ked}", "warning malformed-name metadata.name"),
    ("ScaledObject", "metadata: {name: a-name-of-sixty-four-characters-does-not-fit-in-a-label-of-kedas}", "error malformed-name metadata.name"),
    ("ScaledObject", "spec: {fallback: {failureThreshold: 3, replicas: 4}}", "warning unusable-fallback spec.fallback"),
    ("ScaledObject", "spec: {advanced: {scalingModifiers: {activationTarget: '1'}}}", "warning missing-field spec.advanced.scalingModifiers.formula"),
    ("ScaledObject", "spec: {triggers: [{metadata: {type: AverageValue, value: 500m}}]}", "warning old-metric-type-key spec.triggers[0].metadata.type"),
    ("ScaledObject", "spec: {pollingInterval: 10, cooldownPeriod: 60}", "warning ineffective-setting spec.cooldownPeriod"),
    ("ScaledObject", "spec: {pollingInterval: 10, cooldownPeriod: 300}", "warning ineffective-setting spec.pollingInterval"),
    ("ScaledObject", "spec: {idleReplicaCount: '3'}", "error wrong-type spec.idleReplicaCount"),
    ("HorizontalPodAutoscaler", "metadata: {annotations: {scalegate/ignore: 'unknown-field, competing'}}", "warning unknown-ignored-rule metadata.annotations[scalegate/ignore]"),
    ("VerticalPodAutoscaler", "spec: {updatePolicy: {updateMode: 'Off'}, recommenders: [{name: a}, {name: b}]}", "warning duplicate-entry spec.recommenders[1]"),
    ("Service", "spec: {template: {annotations: {autoscaling.knative.dev/min-scale: '1'}}}", "warning unknown-field spec.template.annotations"),
    ("Service", "spec: {template: {metadata: {annotation: {a: b}}}}", "warning unknown-field spec.template.metadata.annotation"),
    ("Service", "spec: {template: {containerConcurrency: 1}}", "warning unknown-field spec.template.containerConcurrency"),
    ("Service", "spec: {template: {spec: {containerConcurency: 1}}}", "warning unknown-field spec.template.spec.containerConcurency"),
    ("Service", "spec: {template: {spec: {containers: [{containerConcurrency: 1}]}}}", "warning unknown-field spec.template.spec.containers[0].containerConcurrency"),
    ("ScaledObject", "metadata: {annotations: {autoscaling.keda.sh/pause: 'true'}}", "warning unknown-annotation metadata.annotations[autoscaling.keda.sh/pause]"),
    ("HorizontalPodAutoscaler", "spec: {minReplicas: 0}", "error value-out-of-range spec.minReplicas"),
    ("HorizontalPodAutoscaler", "spec: {metrics: [{type: Pods}]}", "error missing-field spec.metrics[0].pods"),
    ("HorizontalPodAutoscaler", "spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization}}}]}", "error missing-field spec.metrics[0].resource.target.averageUtilization"),
    ("HorizontalPodAutoscaler", "spec: {metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: 1, averageValue: 1}}}]}", "error contradictory-fields spec.metrics[0].external.target.value"),
    ("HorizontalPodAutoscaler", "spec: {scaleTargetRef: {kind: DEPLOYMENT}}", "error target-not-scalable spec.scaleTargetRef.kind"),
    ("VerticalPodAutoscaler", "spec: {updatePolicy: {updateMode: Future}}", "warning unknown-value spec.updatePolicy.updateMode"),
    ("VerticalPodAutoscaler", "spec: {updatePolicy: {updateMode: null, minReplicas: 1}}", "error missing-field spec.updatePolicy.updateMode"),
    ("VerticalPodAutoscaler", "spec: {recommenders: [{name: a}, {name: b}]}", "error duplicate-entry spec.recommenders[1]"),
    ("VerticalPodAutoscaler", "spec: {resourcePolicy: {containerPolicies: [{containerName: a, maxAllowed: {memory: 1.1Gi}}]}}", "error value-out-of-range spec.resourcePolicy.containerPolicies[0].maxAllowed.memory"),
    ("VerticalPodAutoscaler", "spec: {resourcePolicy: {containerPolicies: [{containerName: a, minAllowed: {cpu: 2}, maxAllowed: {cpu: 1}}]}}", "error min-above-max spec.resourcePolicy.containerPolicies[0].maxAllowed.cpu"),
    ("Service", "spec: {template: {metadata: {annotations: {autoscaling.knative.dev/minScale: x}}}}", "warning contradictory-fields spec.template.metadata.annotations[autoscaling.knative.dev/minScale]"),
    ("Service", "spec: {template: {metadata: {annotations: {autoscaling.knative.dev/target: NaN}}}}", "warning implausible-target spec.template.metadata.annotations[autoscaling.knative.dev/target]"),
    ("ConfigMap", "{metadata: {name: config-autoscaler, namespace: knative-serving}, data: {stable-window: 5s}}", "error value-out-of-range data.stable-window"),
];

#[test]
fn each_further_fault_gives_exactly_its_finding() {
    for (kind, fragment, expected) in FAULTS.iter().copied() {
        let object = complete(&base(kind), &yaml::read_file(fragment).remove(0).unwrap().root().to_json(), "");
        let report = command("check", &[object], &[]);
        let describe = |row: &Value| ["severity", "rule", "field"].map(|key| row[key].as_str().unwrap()).join(" ");
        assert_eq!(list(&report["findings"]).iter().map(describe).collect::<Vec<_>>(), [expected], "{fragment}");
    }
}
