//! Carries changes of a decoded text over to the bytes that it came from.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

/// Copies every byte outside the changes, valid or not. `None` unless the changes are in order and apart.
pub fn splice<'a>(bytes: &[u8], text: &str, changes: impl Iterator<Item = (Range<usize>, &'a str)>) -> Option<Vec<u8>> {
    let (encoding, mark_bytes) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (mark, mut rest) = bytes.split_at_checked(mark_bytes)?;
    let (mut spliced, mut done) = (mark.to_vec(), 0);
    for (range, new) in changes {
        spliced.extend(take(&mut rest, text.get(done..range.start)?, encoding)?);
        take(&mut rest, text.get(range.clone())?, encoding)?;
        if encoding == UTF_8 {
            spliced.extend(new.bytes());
        } else {
            spliced.extend(new.encode_utf16().flat_map(if encoding == UTF_16BE {
                u16::to_be_bytes
            } else {
                u16::to_le_bytes
            }));
        }
        done = range.end;
    }
    spliced.extend(rest);
    Some(spliced)
}

/// Splits off the bytes that were decoded as `text`.
fn take<'b>(bytes: &mut &'b [u8], text: &str, encoding: &Encoding) -> Option<&'b [u8]> {
    let length = if encoding == UTF_8 {
        text.chars().try_fold(0, |at, character| {
            if character != char::REPLACEMENT_CHARACTER {
                return Some(at + character.len_utf8());
            }
            // It stands for itself, or for up to three bytes that are no UTF-8.
            let chunk = bytes.get(at..bytes.len().min(at + 4))?.utf8_chunks().next()?;
            Some(at + if chunk.valid().is_empty() { chunk.invalid().len() } else { character.len_utf8() })
        })?
    } else {
        2 * text.encode_utf16().count()
    };
    bytes.split_off(..length)
}
