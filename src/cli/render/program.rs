//! Runs a renderer, without a shell, a cluster or a network, and within limits.

use std::{
    env,
    io::{self, Read},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use crate::values::text::shortened;

const TIME_LIMIT: Duration = Duration::from_secs(60);
const MAX_OUTPUT_MEBIBYTES: usize = 64;
const MAX_COMPLAINT_BYTES: usize = 400;
/// No port has this number, so a download that was not foreseen fails before it connects.
const UNUSABLE_PROXY: &str = "http://0.0.0.0:99999";

/// Why something was not rendered. Each reads on from "because".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("--no-render is given")]
    TurnedOff,
    #[error("{0} is not on PATH")]
    NotInstalled(&'static str),
    #[error("{0} would have to be downloaded")]
    Remote(String),
    #[error("it inflates a Helm chart")]
    InflatesChart,
    #[error("it needs the plugin {0}")]
    Plugin(String),
    #[error("the plugins in the folder {0} might download or run something")]
    PluginFolder(String),
    #[error("{0} cannot be read")]
    Unreadable(String),
    #[error("no overlay includes this component")]
    UnusedComponent,
    #[error("its charts folder lacks {0}; run `helm dependency build`")]
    MissingDependency(String),
    #[error("{0} took more than {seconds} seconds", seconds = TIME_LIMIT.as_secs())]
    TooSlow(&'static str),
    #[error("{0} wrote more than {MAX_OUTPUT_MEBIBYTES} MiB")]
    TooLarge(&'static str),
    #[error("{program} failed: {complaint}")]
    Failed { program: &'static str, complaint: String },
}

/// The standard output of `program`, whose arguments `prepare` adds.
pub fn run(program: &'static str, prepare: impl FnOnce(&mut Command)) -> Result<String, Failure> {
    let mut command = confined(program);
    prepare(&mut command);
    let mut child = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Failure::NotInstalled(program),
        _ => Failure::Failed { program, complaint: error.to_string() },
    })?;
    let result = collect(program, &mut child, TIME_LIMIT);
    _ = child.kill();
    _ = child.wait();
    result
}

fn confined(program: &str) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let is_setting = |name: &str| ["HELM_", "KUBE", "KUSTOMIZE_"].iter().any(|prefix| name.starts_with(prefix));
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_setting)) {
        command.env_remove(name);
    }
    // A kuberc file could add flags that turn plugins on.
    command.env("KUBECONFIG", "/dev/null").env("KUBERC", "off").env("HELM_NO_PLUGINS", "1");
    command.env("GIT_ALLOW_PROTOCOL", "none").env_remove("NO_PROXY").env_remove("no_proxy");
    command.envs(["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"].map(|name| (name, UNUSABLE_PROXY)));
    command
}

fn collect(program: &'static str, child: &mut Child, limit: Duration) -> Result<String, Failure> {
    let deadline = Instant::now() + limit;
    let (output, complaints) = (drain(child.stdout.take()), drain(child.stderr.take()));
    let receive = |pipe: Receiver<Vec<u8>>| match pipe.recv_timeout(deadline.saturating_duration_since(Instant::now()))
    {
        Ok(bytes) if bytes.len() > MAX_OUTPUT_MEBIBYTES << 20 => Err(Failure::TooLarge(program)),
        Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Err(_) => Err(Failure::TooSlow(program)),
    };
    let (output, complaints) = (receive(output)?, receive(complaints)?);
    loop {
        match child.try_wait() {
            Ok(Some(status)) if status.success() => return Ok(output),
            Ok(Some(status)) => {
                return Err(Failure::Failed { program, complaint: gist(&complaints).unwrap_or(status.to_string()) });
            }
            Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(1)),
            Ok(None) => return Err(Failure::TooSlow(program)),
            Err(error) => return Err(Failure::Failed { program, complaint: error.to_string() }),
        }
    }
}

/// Nobody waits for the thread, since a child of the program could keep the pipe open for ever.
fn drain(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        _ = pipe.map(|pipe| pipe.take((MAX_OUTPUT_MEBIBYTES << 20) as u64 + 1).read_to_end(&mut bytes));
        _ = sender.send(bytes);
    });
    receiver
}

/// The error, without the warnings before it and the advice after it.
fn gist(complaints: &str) -> Option<String> {
    let error = ["Error: ", "error: "].iter().find_map(|mark| complaints.split_once(mark));
    let paragraph = error.map_or(complaints, |(_, rest)| rest).trim().split("\n\n").next()?;
    let line = paragraph.split_whitespace().take(MAX_COMPLAINT_BYTES).collect::<Vec<_>>().join(" ");
    (!line.is_empty()).then(|| shortened(&line, MAX_COMPLAINT_BYTES).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_hangs_is_given_up() {
        let mut child = confined("sleep").arg("600").spawn().unwrap();
        let result = collect("sleep", &mut child, Duration::from_millis(10));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(result, Err(Failure::TooSlow("sleep")));
    }

    #[test]
    fn endless_output_is_cut_off() {
        assert_eq!(run("cat", |command| _ = command.arg("/dev/zero")), Err(Failure::TooLarge("cat")));
    }
}
