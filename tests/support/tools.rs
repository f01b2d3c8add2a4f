//! Finds or installs the programs that the cluster tests and benchmarks need.

use std::{
    env,
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
    process::Command,
    thread,
};

use super::{process, project_path};

/// Each program with its conda-forge package.
const PACKAGES: [(&str, &str); 7] = [
    ("etcd", "etcd"),
    ("kube-apiserver", "kubernetes-server=1.34"),
    ("kube-controller-manager", "kubernetes-server=1.34"),
    ("kubectl", "kubernetes-client=1.34"),
    ("helm", "kubernetes-helm=4.2"),
    ("opa", "opa"),
    ("conftest", "conftest"),
];

/// Whether all the programs are there. If not, it says that the caller is skipped; under CI it panics.
pub fn available(programs: &[&str]) -> bool {
    let Some((program, reason)) = programs.iter().find_map(|program| Some((program, obtain(program).err()?))) else {
        return true;
    };
    let problem = format!(
        "{program} is missing ({reason}). Put it on PATH or in the folder that KUBEBUILDER_ASSETS names, \
         or install micromamba, which then fetches it into .tools/."
    );
    assert!(env::var_os("CI").is_none_or(|value| value.is_empty()), "{problem}");
    announce(&format!("SKIPPED {}: {problem}", thread::current().name().unwrap_or("a test")));
    false
}

/// The path of a program that [`available`] has confirmed.
pub fn path(program: &str) -> PathBuf {
    obtain(program).unwrap_or_else(|reason| panic!("{program} is missing: {reason}"))
}

pub fn command(program: &str) -> Command {
    process::isolated(path(program))
}

fn obtain(program: &str) -> Result<PathBuf, String> {
    find(program).map_or_else(|| install(program), Ok)
}

fn find(program: &str) -> Option<PathBuf> {
    let assets = env::var_os("KUBEBUILDER_ASSETS").map(PathBuf::from);
    let search_path = env::var_os("PATH").unwrap_or_default();
    assets.into_iter().chain(env::split_paths(&search_path)).map(|folder| folder.join(program)).find(|it| it.is_file())
}

fn install(program: &str) -> Result<PathBuf, String> {
    let (_, package) = PACKAGES.iter().find(|(name, _)| *name == program).ok_or("it is not on PATH")?;
    let root = project_path(".tools");
    let prefix = root.join(program);
    let (binary, complete) = (prefix.join("bin").join(program), prefix.join("complete"));
    if complete.exists() {
        return Ok(binary);
    }
    let micromamba = find("micromamba").ok_or("and so is micromamba")?;
    let lock = fs::create_dir_all(&root).and_then(|()| File::create(root.join("lock")));
    let _lock = lock.and_then(|file| file.lock().map(|()| file)).map_err(|error| format!(".tools: {error}"))?;
    if !complete.exists() {
        announce(&format!("installing {package} from conda-forge into .tools/{program}"));
        // Clears what an interrupted install left, if anything.
        let _ = fs::remove_dir_all(&prefix);
        let mut create = Command::new(micromamba);
        create.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", package]);
        let ran = process::run(create.arg("--prefix").arg(&prefix), "");
        if !ran.succeeded() {
            return Err(format!("micromamba failed: {}", ran.stderr.trim()));
        }
        File::create(complete).map_err(|error| error.to_string())?;
    }
    Ok(binary)
}

/// Unlike `eprintln!`, this is not hidden when a test passes.
fn announce(line: &str) {
    io::stderr().write_all(format!("{line}\n").as_bytes()).unwrap();
}
