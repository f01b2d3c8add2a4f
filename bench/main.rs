//! `make bench` runs every section; `make bench ONLY="opa files"` runs those named. docs/performance.md has the results.

mod chart;
mod command;
mod fleet;
mod floor;
mod load;
mod manifests;
mod review;
mod sections;
mod servers;
#[path = "../tests/support/mod.rs"]
mod support;
mod table;
mod usage;

use std::time::Instant;
use std::{env, thread};

use anyhow::{Result, bail, ensure};
use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Arguments {
    /// The sections to run [default: all]
    sections: Vec<Section>,
    /// Cargo passes this to a benchmark, but not when it runs one as a test.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    /// Reviews beside Open Policy Agent and the floor; draws docs/performance.svg
    Opa,
    /// Each family, verdict, size and transport, beside the floor
    Families,
    /// Reviews with 200 guardrails, beside those with none
    Guardrails,
    /// The latency that a webhook adds to a create
    Create,
    /// The latency that the chart adds to a Deployment's update and to an HPA's create
    Deploy,
    /// Reviews, memory, a relist and the audit, with 20,000 objects in one namespace
    Crowded,
    /// The server, `check --cluster` and `explain --cluster` with 200,000 objects
    Memory,
    /// `check` beside conftest
    Conftest,
    /// `check` and `explain` on files and trees, up to 100,000 objects
    Files,
}

impl Section {
    /// The programs that it needs, and the section itself.
    fn parts(self) -> (&'static [&'static str], fn() -> Result<()>) {
        match self {
            Self::Opa => (&["h2load", "taskset", "opa"], sections::opa::run),
            Self::Families => (&["h2load", "taskset"], sections::families::run),
            Self::Guardrails => (&["h2load", "taskset"], sections::guardrails::run),
            Self::Create => (&["opa"], sections::create::run),
            Self::Deploy => (&["helm"], sections::deploy::run),
            Self::Crowded => (&["h2load", "taskset", "chrt", "time"], sections::crowded::run),
            Self::Memory => (&["time"], sections::memory::run),
            Self::Conftest => (&["time", "conftest"], sections::conftest::run),
            Self::Files => (&["time"], sections::files::run),
        }
    }
}

fn main() -> Result<()> {
    if env::args().nth(1).as_deref() == Some(floor::MODE) {
        return floor::serve(floor::Arguments::parse_from(env::args().skip(1)));
    }
    let Arguments { sections, bench } = Arguments::parse();
    if !bench {
        return Ok(());
    }
    let cores = thread::available_parallelism()?.get();
    ensure!(cores >= 2, "the benchmark needs two cores: one for the server and one for the load");
    println!("{}, {cores} cores", usage::proc_value("/proc/cpuinfo", "model name")?);

    for section in if sections.is_empty() { Section::value_variants() } else { &sections } {
        let name = section.to_possible_value().unwrap_or_default();
        let (programs, run) = section.parts();
        println!("\n## {}", name.get_name());
        if !support::tools::available(programs) {
            bail!("this section needs {}", programs.join(", "));
        }
        let start = Instant::now();
        run()?;
        eprintln!("({} took {:.0?})", name.get_name(), start.elapsed());
    }
    Ok(())
}
