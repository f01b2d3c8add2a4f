//! Finds the place in a file that a finding is about.

use std::{ops::Range, sync::Arc};

use foldhash::HashMap;

use super::{
    input::{Excerpt, File, Locator},
    render::{Spot, Tracer},
    report::{Located, Location, ReportFormat},
    sources::{Decoded, Member, Set},
};
use crate::{document::parallel, engine::Ruling, model::finding::Finding};

/// Gives each ruling of a set its place, and sorts them by that.
pub fn locate<'a>(set: &Set<'a>, rulings: Vec<(&'a Member, Ruling)>, format: ReportFormat) -> Vec<Located> {
    let by_member: Vec<_> = rulings.chunk_by(|(a, _), (b, _)| std::ptr::eq(*a, *b)).collect();
    let ranges = parallel::map(&by_member, |rulings| {
        set.source_ranges(rulings[0].0, rulings.iter().map(|(_, ruling)| ruling.finding.field.node))
    });
    let mut marked: Vec<_> = rulings.into_iter().zip(ranges.into_iter().flatten()).collect();
    marked.sort_by_key(|((member, _), range)| member.file.as_ref().map(|file| (&file.name, range.start)));

    let mut located = Vec::with_capacity(marked.len());
    let mut places = Places { set, format, current: None, traced: None, tracer: Tracer::default() };
    for ((member, ruling), range) in marked {
        let location = places.of(member, &ruling.finding, range);
        let (kind, namespace, name) = (member.kind.api.kind, member.entry.namespace.clone(), member.entry.name.clone());
        located.push(Located { ruling, kind, namespace, name, location, shown_by: shown_by(member) });
    }
    located
}

/// Locates the findings of one set, fastest in the order of their files and offsets.
struct Places<'s, 'a> {
    set: &'s Set<'a>,
    format: ReportFormat,
    current: Option<OpenFile<'a>>,
    /// The member that was last traced to its sources.
    traced: Option<(&'a Member, Decoded<'a>)>,
    tracer: Tracer,
}

struct OpenFile<'a> {
    file: &'a File,
    locator: Locator<'a>,
    can_be_traced: bool,
}

impl<'a> Places<'_, 'a> {
    /// `range` is the finding's place in the member's text. `None` for an object from the cluster.
    fn of(&mut self, member: &'a Member, finding: &Finding, range: Range<usize>) -> Option<Location> {
        let (file, format) = (member.file.as_deref()?, self.format);
        let locate = |name: &Arc<str>, locator: &mut Locator, range: Option<Range<usize>>| {
            let is_safe = |excerpt: &Excerpt| !member.kind.may_hold_secrets || excerpt.shows_no_more_than(finding);
            let position = locator.position(range.as_ref().map_or(0, |range| range.start));
            let excerpt = range.and_then(|range| (format == ReportFormat::Text).then(|| locator.excerpt(range)));
            Location { file: Arc::clone(name), position, excerpt: excerpt.filter(is_safe) }
        };
        self.current.take_if(|open| !std::ptr::eq(open.file, file));
        let open = || OpenFile { file, locator: Locator::new(&file.text), can_be_traced: Tracer::can_trace(file) };
        let OpenFile { locator, can_be_traced, .. } = self.current.get_or_insert_with(open);
        if *can_be_traced {
            self.traced.take_if(|(last, _)| !std::ptr::eq(*last, member));
            let (_, decoded) = self.traced.get_or_insert_with(|| (member, self.set.decode(member)));
            if let Some(Spot { source, range }) = self.tracer.trace(file, decoded.object().root, finding.field.node) {
                return Some(locate(&source.name, &mut Locator::new(&source.text), range));
            }
        }
        Some(locate(&file.name, locator, Some(range)))
    }
}

/// The overlay, chart or values file whose output holds the object, if any.
pub fn shown_by(member: &Member) -> Vec<String> {
    member.file.iter().filter(|file| file.rendered.is_some()).map(|file| file.name.to_string()).collect()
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
