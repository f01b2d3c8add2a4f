//! Shows repairs as a unified diff. It has no context lines, since any neighbour may hold a password.

use std::io::{self, Write};

use super::{Cure, Repair};
use crate::{
    cli::{input::Excerpt, output::tell},
    document,
    values::text::one_line,
};

pub fn write_diff(out: &mut dyn Write, repair: &Repair) -> io::Result<()> {
    let [before, after] = [&repair.before, &repair.after].map(|bytes| document::decode(bytes).unwrap_or_default());
    let lines: Vec<(&str, &str)> = before.split_inclusive('\n').zip(after.split_inclusive('\n')).collect();
    let name = one_line(&repair.file);
    // `patch` ends a name at its first space, unless a tab follows the name.
    let end = if name.contains(' ') { "\t" } else { "" };
    let mut header = Some(format!("--- a/{name}{end}\n+++ b/{name}{end}\n"));
    for cures in repair.cures.chunk_by(|a, b| a.line == b.line) {
        let Some(&(old, new)) = lines.get(cures[0].line) else { continue };
        let number = cures[0].line + 1;
        if may_show(old, cures) {
            writeln!(out, "{}@@ -{number} +{number} @@", header.take().unwrap_or_default())?;
            write_line(out, '-', old)?;
            write_line(out, '+', new)?;
        } else {
            for Cure { finding, .. } in cures {
                let change = format!("{} ({})", finding.field, finding.help);
                tell("note", &format!("{name}:{number} may hold a password and is not shown; --fix changes {change}"));
            }
        }
    }
    Ok(())
}

fn may_show(line: &str, cures: &[Cure]) -> bool {
    let excerpt = Excerpt { text: line.trim_end().into(), mark: 0..0 };
    cures.iter().any(|cure| !cure.may_hold_secrets || excerpt.shows_no_more_than(&cure.finding))
}

/// Tabs and the line's end stay, so that `patch` finds the line. Whatever else could steer a terminal is escaped.
fn write_line(out: &mut dyn Write, sign: char, line: &str) -> io::Result<()> {
    let content = line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line);
    let end = match &line[content.len()..] {
        "" => "\n\\ No newline at end of file\n",
        end => end,
    };
    write!(out, "{sign}{}{end}", content.split('\t').map(one_line).collect::<Vec<_>>().join("\t"))
}
