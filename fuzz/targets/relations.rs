//! An object is judged among others. A stored object can always be written back, and a view can be emptied again.
//!
//! An input is a line of tests/cases: its `context` is the whole cluster, and its `object` is written into that.

#![no_main]

mod shared;

use std::sync::{Arc, LazyLock};

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use scalegate::{
    document::json,
    engine::Engine,
    families,
    model::{
        object::Object,
        view::{Coverage, Entry, Origin, Shard, SharedView},
    },
    server::review::{Route, answer},
    values::names::split_api_version,
};
use serde_json::Value;
use shared::{mutate_case, review};

static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::default);

fuzz_target!(|input: &[u8]| {
    let Ok(case) = serde_json::from_slice::<Value>(input) else { return };
    let (object, view) = (&case["object"], SharedView::default());
    ENGINE.watched_kinds().for_each(|kind| _ = view.write().replace(Shard::new(kind.api, Coverage::Complete)));
    let context = || case["context"].as_array().into_iter().flatten();
    let mut entries: Vec<_> = context().filter_map(|other| store(&view, other)).collect();

    _ = answer(&ENGINE, Some(&view), Route::Validate, &review(object, &Value::Null));
    entries.extend(store(&view, object));
    for stored in context().chain([object]) {
        if let Ok(update) = answer(&ENGINE, Some(&view), Route::Validate, &review(stored, stored)) {
            assert!(!update.report.has_errors(), "an update that changes nothing is refused: {:?}", update.report);
        }
    }

    entries.iter().for_each(|entry| view.write().remove_entry(entry));
    assert!(view.read().shards().iter().all(Shard::is_empty));
});

/// Puts the object into the view, and judges and explains it there.
fn store(view: &SharedView, object: &Value) -> Option<Arc<Entry>> {
    let kind = families::find_kind(split_api_version(object["apiVersion"].as_str()?).0, object["kind"].as_str()?)?;
    let document = json::read_stored(object.to_string().as_bytes())?;
    let settings = kind.settings_in(&view.read());
    let inspection = ENGINE.inspect(kind, &Object::new(document.root(), None), settings, Origin::Cluster);
    view.write().insert(Arc::clone(&inspection.entry));
    ENGINE.relate(kind, &inspection.entry, None, &view.read());
    let surge = Some(families::Surge { factor: 3.0, startup_seconds: 20 });
    ENGINE.explain(&inspection, &view.read(), &families::Scenario { factor: None, surge });
    Some(inspection.entry)
}

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_case(data, size, max_size, seed, &["object", "context"])
});
