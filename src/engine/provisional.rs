//! Hands a SimpleAutoScaler from a review that cannot choose its guardrail to one that can.
//!
//! The first must fill in the general defaults, since the second may never come and the controller has none of its
//! own. So it lists them in an annotation, and the second takes them for absent and removes the list.

use super::guardrails::Guardrail;
use crate::{
    families::{Control, Filling, Patch, Place},
    model::{dial::Source, object::Object},
};

const ANNOTATION: &str = "scalegate/provisional-defaults";

/// Lists the general defaults that one of the `pending` guardrails would replace, as `FIELD=VALUE`.
pub fn mark(object: &Object, controls: &[Control], pending: &[&Guardrail], patch: &mut Patch) {
    let fills = pending.iter().flat_map(|guardrail| guardrail.fills(controls).list);
    let by_family = fills.filter(|fill| fill.dial.filling == Filling::ByFamily);
    let mut entries: Vec<_> =
        by_family.filter_map(|fill| Some(format!("{}={}", fill.dial.place.path(), fill.dial.value?))).collect();
    entries.sort_unstable();
    entries.dedup();
    let mut additions = Vec::new();
    if !entries.is_empty() {
        Place::of_annotation(object.root, ANNOTATION).add(entries.join(",").into(), &mut additions);
    }
    additions.into_iter().for_each(|addition| patch.insert(addition));
}

/// Opens each listed dial that still has the listed value, and removes the list.
pub fn reopen(object: &Object, controls: &mut [Control], patch: &mut Patch) {
    let annotation = object.annotation(ANNOTATION);
    let Some(list) = annotation.text() else { return };
    let entries: foldhash::HashSet<&str> = list.split(',').collect();
    for dial in controls.iter_mut().flat_map(Control::dials_mut).filter(|dial| dial.filling == Filling::ByFamily) {
        if dial.source == Source::Written
            && dial.value.is_some_and(|value| entries.contains(&*format!("{}={value}", dial.place.path())))
        {
            (dial.source, dial.filling) = (Source::DefaultOf("scalegate"), Filling::Patched);
        }
    }
    patch.remove(annotation);
}
