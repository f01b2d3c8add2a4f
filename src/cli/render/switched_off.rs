//! Finds the autoscalers in a chart's templates that none of its renders shows.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::{chart::SOURCE_MARK, signs};

/// The autoscalers that one template may write.
pub struct Written {
    /// One for each `kind` line.
    kinds: Vec<&'static str>,
    /// Its path below the chart's folder.
    inner: PathBuf,
    /// It only defines text for others, in whose output its autoscalers would stand.
    is_partial: bool,
}

/// The kinds of autoscaler in a chart's renders, by the path of their template below the chart's folder.
#[derive(Default)]
pub struct Shown(HashMap<PathBuf, HashSet<&'static str>>);

impl Written {
    /// One for each of a chart's templates, which are given by their paths below its folder.
    pub fn in_templates(chart: &Path, templates: &[&Path]) -> Vec<Self> {
        let texts: Vec<String> = templates.iter().map(|inner| signs::text_of(&chart.join(inner))).collect();
        let is_included = |definition: &&str| {
            let name = definition.split('"').next().unwrap_or_default();
            let calls = ["include", "template"].map(|action| format!("{action} \"{name}\""));
            texts.iter().any(|text| calls.iter().any(|call| text.contains(call)))
        };
        let written = |(inner, text): (&&Path, &String)| {
            // Helm renders no file whose name starts with an underscore.
            let is_partial = inner.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_"));
            let kinds = match is_partial {
                false => signs::autoscalers_in(text).collect(),
                // A library includes much that the chart never meant to use.
                true if inner.starts_with("charts") => Vec::new(),
                true => {
                    let definitions = text.split("define \"").skip(1);
                    let with_autoscalers = definitions.filter(|it| signs::autoscalers_in(it).next().is_some());
                    with_autoscalers.filter(is_included).flat_map(signs::autoscalers_in).collect()
                }
            };
            Self { kinds, inner: inner.into(), is_partial }
        };
        templates.iter().zip(&texts).map(written).collect()
    }

    /// Whether Helm may give this template that path. `chart` is the chart's folder.
    fn may_be(&self, source: &Path, chart: &Path) -> bool {
        // Helm names a subchart by its name or alias, which need not be its folder's.
        let is_renamed = || {
            let tail: PathBuf = self.inner.iter().skip_while(|part| *part != "templates").collect();
            source.starts_with("charts") && source.ends_with(tail) && !chart.join(source).exists()
        };
        source == self.inner || (self.inner.starts_with("charts") && is_renamed())
    }
}

impl Shown {
    pub fn add(&mut self, output: &str) {
        for section in output.split(&format!("\n{SOURCE_MARK}")).skip(1) {
            if let Some((_, source)) = section.lines().next().and_then(|line| line.split_once('/')) {
                self.0.entry(source.into()).or_default().extend(signs::autoscalers_in(section));
            }
        }
    }

    pub fn count_missing(&self, written: &Written, chart: &Path) -> usize {
        let is_shown = |kind: &str| {
            let mut sources = self.0.iter().filter(|(_, kinds)| kinds.contains(kind));
            sources.any(|(source, _)| written.is_partial || written.may_be(source, chart))
        };
        written.kinds.iter().filter(|kind| !is_shown(kind)).count()
    }
}
