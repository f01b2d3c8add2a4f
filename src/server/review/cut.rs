//! Answers a review of which only the start was kept.
//!
//! Go writes `<` as six bytes, so an object that can be stored can make a review of any size that we would allow. A
//! 413 would have it admitted under `Ignore`. The API server sends what we need first: the header, then the metadata.

use super::{Answer, Request, Route, answer_request, begin};
use crate::{
    document::{MAX_DEPTH, json::end_of_string},
    engine::Engine,
    model::{object::Object, view::SharedView},
};

/// `None` if `start` is not how a review from the API server starts.
pub fn answer_cut(engine: &Engine, view: Option<&SharedView>, route: Route, start: Vec<u8>) -> Option<Answer> {
    let body = closed(start)?;
    let request = Request::decode(&body).ok()?;
    if request.old_object.is_some() && request.object.is_some() {
        // The object is whole. Part of the old one would show faults that it does not have, and so excuse new ones.
        return answer_request(engine, view, route, Request { old_object: None, ..request }, |_| true).ok();
    }
    let document = request.object?;
    let (mut answer, subject) = begin(engine, request.header);
    if let (Some((kind, occasion)), Route::Validate) = (subject, route) {
        let object = Object::new(document.root(), Some(&answer.header.namespace));
        answer.report = engine.too_large(kind, &object, occasion, "the object is over 7 MiB as JSON");
    }
    Some(answer)
}

/// Drops the unfinished entry at the end, and closes what is open. `None` if nothing is.
fn closed(mut json: Vec<u8>) -> Option<Vec<u8>> {
    let (mut closers, mut end, mut at) = (Vec::new(), 0, 0);
    while let Some(byte) = json.get(at) {
        at += 1;
        match byte {
            b'"' => at = end_of_string(&json, at).unwrap_or(json.len()),
            b',' => end = at - 1,
            b'{' | b'[' if closers.len() > 2 * MAX_DEPTH => return None,
            b'{' | b'[' => {
                closers.push(if *byte == b'{' { b'}' } else { b']' });
                end = at;
            }
            b'}' | b']' => {
                closers.pop()?;
                end = at;
            }
            _ => {}
        }
    }
    closers.first()?;
    json.truncate(end);
    json.reserve_exact(closers.len());
    json.extend(closers.iter().rev());
    Some(json)
}

#[cfg(test)]
mod tests {
    use super::closed;

    #[test]
    fn json_that_is_cut_anywhere_can_be_closed() {
        let whole = r#"{"a":[1,{"b":"x\\\",]}\u003c"},[],true],"c":{"d":"é"},"e":null}"#.as_bytes();
        for length in 1..whole.len() {
            let json = closed(whole[..length].to_vec()).unwrap();
            assert!(serde_json::from_slice::<serde_json::Value>(&json).is_ok(), "{}", String::from_utf8_lossy(&json));
        }
        assert_eq!(closed(whole.to_vec()), None);
    }
}
