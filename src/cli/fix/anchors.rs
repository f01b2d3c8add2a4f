//! The parts of a YAML text that an alias may repeat, where an edit could change more than one field.

use std::ops::Range;

use granit_parser::{Event, Parser};

/// In order, and none inside another.
pub struct Anchors(Vec<Range<usize>>);

impl Anchors {
    pub fn of(text: &str) -> Self {
        let mut ranges = Vec::new();
        if !text.contains('&') {
            return Self(ranges);
        }
        // `open` is the start and the depth of the outermost anchored map or list.
        let (mut depth, mut open, mut read) = (0_usize, None, 0);
        for event in Parser::new_from_str(text) {
            let Ok((event, span)) = event else {
                // Nothing is known of the rest.
                ranges.push(open.map_or(read, |(start, _)| start)..text.len());
                break;
            };
            let [start, end] = [span.start, span.end].map(|marker| marker.byte_offset().unwrap_or(read));
            read = end;
            match event {
                Event::Scalar { anchor_id: 1.., .. } if open.is_none() => ranges.push(start..end),
                Event::MappingStart { anchor_id, .. } | Event::SequenceStart { anchor_id, .. } => {
                    depth += 1;
                    if anchor_id != 0 {
                        open.get_or_insert((start, depth));
                    }
                }
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                    ranges.extend(open.take_if(|(_, opened)| *opened == depth).map(|(first, _)| first..start));
                    depth = depth.saturating_sub(1);
                }
                _ => {}
            }
        }
        Self(ranges)
    }

    pub fn cover(&self, offset: usize) -> bool {
        self.0.get(self.0.partition_point(|range| range.end <= offset)).is_some_and(|range| range.contains(&offset))
    }
}
