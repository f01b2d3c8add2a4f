//! Three captured reviews on both routes, beside Open Policy Agent and the floor.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::chart::{self, Group};
use crate::load::{Load, Transport, compare};
use crate::servers::{Endpoint, ON_SERVER_CORE, Server, Servers};
use crate::support::project_path;
use crate::table::{head, mebibytes, micros, percentile, row, target, times};
use crate::usage::peak_memory;

const REVIEWS: [&str; 3] = ["create-small", "update-typical", "update-large"];
const ROUNDS: usize = 5;
const ROUND_LENGTH: Duration = Duration::from_millis(600);

pub fn run() -> Result<()> {
    let servers = Servers::under(ON_SERVER_CORE)?;
    let (opa, scalegate, floor) = (servers.opa(), servers.scalegate(None), servers.floor()?);
    let endpoints = |route| [opa.endpoint(route), scalegate.endpoint(route), floor.endpoint(route)];

    let mut cells = Vec::new();
    for review in REVIEWS {
        let file = project_path(&format!("bench/reviews/{review}.json"));
        for route in ["/mutate", "/validate"] {
            confirm_agreement(&servers, [opa.endpoint(route), scalegate.endpoint(route)], &file)?;
            let loads = endpoints(route).map(|endpoint| Load::new(endpoint, &file, Transport::Http1));
            cells.push((review, route, compare(loads, ROUNDS, ROUND_LENGTH)?));
        }
    }

    let columns = ["Review", "Route", "OPA", "scalegate", "Floor", "OPA ÷ scalegate", "scalegate ÷ floor"];
    head("Server CPU per review, in µs:", &columns);
    for (review, route, all @ [opa, ours, floor]) in &cells {
        let cpu = all.each_ref().map(|it| micros(it.cpu_per_review)).join(" | ");
        row![review, route, cpu, times(opa.cpu_over(ours)), times(ours.cpu_over(floor))];
    }
    let columns = ["Review", "Route", "Reviews/s", "p50, µs", "p99, µs"];
    head("Rate and latency at saturation, as OPA / scalegate / floor:", &columns);
    for (review, route, all) in &cells {
        let latency = |percent| all.each_ref().map(|it| micros(percentile(&it.latencies, percent))).join(" / ");
        let rates = all.each_ref().map(|it| format!("{:.0}", it.per_second)).join(" / ");
        row![review, route, rates, latency(50), latency(99)];
    }
    let peaks = endpoints("").iter().map(|endpoint| peak_memory(endpoint.pid)).collect::<Result<Vec<_>>>()?;
    head("Peak memory over all of the above, in MiB:", &["OPA", "scalegate", "Floor"]);
    row![mebibytes(peaks[0]), mebibytes(peaks[1]), mebibytes(peaks[2])];

    let ratios: Vec<f64> = cells.iter().map(|(.., [opa, ours, _])| opa.cpu_over(ours)).collect();
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    let worst = ratios.into_iter().fold(f64::INFINITY, f64::min);
    let memory = peaks[0] as f64 / peaks[1] as f64;
    println!();
    target("18× less CPU than OPA on the geometric mean", times(mean), mean >= 18.0);
    target("12× less CPU in the worst cell", times(worst), worst >= 12.0);
    let over_floor = cells.iter().map(|(.., [_, ours, floor])| ours.cpu_over(floor)).fold(0.0, f64::max);
    target("Each cell within twice the floor", times(over_floor), over_floor <= 2.0);
    target("3× less memory", times(memory), memory >= 3.0);

    let groups =
        cells.into_iter().map(|(review, route, all)| Group { review, route, cpu: all.map(|it| it.cpu_per_review) });
    chart::draw(&Vec::from_iter(groups), &project_path("docs/performance.svg"))
}

/// Both servers must admit the object and leave it the same, or the comparison means nothing.
fn confirm_agreement(servers: &Servers, endpoints: [Endpoint; 2], file: &Path) -> Result<()> {
    let review: Value = serde_json::from_slice(&std::fs::read(file)?)?;
    let [theirs, ours] = endpoints.map(|endpoint| {
        let answer = servers.answer(&endpoint, file)?;
        ensure!(answer["allowed"] == true && answer["uid"] == review["request"]["uid"], "{}: {answer}", endpoint.path);
        let mut object = review["request"]["object"].clone();
        if let Some(patch) = answer["patch"].as_str() {
            let patch: json_patch::Patch = serde_json::from_slice(&BASE64_STANDARD.decode(patch)?)?;
            json_patch::patch(&mut object, &patch)?;
        }
        Ok(object)
    });
    ensure!(theirs? == ours?, "OPA and scalegate patch {} differently", file.display());
    Ok(())
}
