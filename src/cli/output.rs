//! Standard output and standard error.

use std::{
    io::{self, BufWriter, IsTerminal, Write},
    process::ExitCode,
};

use crate::values::text::one_line;

/// Also clap's code for a mistake in the arguments.
pub const EXIT_UNREADABLE: u8 = 2;

/// Writes to standard output. A reader that has had enough, such as `head`, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<ExitCode> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(anyhow::Error::new(error).context("cannot write the output"))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Replaces the progress line, if standard error is a terminal. An empty text clears it.
pub fn show_progress(text: &str) {
    if io::stderr().is_terminal() {
        _ = write!(io::stderr(), "\r\x1b[K{text}");
    }
}

/// Writes one line to standard error.
pub fn tell(label: &str, text: &str) {
    _ = writeln!(io::stderr(), "{label}: {}", one_line(text));
}
