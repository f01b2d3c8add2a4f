//! Any body is answered or rejected. An answer is one that the API server accepts, and its patch applies and is final.
//!
//! An input is a raw body, or a line of tests/cases, whose `object` is then sent as an update of itself.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use scalegate::{
    engine::Engine,
    server::review::{Answer, Route, answer},
};
use serde_json::{Value, json};

static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::default);

fuzz_target!(|input: &[u8]| {
    ask(Route::Mutate, input);
    ask(Route::Validate, input);
    if let Ok(mut case) = serde_json::from_slice::<Value>(input)
        && let Some(object) = case.get_mut("object")
    {
        admit(object);
    }
});

fn admit(object: &mut Value) {
    let old = object.clone();
    ask(Route::Validate, &review(object, &Value::Null));
    if let Some(patch) = ask(Route::Mutate, &review(object, &old)).and_then(|answer| answer.patch) {
        let patch: json_patch::Patch = serde_json::from_slice(&patch).unwrap();
        json_patch::patch(object, &patch).unwrap();
        let second_patch = ask(Route::Mutate, &review(object, &old)).unwrap().patch;
        assert_eq!(second_patch.map(String::from_utf8), None);
    }
    ask(Route::Validate, &review(object, &old));
}

fn ask(route: Route, body: &[u8]) -> Option<Answer> {
    let answer = answer(&ENGINE, None, route, body).ok()?;
    let response = &serde_json::from_slice::<Value>(&answer.encode()).unwrap()["response"];
    assert_eq!(response["uid"], answer.header.uid);
    match route {
        Route::Mutate => assert_eq!(response["allowed"], true),
        Route::Validate => assert_eq!(response["patch"], Value::Null),
    }
    for warning in response["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        // The API server drops a warning with a control character, and may cut a longer one.
        assert!(!warning.contains(char::is_control) && warning.len() <= 256, "{warning:?}");
    }
    Some(answer)
}

fn review(object: &Value, old: &Value) -> Vec<u8> {
    let group = object["apiVersion"].as_str().and_then(|version| version.split('/').next());
    let request = json!({
        "uid": "1", "namespace": "default", "kind": {"group": group, "kind": object["kind"]},
        "operation": if old.is_null() { "CREATE" } else { "UPDATE" }, "object": object, "oldObject": old,
    });
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}).to_string().into()
}

// Nearly every change of bytes breaks the JSON and never reaches a rule, so most turns change one value instead.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if random.u8(..4) > 0
        && let Ok(mut case) = serde_json::from_slice::<Value>(&data[..size])
        && let Some(object) = case.get_mut("object")
    {
        change_one_value(object, &mut random);
        let changed = json!({"object": object}).to_string();
        if changed.len() <= max_size {
            data[..changed.len()].copy_from_slice(changed.as_bytes());
            return changed.len();
        }
    }
    fuzzer_mutate(data, size, max_size)
});

fn change_one_value(value: &mut Value, random: &mut fastrand::Rng) {
    if random.u8(..12) > 0 {
        let children: Vec<_> = match value {
            Value::Object(map) => map.values_mut().collect(),
            Value::Array(items) => items.iter_mut().collect(),
            Value::String(text) => return change_text(text),
            _ => Vec::new(),
        };
        if let Some(child) = random.choice(children) {
            return change_one_value(child, random);
        }
    }
    let number = random.i64(..) >> random.u32(..64);
    let repeated = value.as_array().map(|items| [&items[..], items].concat());
    let others = json!([null, true, "", [], {}, 0.5, 1e300, i32::MAX, i32::MIN, number, number.to_string(), repeated]);
    *value = random.choice(others.as_array().unwrap()).unwrap().clone();
}

fn change_text(text: &mut String) {
    let (size, max_size) = (text.len(), text.len() + 64);
    let mut bytes = text.clone().into_bytes();
    bytes.resize(max_size, 0);
    let size = fuzzer_mutate(&mut bytes, size, max_size);
    *text = String::from_utf8_lossy(&bytes[..size]).into_owned();
}
