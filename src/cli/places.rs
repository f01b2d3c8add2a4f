//! Finds the place in a file that a finding is about.

use std::sync::Arc;

use super::{
    input::{Excerpt, Locator},
    report::{Location, ReportFormat},
    sources::Decoded,
};
use crate::model::finding::Finding;

/// Locates the findings of one set, fastest in the order of their files and offsets.
pub struct Places<'a> {
    format: ReportFormat,
    current: Option<(Arc<str>, Locator<'a>)>,
}

impl<'a> Places<'a> {
    pub fn new(format: ReportFormat) -> Self {
        Self { format, current: None }
    }

    /// `None` for an object from the cluster.
    pub fn of(&mut self, decoded: &Decoded<'a>, finding: &Finding) -> Option<Location> {
        let file = decoded.file?;
        self.current.take_if(|(name, _)| !Arc::ptr_eq(name, &file.name));
        let (_, locator) = self.current.get_or_insert_with(|| (Arc::clone(&file.name), Locator::new(&file.text)));
        let range = decoded.document.source_range(finding.field.node);
        let is_safe = |excerpt: &Excerpt| !decoded.kind.may_hold_secrets || excerpt.shows_no_more_than(finding);
        Some(Location {
            file: Arc::clone(&file.name),
            position: locator.position(range.start),
            excerpt: (self.format == ReportFormat::Text).then(|| locator.excerpt(range)).filter(is_safe),
        })
    }
}
