//! What holds for a guardrail's patch in every family, whatever the defaults and whatever is written.

use proptest::{option, prelude::*, sample::select};
use serde_json::{Value, json};

use crate::{
    gate::{Gate, patch_of},
    support::objects::{self, with},
    values::seeded,
};

/// One of these, or nothing.
fn some_of(values: Value) -> BoxedStrategy<Value> {
    option::of(select(values.as_array().unwrap().clone())).prop_map(Option::unwrap_or_default).boxed()
}

/// A map with each key that is not left out, or nothing.
fn map<const N: usize>(fields: [(&'static str, BoxedStrategy<Value>); N]) -> BoxedStrategy<Value> {
    let entries = Vec::from(fields.map(|(key, value)| value.prop_map(move |value| (key, value))));
    let map = entries.prop_map(|entries| entries.into_iter().filter(|(_, value)| !value.is_null()).collect::<Value>());
    prop_oneof![12 => map, 3 => Just(Value::Null), 1 => Just(json!("no map"))].boxed()
}

fn config() -> impl Strategy<Value = String> {
    let range = |mins: Value, maxes: Value| {
        (some_of(mins), some_of(maxes)).prop_map(|(min, max)| json!({"minAllowed": min, "maxAllowed": max}))
    };
    let window = || some_of(json!(["0s", "10m", "2h"]));
    let replicas = prop_oneof![range(json!([0, 1]), json!([1, 20])), range(json!([4, 150]), json!([150, 400]))];
    let (cpu, memory) = (range(json!(["5m"]), json!(["5m", "8"])), range(json!(["64Mi", "2Gi"]), json!(["2Gi"])));
    (replicas, cpu, memory, window(), window()).prop_map(|(replicas, cpu, memory, up, down)| {
        let defaults =
            json!({"replicas": replicas, "cpu": cpu, "memory": memory, "upscaleWindow": up, "downscaleWindow": down});
        json!({"guardrails": [{"name": "all", "defaults": defaults}]}).to_string()
    })
}

fn autoscaler() -> impl Strategy<Value = Value> {
    let count = || some_of(json!([0, 1, 3, 30, 300, "many"]));
    let text_count = || some_of(json!(["0", "2", "30", "300"]));
    let rules =
        || map([("stabilizationWindowSeconds", some_of(json!([0, 60]))), ("selectPolicy", some_of(json!(["Min"])))]);
    let behavior = || map([("scaleUp", rules()), ("scaleDown", rules())]);
    let amounts = || map([("cpu", some_of(json!(["1m", "16"]))), ("memory", some_of(json!(["2Mi", "64Gi"])))]);
    let policy = || {
        let name = select(vec![json!("*"), json!("app"), json!("proxy")]).boxed();
        map([
            ("containerName", name),
            ("mode", some_of(json!(["Off"]))),
            ("minAllowed", amounts()),
            ("maxAllowed", amounts()),
        ])
    };
    let over = |base: Value, spec: BoxedStrategy<Value>| {
        spec.prop_map(move |spec| if spec.is_null() { base.clone() } else { with(base.clone(), json!({"spec": spec})) })
    };
    let annotations = map([
        ("autoscaling.knative.dev/minScale", text_count()),
        ("autoscaling.knative.dev/max-scale", text_count()),
        ("autoscaling.knative.dev/activation-scale", some_of(json!(["2", "30"]))),
        ("autoscaling.knative.dev/scale-down-delay", some_of(json!(["30s"]))),
    ]);
    let advanced = map([("horizontalPodAutoscalerConfig", map([("behavior", behavior())]))]);
    let policies = proptest::collection::vec(policy(), 0..3).prop_map(Value::from).boxed();
    let update = map([("minAllowed", count()), ("maxAllowed", count()), ("upscaleWindow", some_of(json!(["1m"])))]);
    let simple = (update, any::<bool>()).prop_map(|(update, scales_replicas)| {
        let mut object = objects::simple_autoscaler("shop", "web", "web");
        let kind = if scales_replicas { json!({"field": "spec.replicas", "type": "replicas"}) } else { json!({}) };
        object["spec"]["policy"][0] = with(with(object["spec"]["policy"][0].take(), kind), json!({"update": update}));
        object
    });
    prop_oneof![
        over(objects::hpa("shop", "web", "web"), map([("minReplicas", count()), ("behavior", behavior())])),
        over(
            super::scaled_object(json!({})),
            map([
                ("minReplicaCount", count()),
                ("maxReplicaCount", count()),
                ("idleReplicaCount", some_of(json!([0]))),
                ("advanced", advanced)
            ]),
        ),
        over(super::knative_service(), map([("template", map([("metadata", map([("annotations", annotations)]))]))])),
        over(objects::vpa("shop", "web", "web"), map([("resourcePolicy", map([("containerPolicies", policies)]))])),
        simple,
    ]
}

/// Whether each value of `written` is in `patched`. A SimpleAutoScaler's zero counts as unset.
fn keeps(written: &Value, patched: &Value, key: &str) -> bool {
    match written {
        Value::Object(entries) => entries.iter().all(|(key, value)| keeps(value, &patched[key], key)),
        Value::Array(items) => items.iter().enumerate().all(|(index, item)| keeps(item, &patched[index], key)),
        value => value == patched || value.is_null() || (key.ends_with("Allowed") && *value == 0),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn a_patch_applies_once_changes_nothing_written_and_breaks_nothing(config in config(), object in autoscaler()) {
        let gate = Gate::configured(&config);
        let (patched, _) = gate.mutate(&object);
        prop_assert!(keeps(&object, &patched, ""), "{patched}");
        prop_assert_eq!(patch_of(&gate.mutate(&patched).1).0, []);
        if Gate::default().create(&object).errors.is_empty() {
            prop_assert_eq!(gate.create(&patched).errors, [""; 0], "{}", patched);
        }
    }
}
