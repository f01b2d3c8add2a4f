//! Any body is answered or rejected. An answer is one that the API server accepts, and its patch applies and is final.
//!
//! An input is a raw body, or a line of tests/cases, whose `object` is then sent as an update of itself.

#![no_main]

mod shared;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use scalegate::{
    engine::Engine,
    server::review::{Answer, Route, answer},
};
use serde_json::Value;
use shared::{mutate_case, review};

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

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_case(data, size, max_size, seed, &["object"])
});
