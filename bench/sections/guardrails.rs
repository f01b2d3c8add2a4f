//! A review with 200 guardrails, of which the last applies, beside the same review with none.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::load::{Load, Transport::Http1, compare};
use crate::manifests::{App, Family};
use crate::review;
use crate::servers::{self, ON_SERVER_CORE, Server, Servers};
use crate::support::objects::{self, with};
use crate::table::{head, micros, row, target, times};

const GUARDRAILS: usize = 200;
const MAX_RATIO: f64 = 1.2;
const NAMESPACE: &str = "prod-shop";
const ROUNDS: usize = 7;
const ROUND_LENGTH: Duration = Duration::from_millis(200);

pub fn run() -> Result<()> {
    let (cluster, app) = (servers::cluster()?, App::new("web"));
    review::furnish(&cluster, NAMESPACE, &app)?;
    cluster.patch(&objects::namespace(NAMESPACE), &json!({"metadata": {"labels": {"pool": "shared"}}})).success();
    let servers = Servers::under(ON_SERVER_CORE)?;
    let flag = format!("--config={}", servers.folder.write("guardrails.yaml", config().to_string()).display());
    let (guarded, plain) = (servers.scalegate_with(&[&flag], Some(&cluster)), servers.scalegate(Some(&cluster)));

    let oversized = app.autoscaler(Family::Hpa).replace("maxReplicas: 10", "maxReplicas: 5000");
    let oversized = review::write(&oversized, NAMESPACE, &servers.folder)?;
    let answer = servers.answer(&guarded.endpoint("/validate"), &oversized)?;
    ensure!(answer.to_string().contains("the-last"), "the last guardrail does not apply: {answer}");

    head("Server CPU per review, in µs:", &["Object", "Route", "No guardrail", "200 guardrails", "Ratio"]);
    let mut worst: f64 = 0.0;
    for (family, route) in [
        (Family::Hpa, "/validate"),
        (Family::ScaledObject, "/validate"),
        (Family::SimpleAutoScaler, "/validate"),
        (Family::SimpleAutoScaler, "/mutate"),
    ] {
        let file = review::write(&app.autoscaler(family), NAMESPACE, &servers.folder)?;
        let endpoints = [&plain, &guarded].map(|server| server.endpoint(route));
        for endpoint in &endpoints {
            let answer = servers.answer(endpoint, &file)?;
            ensure!(answer["allowed"] == true && answer["warnings"].is_null(), "{}: {answer}", family.label());
        }
        let [none, many] = compare(endpoints.map(|it| Load::new(it, &file, Http1)), ROUNDS, ROUND_LENGTH)?;
        let ratio = many.cpu_over(&none);
        worst = worst.max(ratio);
        row![family.label(), route, micros(none.cpu_per_review), micros(many.cpu_per_review), times(ratio)];
    }
    target("at most 1.2 times the CPU of a review with no guardrail", times(worst), worst <= MAX_RATIO);
    Ok(())
}

fn config() -> Value {
    let shared_pool = json!({"matchLabels": {"pool": "shared"}});
    let others = (1..GUARDRAILS).map(|number| {
        let team = format!("team-{number}");
        let matchers = match number % 5 {
            0 => json!({"namespaces": [format!("{team}-*")]}),
            1 => json!({"namespaces": [format!("*-{team}"), format!("legacy-?-{team}")]}),
            2 => json!({"namespaces": ["prod-*"], "selector": {"matchLabels": {"team": team}}}),
            3 => json!({"namespaceSelector": {"matchExpressions": [{"key": "team", "operator": "In", "values": [team]}]}}),
            _ => json!({"namespaces": [team], "namespaceSelector": shared_pool}),
        };
        guardrail(&team, matchers)
    });
    let last = guardrail("the-last", json!({"namespaces": ["prod-*"], "namespaceSelector": shared_pool}));
    json!({"guardrails": others.chain([last]).collect::<Vec<_>>()})
}

fn guardrail(name: &str, matchers: Value) -> Value {
    let defaults = json!({"replicas": {"minAllowed": 2, "maxAllowed": 20}, "downscaleWindow": "10m"});
    let limits = json!({"replicas": {"minAllowed": 2, "maxAllowed": 200}, "cpu": {"maxAllowed": "16"}});
    with(matchers, json!({"name": name, "defaults": defaults, "limits": limits}))
}
