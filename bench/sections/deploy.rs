//! What an app team feels: the time of its writes through a real API server, with the chart as it is shipped.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::manifests::{App, Family};
use crate::review;
use crate::servers;
use crate::support::chart::{self, NAME};
use crate::support::cluster::{Cluster, Reply};
use crate::support::{eventually, objects};
use crate::table::{head, millis, percentile, row};

const WARM_UP: usize = 100;
const WRITES: usize = 1000;
/// The first has scalegate switched off by its label.
const NAMESPACES: [&str; 2] = ["unguarded", "guarded"];

/// Makes the write of some number in a namespace.
type Write<'a> = &'a dyn Fn(&str, usize) -> Reply;

pub fn run() -> Result<()> {
    let cluster = servers::cluster()?;
    chart::install(&cluster, &[]).success();
    let webhook = chart::replica(&cluster).listen(cluster.service_address(NAME, NAME)).start();
    let app = App { containers: 6, ..App::new("web") };
    for namespace in NAMESPACES {
        review::furnish(&cluster, namespace, &app)?;
        cluster.create(&review::applied(&app.autoscaler(Family::Hpa), namespace)?).success();
    }
    let switch_off = json!({"metadata": {"labels": {"scalegate/mode": "off"}}});
    cluster.patch(&objects::namespace(NAMESPACES[0]), &switch_off).success();
    eventually("only the guarded namespace refuses a second HPA", || {
        let is_refused =
            |namespace| cluster.dry_run(&objects::hpa(namespace, "second", "web")).refused_for("competing-autoscalers");
        NAMESPACES.map(is_refused) == [false, true]
    });

    let deployment = review::applied(&app.deployment(), "")?;
    let hpa = review::applied(&App::new("new").autoscaler(Family::Hpa), "")?;
    let new_image = |namespace: &str, number: usize| {
        change_container(
            &cluster,
            &deployment,
            namespace,
            json!({"image": format!("registry.example.com/web:{number}")}),
        )
    };
    let new_request = |namespace: &str, number: usize| {
        let resources = json!({"resources": {"requests": {"cpu": format!("{}m", 101 + number)}}});
        change_container(&cluster, &deployment, namespace, resources)
    };
    let new_hpa = |namespace: &str, number: usize| {
        let name = format!("new-{number}");
        let change =
            json!({"metadata": {"namespace": namespace, "name": name}, "spec": {"scaleTargetRef": {"name": name}}});
        cluster.create(&objects::with(hpa.clone(), change))
    };
    let writes: [(_, Write); 3] = [
        ("A Deployment gets a new image", &new_image),
        ("A Deployment gets a new cpu request", &new_request),
        ("An HPA is created", &new_hpa),
    ];

    let columns = ["Write", "Calls to scalegate", "Switched off", "Switched on", "Added"];
    head(&format!("The median of {WRITES} writes, one at a time, in ms:"), &columns);
    let calls = || webhook.metric("scalegate_reviews_total", &[]).unwrap_or_default();
    for (label, write) in writes {
        let calls_before = calls();
        let [off, on] = median_times(write)?;
        let calls_each = (calls() - calls_before) / (WARM_UP + WRITES) as f64;
        row![label, calls_each, millis(off), millis(on), millis(on.saturating_sub(off))];
    }
    Ok(())
}

fn change_container(cluster: &Cluster, deployment: &Value, namespace: &str, change: Value) -> Reply {
    let mut containers = deployment["spec"]["template"]["spec"]["containers"].clone();
    json_patch::merge(&mut containers[0], &change);
    let place = objects::object("apps/v1", "Deployment", namespace, "web", json!({}));
    cluster.patch(&place, &json!({"spec": {"template": {"spec": {"containers": containers}}}}))
}

/// The namespaces take turns, so that a noisy moment hits them alike.
fn median_times(write: Write) -> Result<[Duration; 2]> {
    let mut times = NAMESPACES.map(|_| Vec::new());
    for number in 0..WARM_UP + WRITES {
        for (namespace, times) in NAMESPACES.iter().zip(&mut times) {
            let start = Instant::now();
            let reply = write(namespace, number);
            times.push(start.elapsed());
            ensure!(reply.succeeded(), "{namespace}: {reply:?}");
        }
    }
    Ok(times.map(|times| percentile(&times[WARM_UP..], 50)))
}
