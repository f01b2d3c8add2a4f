//! What the targets that send reviews have in common.

use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Value, json};

pub fn review(object: &Value, old: &Value) -> Vec<u8> {
    let group = object["apiVersion"].as_str().and_then(|version| version.split('/').next());
    let request = json!({
        "uid": "1", "namespace": "default", "kind": {"group": group, "kind": object["kind"]},
        "operation": if old.is_null() { "CREATE" } else { "UPDATE" }, "object": object, "oldObject": old,
    });
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}).to_string().into()
}

/// Nearly every change of bytes breaks the JSON and never reaches a rule, so most turns change one value instead,
/// under one of these `keys` of a case.
pub fn mutate_case(data: &mut [u8], size: usize, max_size: usize, seed: u32, keys: &[&str]) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if random.u8(..4) > 0
        && let Ok(Value::Object(mut case)) = serde_json::from_slice(&data[..size])
        && let Some(part) = random.choice(keys).and_then(|key| case.get_mut(*key))
    {
        change_one_value(part, &mut random);
        case.retain(|key, _| keys.contains(&key.as_str()));
        let changed = Value::from(case).to_string();
        if changed.len() <= max_size {
            data[..changed.len()].copy_from_slice(changed.as_bytes());
            return changed.len();
        }
    }
    fuzzer_mutate(data, size, max_size)
}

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
