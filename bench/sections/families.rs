//! `/validate` for each family, verdict, size and transport, beside the floor.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::load::Transport::{Http1, Http2, NewConnections};
use crate::load::{Load, compare};
use crate::manifests::{App, Family, USUAL_CONTAINERS};
use crate::review;
use crate::servers::{self, ON_SERVER_CORE, Server, Servers};
use crate::table::{head, micros, number, row, target, times};

const ROUNDS: usize = 3;
/// The table's few rounds leave a ratio uncertain by a fifth, which is too much to hold it against a target.
const TARGET_ROUNDS: usize = 41;
const ROUND_LENGTH: Duration = Duration::from_millis(120);

pub fn run() -> Result<()> {
    let cluster = servers::cluster()?;
    let sizes = [("usual", USUAL_CONTAINERS), ("tenfold", 10 * USUAL_CONTAINERS)];
    let app = |containers, faulty| App { containers, faulty, ..App::new("web") };
    for (size, containers) in sizes {
        review::furnish(&cluster, size, &app(containers, false))?;
    }
    let servers = Servers::under(ON_SERVER_CORE)?;
    let [alone, watching] = [None, Some(&cluster)].map(|cluster| servers.scalegate(cluster));
    let floor = servers.floor()?;
    let [alone, watching, floor] = [&alone as &dyn Server, &watching, &floor].map(|it| it.endpoint("/validate"));

    let columns = ["Object", "Size", "Verdict", "kB", "HTTP/1.1", "With `--cluster`", "HTTP/2", "New connection"];
    head("Server CPU per review, in µs, with the floor's in brackets:", &columns);
    for family in Family::ALL {
        for ((size, containers), faulty) in sizes.into_iter().flat_map(|size| [(size, false), (size, true)]) {
            let file = review::write(&app(containers, faulty).autoscaler(family), size, &servers.folder)?;
            for endpoint in [&alone, &watching] {
                let answer = servers.answer(endpoint, &file)?;
                let is_clean = answer["allowed"] == true && answer["warnings"].is_null();
                let is_refused = answer["status"]["code"] == 422;
                ensure!(if faulty { is_refused } else { is_clean }, "{}: {answer}", family.label());
            }
            let loads = [
                (&watching, Http1),
                (&alone, Http1),
                (&floor, Http1),
                (&alone, Http2),
                (&floor, Http2),
                (&alone, NewConnections),
                (&floor, NewConnections),
            ];
            let loads = loads.map(|(endpoint, transport)| Load::new(endpoint.clone(), &file, transport));
            let [with_cluster, pairs @ ..] = compare(loads, ROUNDS, ROUND_LENGTH)?.map(|it| micros(it.cpu_per_review));
            let [http1, http2, fresh] = [0, 2, 4].map(|at| format!("{} ({})", pairs[at], pairs[at + 1]));
            let (verdict, bytes) = (if faulty { "refused" } else { "admitted" }, file.metadata()?.len());
            row![family.label(), size, verdict, number(bytes as f64 / 1e3), http1, with_cluster, http2, fresh];
        }
    }

    let file = review::write(&App::new("web").autoscaler(Family::ScaledObject), "usual", &servers.folder)?;
    let loads = [alone, floor].map(|endpoint| Load::new(endpoint, &file, Http1));
    let [ours, floor] = compare(loads, TARGET_ROUNDS, ROUND_LENGTH)?;
    let ratio = ours.cpu_over(&floor);
    println!();
    target("A usual ScaledObject's review costs at most 1.6× the floor", times(ratio), ratio <= 1.6);
    Ok(())
}
