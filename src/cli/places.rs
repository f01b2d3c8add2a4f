//! Finds the place in a file that a finding is about.

use std::{ops::Range, sync::Arc};

use foldhash::HashMap;

use super::{
    input::{Excerpt, Locator},
    render::{Spot, Tracer},
    report::{Located, Location, ReportFormat},
    sources::Decoded,
};
use crate::model::finding::Finding;

/// Locates the findings of one set, fastest in the order of their files and offsets.
pub struct Places<'a> {
    format: ReportFormat,
    current: Option<(Arc<str>, Locator<'a>)>,
    tracer: Tracer,
}

impl<'a> Places<'a> {
    pub fn new(format: ReportFormat) -> Self {
        Self { format, current: None, tracer: Tracer::default() }
    }

    /// `None` for an object from the cluster.
    pub fn of(&mut self, decoded: &Decoded<'a>, finding: &Finding) -> Option<Location> {
        let file = decoded.file?;
        let (format, node) = (self.format, finding.field.node);
        let locate = |name: &Arc<str>, locator: &mut Locator, range: Option<Range<usize>>| {
            let is_safe = |excerpt: &Excerpt| !decoded.kind.may_hold_secrets || excerpt.shows_no_more_than(finding);
            let position = locator.position(range.as_ref().map_or(0, |range| range.start));
            let excerpt = range.and_then(|range| (format == ReportFormat::Text).then(|| locator.excerpt(range)));
            Location { file: Arc::clone(name), position, excerpt: excerpt.filter(is_safe) }
        };
        if let Some(Spot { source, range }) = self.tracer.trace(file, decoded.document, decoded.object.root, node) {
            return Some(locate(&source.name, &mut Locator::new(&source.text), range));
        }
        self.current.take_if(|(name, _)| !Arc::ptr_eq(name, &file.name));
        let (_, locator) = self.current.get_or_insert_with(|| (Arc::clone(&file.name), Locator::new(&file.text)));
        Some(locate(&file.name, locator, Some(decoded.document.source_range(node))))
    }
}

/// The overlay, chart or values file whose output holds the object, if any.
pub fn shown_by(decoded: &Decoded) -> Vec<String> {
    decoded.file.iter().filter(|file| file.rendered.is_some()).map(|file| file.name.to_string()).collect()
}

/// Lists a finding of several renders once, with all their names. Its object may have another name in each.
pub fn merge_renders(findings: Vec<Located>) -> Vec<Located> {
    let mut merged = Vec::<Located>::with_capacity(findings.len());
    // One template may make several objects in one render, so the nth of a render meets the nth of another.
    let (mut counts, mut indexes) = (HashMap::<_, usize>::default(), HashMap::default());
    for located in findings {
        let (Some(location), [render]) = (&located.location, &located.shown_by[..]) else {
            merged.push(located);
            continue;
        };
        let Located { ruling, kind, .. } = &located;
        let place = (Arc::clone(&location.file), location.position.line, ruling.finding.field.as_str().to_owned());
        let fault = (place, *kind, ruling.finding.rule.id, ruling.severity(), ruling.message().into_owned());
        let count = counts.entry((fault.clone(), render.clone())).or_default();
        *count += 1;
        let index = *indexes.entry((fault, *count)).or_insert(merged.len());
        match merged.get_mut(index) {
            Some(first) => first.shown_by.extend(located.shown_by),
            None => merged.push(located),
        }
    }
    merged
}
