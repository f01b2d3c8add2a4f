//! Properties of the mutating route, on objects with any mix of good, missing and wrongly typed values.

use json_patch::PatchOperation;
use proptest::{collection::vec, option, prelude::*, sample::select};
use serde_json::{Value, json};

use crate::{
    gate::{Gate, patch_of, refused, verdict},
    support::objects::{self, with},
    values::seeded,
};

fn scalar(good: &[Value]) -> BoxedStrategy<Value> {
    let odd = vec![
        Value::Null,
        json!(""),
        json!(0),
        json!("0"),
        json!(0.5),
        json!(-1),
        json!(true),
        json!([]),
        json!({}),
        json!("é/~\n"),
    ];
    prop_oneof![3 => select(good.to_vec()), 1 => select(odd)].boxed()
}

fn map(fields: Vec<(&'static str, BoxedStrategy<Value>)>) -> BoxedStrategy<Value> {
    let fields = fields.into_iter().chain([("future/field", scalar(&[json!({"a": [1]})]))]);
    let entries: Vec<_> =
        fields.map(|(key, value)| option::of(value).prop_map(move |value| Some((key, value?)))).collect();
    prop_oneof![9 => entries.prop_map(|entries| entries.into_iter().flatten().collect()), 1 => scalar(&[json!("text")])]
        .boxed()
}

fn any_object() -> impl Strategy<Value = Value> {
    let (window, bound) =
        (|| scalar(&[json!("90s"), json!("1d")]), || scalar(&[json!("2000m"), json!(3), json!("0Mi"), json!("2GB")]));
    let update = map(vec![
        ("upscaleWindow", window()),
        ("downscaleWindow", window()),
        ("minAllowed", bound()),
        ("maxAllowed", bound()),
        ("mode", scalar(&[json!("onlyUpScale")])),
    ]);
    let policy = map(vec![
        ("name", scalar(&[json!("a"), json!("b")])),
        ("field", scalar(&[json!("spec.replicas"), json!("a.requests.memory"), json!("a[0]")])),
        ("type", scalar(&["cpu", "memory", "replicas", "other", "gpu"].map(Value::from))),
        ("update", update),
    ]);
    let autoscaler = map(vec![("policy", vec(policy, 0..4).prop_map(Value::from).boxed())]);
    let factor = map(vec![
        ("query", scalar(&[json!("up")])),
        ("desiredValue", bound()),
        ("cooldown", window()),
        ("minScope", bound()),
    ]);
    let with_spec = |mut object: Value, spec| {
        object["spec"] = spec;
        object
    };
    prop_oneof![
        3 => autoscaler.prop_map(move |spec| with_spec(objects::simple_autoscaler("default", "web", "web"), spec)),
        1 => factor.prop_map(move |spec| with_spec(objects::scale_factor("default", "web"), spec)),
    ]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_patch_applies_and_a_second_pass_is_empty(object in any_object()) {
        let (patched, _) = Gate::default().mutate(&object);
        prop_assert_eq!(&Gate::default().mutate(&patched).1["patch"], &Value::Null);
    }

    #[test]
    fn a_patch_replaces_only_what_is_unset_or_an_unquoted_decimal(object in any_object()) {
        for operation in patch_of(&Gate::default().mutate(&object).1).0 {
            let PatchOperation::Add(add) = operation else { panic!("{operation} is no add") };
            let old = object.pointer(add.path.as_str()).unwrap_or(&Value::Null);
            let is_unset = [Value::Null, json!(""), json!(0), json!("0"), json!("0Mi")].contains(old);
            prop_assert!(is_unset || (old.is_f64() && add.value.as_str() == Some(&old.to_string())), "{} replaces {old}", add.path);
        }
    }

    #[test]
    fn an_object_has_the_same_errors_before_and_after_its_patch(object in any_object()) {
        let gate = Gate::default();
        let (patched, _) = gate.mutate(&object);
        prop_assert_eq!(gate.create(&object).errors, gate.create(&patched).errors);
        prop_assert_eq!(gate.update(&object, &patched).errors, Vec::<String>::new());
    }
}

#[test]
fn a_zero_bound_is_replaced_with_a_warning() {
    let mut object = objects::simple_autoscaler("default", "web", "web");
    object["spec"]["policy"][0]["update"] = json!({"minAllowed": "0"});
    let (patched, response) = Gate::default().mutate(&object);
    assert_eq!(patched["spec"]["policy"][0]["update"]["minAllowed"], "10m");
    assert_eq!(verdict(&response).warnings, ["zero-means-unset"]);
}

#[test]
fn a_zero_bound_that_the_config_makes_an_error_is_left_for_validation_to_refuse() {
    let mut object = objects::simple_autoscaler("default", "web", "web");
    object["spec"]["policy"][0]["update"] = json!({"minAllowed": "0"});
    let gate = Gate::configured("rules: {zero-means-unset: error}");
    assert_eq!(gate.create(&gate.mutate(&object).0), refused("zero-means-unset"));
}

#[test]
fn an_object_being_deleted_is_not_patched() {
    let deleted = json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}});
    assert!(
        Gate::default().mutate(&with(objects::simple_autoscaler("default", "web", "web"), deleted)).1["patch"]
            .is_null()
    );
}

#[test]
fn an_oversized_object_gets_no_patch_and_one_error() {
    for spec in [json!({"policy": vec![json!({}); 10_001]}), json!({"other": vec![0; 300_001]})] {
        let object = with(objects::simple_autoscaler("default", "web", "web"), json!({"spec": spec}));
        assert!(Gate::default().mutate(&object).1["patch"].is_null());
        assert_eq!(Gate::default().create(&object), refused("object-too-large"));
    }
}
