//! Decodes an AdmissionReview in one pass. The old object, half of an update's bytes, is left for whoever needs it.

use jiter::Peek;

use crate::{
    document::{
        Document, SyntaxError,
        json::{self, Parser},
    },
    engine::Occasion,
    values::{Name, text::quoted},
};

const VERSIONS: [&str; 2] = ["admission.k8s.io/v1", "admission.k8s.io/v1beta1"];

#[derive(Debug, thiserror::Error)]
pub enum NoReview {
    #[error("the body is not an AdmissionReview: {} at byte {}", .0.cause, .0.offset)]
    Syntax(#[from] SyntaxError),
    #[error("the body is not an AdmissionReview: {0}")]
    Content(String),
}

/// What a review says about the write, beside the objects.
#[derive(Debug, Default)]
pub struct Header {
    pub version: &'static str,
    pub uid: String,
    pub group: Name,
    pub kind: Name,
    pub name: Name,
    pub namespace: Name,
    pub user: Name,
    /// `None` unless it is a create or update of the object itself.
    pub occasion: Option<Occasion>,
}

#[derive(Default)]
pub struct Request<'a> {
    pub header: Header,
    pub object: Option<Document>,
    /// JSON that starts with the old object.
    pub old_object: Option<&'a [u8]>,
}

impl<'a> Request<'a> {
    pub fn decode(body: &'a [u8]) -> Result<Self, NoReview> {
        let (mut request, mut version, mut kind) = (Self::default(), Name::default(), Name::default());
        let mut parser = Parser::new(body);
        let ending = for_each_entry(&mut parser, &["apiVersion", "kind", "request"], |parser, key| match key {
            "apiVersion" => read_text(parser, &mut version),
            "kind" => read_text(parser, &mut kind),
            _ => {
                // The API server sends the envelope's own keys first, and so lets us stop early.
                let has_envelope = !version.is_empty() && !kind.is_empty();
                request.read(parser, if has_envelope { Next::Stop } else { Next::Continue })
            }
        });
        let finished = ending.and_then(|ending| if ending == Next::Stop { Ok(()) } else { Ok(parser.finish()?) });
        finished.map_err(|error| parser.locate(error))?;

        let fault = |text: String| Err(NoReview::Content(text));
        match VERSIONS.into_iter().find(|known| *known == version) {
            None => fault(format!("its apiVersion is {}, not {}", quoted(&version), VERSIONS[0])),
            Some(_) if kind != "AdmissionReview" => fault(format!("its kind is {}", quoted(&kind))),
            Some(_) if request.header.uid.is_empty() => fault("request.uid is missing".into()),
            Some(version) => Ok(Self { header: Header { version, ..request.header }, ..request }),
        }
    }

    /// `at_old_object` is what may be done there, if nothing that we need can follow.
    fn read(&mut self, parser: &mut Parser<'a>, at_old_object: Next) -> Result<Next, SyntaxError> {
        let (header, mut operation, mut subresource) = (&mut self.header, Name::default(), Name::default());
        let mut keys_read = 0;
        let keys = ["uid", "kind", "name", "namespace", "operation", "subResource", "userInfo", "object", "oldObject"];
        let ending = for_each_entry(parser, &keys, |parser, key| {
            keys_read += 1;
            match key {
                "uid" => read_text(parser, &mut header.uid),
                "name" => read_text(parser, &mut header.name),
                "namespace" => read_text(parser, &mut header.namespace),
                "operation" => read_text(parser, &mut operation),
                "subResource" => read_text(parser, &mut subresource),
                "userInfo" => for_each_entry(parser, &["username"], |parser, _| read_text(parser, &mut header.user)),
                "kind" => for_each_entry(parser, &["group", "kind"], |parser, key| {
                    read_text(parser, if key == "group" { &mut header.group } else { &mut header.kind })
                }),
                "object" => {
                    self.object = Some(json::read_object(parser, parser.rest().len())?);
                    Ok(Next::Continue)
                }
                _ => {
                    let rest = parser.rest();
                    self.old_object = Some(rest);
                    // Parsing it only to find its end would be much of an update's cost. The API server sends it last
                    // of what we read, and a search for the one key that may be absent is far quicker.
                    let is_last =
                        keys_read >= keys.len() - 1 && memchr::memmem::find(rest, b"\"subResource\"").is_none();
                    if at_old_object == Next::Stop && is_last {
                        return Ok(Next::Stop);
                    }
                    parser.next_skip()?;
                    Ok(Next::Continue)
                }
            }
        })?;
        header.occasion = match (operation.as_str(), subresource.as_str()) {
            ("CREATE", "") => Some(Occasion::Create),
            ("UPDATE", "") => Some(Occasion::Update),
            _ => None,
        };
        Ok(ending)
    }
}

/// Whether an update's `options` name a field manager. The API server sends them after the old object.
pub fn names_field_manager(from_old_object: &[u8]) -> bool {
    let find = || -> Result<bool, SyntaxError> {
        let (mut parser, mut manager) = (Parser::new(from_old_object), Name::default());
        parser.next_skip()?;
        while let Some(key) = parser.next_key_bytes()? {
            if key == b"options" && parser.peek()? == Peek::Object {
                for_each_entry(&mut parser, &["fieldManager"], |parser, _| read_text(parser, &mut manager))?;
                break;
            }
            parser.next_skip()?;
        }
        Ok(!manager.is_empty())
    };
    find().unwrap_or(false)
}

/// Whether the rest of the body is to be parsed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Continue,
    Stop,
}

/// Reads a map. `read` must consume the value of each of the `keys` that is there and not null.
fn for_each_entry<'a>(
    parser: &mut Parser<'a>,
    keys: &[&'static str],
    mut read: impl FnMut(&mut Parser<'a>, &'static str) -> Result<Next, SyntaxError>,
) -> Result<Next, SyntaxError> {
    let known = |key: Option<&[u8]>| key.map(|key| keys.iter().copied().find(|known| known.as_bytes() == key));
    let mut next = known(parser.next_object_bytes()?);
    while let Some(key) = next {
        match (key, parser.peek()?) {
            (Some(key), first) if first != Peek::Null => {
                if read(parser, key)? == Next::Stop {
                    return Ok(Next::Stop);
                }
            }
            (_, first) => parser.skip_unchecked(first)?,
        }
        next = known(parser.next_key_bytes()?);
    }
    Ok(Next::Continue)
}

fn read_text<T: for<'t> From<&'t str>>(parser: &mut Parser<'_>, place: &mut T) -> Result<Next, SyntaxError> {
    *place = parser.next_str()?.into();
    Ok(Next::Continue)
}
