//! Two ways to get a verdict: a review in this process, and the binary on a stream of objects.

use base64::{Engine as _, prelude::BASE64_STANDARD};
use scalegate::{
    document::json,
    engine::{Config, Engine},
    families,
    model::{
        object::Object,
        view::{Coverage, Origin, Shard, SharedView},
    },
    server::review::{self, Route},
    values::names::split_api_version,
};
use serde_json::Value;

use crate::support::{objects, process::run, scalegate};

/// The rule ids of an object's findings.
#[derive(Debug, Default, PartialEq)]
pub struct Verdict {
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

pub fn clean() -> Verdict {
    Verdict::default()
}

pub fn refused(rule: &str) -> Verdict {
    Verdict { errors: vec![rule.into()], warnings: Vec::new() }
}

pub fn warned(rule: &str) -> Verdict {
    Verdict { errors: Vec::new(), warnings: vec![rule.into()] }
}

#[derive(Default)]
pub struct Gate {
    engine: Engine,
    /// `None` is a server without `--cluster`.
    view: Option<SharedView>,
}

impl Gate {
    pub fn configured(yaml: &str) -> Self {
        Self { engine: Engine { config: Config::parse(yaml).unwrap(), ..Engine::default() }, ..Self::default() }
    }

    pub fn with_config(self, yaml: &str) -> Self {
        Self { view: self.view, ..Self::configured(yaml) }
    }

    /// As a server with `--cluster` answers a call without the token.
    pub fn blinkered(yaml: &str) -> Self {
        Self { engine: Engine { watches_cluster: true, ..Self::configured(yaml).engine }, view: None }
    }

    /// Sees these objects, and knows that there may be more.
    pub fn seeing(objects: &[Value]) -> Self {
        Self::default().add(objects)
    }

    /// Sees these objects as the whole cluster. Which APIs it serves is known only if they hold an APIService.
    pub fn synced(objects: &[Value]) -> Self {
        let view = SharedView::default();
        let has_apis = objects.iter().any(|object| object["kind"] == "APIService");
        let kinds = Engine::default().watched_kinds().filter(|kind| has_apis || kind.api.kind != "APIService");
        kinds.for_each(|kind| _ = view.write().replace(Shard::new(kind.api, Coverage::Complete)));
        Self { view: Some(view), ..Self::default() }.add(objects)
    }

    pub fn add(mut self, objects: &[Value]) -> Self {
        let view = self.view.get_or_insert_default();
        for object in objects {
            let group = split_api_version(object["apiVersion"].as_str().unwrap()).0;
            let kind = families::find_kind(group, object["kind"].as_str().unwrap()).unwrap();
            let document = json::read_stored(object.to_string().as_bytes()).unwrap();
            let settings = kind.settings_in(&view.read());
            let entry = self.engine.inspect(kind, &Object::new(document.root(), None), settings, Origin::Cluster).entry;
            view.write().insert(entry);
        }
        self
    }

    pub fn response(&self, route: Route, review: &Value) -> Value {
        let answer = review::answer(&self.engine, self.view.as_ref(), route, review.to_string().as_bytes()).unwrap();
        serde_json::from_slice::<Value>(&answer.encode()).unwrap()["response"].take()
    }

    pub fn create(&self, object: &Value) -> Verdict {
        verdict(&self.response(Route::Validate, &objects::review(object, None)))
    }

    pub fn update(&self, old: &Value, new: &Value) -> Verdict {
        verdict(&self.response(Route::Validate, &objects::review(new, Some(old))))
    }

    /// The object after the patch, and the reply.
    pub fn mutate(&self, object: &Value) -> (Value, Value) {
        let response = self.response(Route::Mutate, &objects::review(object, None));
        assert_eq!(response["allowed"], true);
        let mut patched = object.clone();
        json_patch::patch(&mut patched, &patch_of(&response)).unwrap();
        (patched, response)
    }
}

pub fn patch_of(response: &Value) -> json_patch::Patch {
    let decode = |patch| serde_json::from_slice(&BASE64_STANDARD.decode(patch).unwrap()).unwrap();
    response["patch"].as_str().map(decode).unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn verdict(response: &Value) -> Verdict {
    let rule = |text: &Value| text.as_str().unwrap().strip_prefix('[').unwrap().split_once(']').unwrap().0.to_owned();
    let errors: Vec<_> =
        list(&response["status"]["details"]["causes"]).iter().map(|cause| rule(&cause["message"])).collect();
    assert_eq!(response["allowed"], errors.is_empty());
    Verdict { errors, warnings: list(&response["warnings"]).iter().map(rule).collect() }
}

/// The JSON that a command prints for objects on its standard input.
pub fn command(name: &str, objects: &[Value], args: &[&str]) -> Value {
    let stream = objects.iter().map(Value::to_string).collect::<Vec<_>>().join("\n---\n");
    run(scalegate().args([name, "-", "--format", "json"]).args(args), &stream).json()
}

/// The rows of a report that are about `object`.
pub fn about<'a>(object: &Value, rows: &'a Value) -> Vec<&'a Value> {
    let metadata = &object["metadata"];
    list(rows)
        .iter()
        .filter(|row| {
            [&row["kind"], &row["name"], &row["namespace"]]
                == [&object["kind"], &metadata["name"], &metadata["namespace"]]
        })
        .collect()
}
