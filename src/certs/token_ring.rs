//! What the token Secret holds, and the next step of a change. Any replica may take it.

use anyhow::Context;
use k8s_openapi::api::core::v1::Secret;
use kube::ResourceExt;
use time::{Duration, OffsetDateTime};

use super::{
    Token,
    overlap::{self, Publication},
};

/// An operator sets it to start a change.
const ROTATE_ANNOTATION: &str = "scalegate/rotate-token";
const CURRENT_KEY: &str = "token";
const NEXT_KEY: &str = "next-token";
const PREVIOUS_KEY: &str = "previous-token";

#[derive(Clone)]
pub struct TokenRing {
    /// The one that the registrations should hold.
    pub current: Token,
    stage: Stage,
    overlap_since: Option<OffsetDateTime>,
}

#[derive(Clone)]
enum Stage {
    Steady,
    ChangeRequested,
    /// The next token is accepted, so that every replica knows it before an API server uses it.
    Introducing(Token),
    /// The previous token is accepted until every API server has seen the new paths.
    Retiring(Token),
}

impl TokenRing {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self { current: Token::random()?, stage: Stage::Steady, overlap_since: None })
    }

    pub fn accepted(&self) -> Vec<Token> {
        match &self.stage {
            Stage::Steady | Stage::ChangeRequested => vec![self.current.clone()],
            Stage::Introducing(other) | Stage::Retiring(other) => vec![self.current.clone(), other.clone()],
        }
    }

    /// The ring after its next step, if one is due.
    pub fn step(&self, overlap: Duration, now: OffsetDateTime, paths: Publication) -> anyhow::Result<Option<Self>> {
        let enter = |stage| Self { current: self.current.clone(), stage, overlap_since: None };
        Ok(Some(match (&self.stage, self.overlap_since) {
            (Stage::Steady, _) => return Ok(None),
            (Stage::ChangeRequested, _) => enter(Stage::Introducing(Token::random()?)),
            _ if paths == Publication::Pending => return Ok(None),
            (_, None) => Self { overlap_since: Some(now), ..self.clone() },
            (_, Some(since)) if now - since < overlap => return Ok(None),
            (Stage::Introducing(next), _) => {
                Self { current: next.clone(), ..enter(Stage::Retiring(self.current.clone())) }
            }
            (Stage::Retiring(_), _) => enter(Stage::Steady),
        }))
    }

    pub fn read(secret: &Secret) -> anyhow::Result<Self> {
        let token = |key: &str| {
            let parsed = overlap::text(secret, key).map(|text| text.trim().parse::<Token>());
            parsed.transpose().with_context(|| format!("its key {key} holds no token"))
        };
        let stage = match (token(NEXT_KEY)?, token(PREVIOUS_KEY)?) {
            (Some(next), _) => Stage::Introducing(next),
            (None, Some(previous)) => Stage::Retiring(previous),
            (None, None) if overlap::is_requested(secret, ROTATE_ANNOTATION) => Stage::ChangeRequested,
            (None, None) => Stage::Steady,
        };
        let current = token(CURRENT_KEY)?
            .context("it has no key named token, so scalegate did not create it; delete it or name another")?;
        Ok(Self { current, stage, overlap_since: overlap::since(secret) })
    }

    /// Changes only our own keys and annotations.
    pub fn write(&self, secret: &mut Secret) {
        let next = if let Stage::Introducing(next) = &self.stage { Some(next) } else { None };
        let previous = if let Stage::Retiring(previous) = &self.stage { Some(previous) } else { None };
        for (key, token) in [(CURRENT_KEY, Some(&self.current)), (NEXT_KEY, next), (PREVIOUS_KEY, previous)] {
            overlap::set_text(secret, key, token.map(Token::reveal));
        }
        // A request made during a change waits for that change to end.
        if next.is_some() && self.overlap_since.is_none() {
            secret.annotations_mut().remove(ROTATE_ANNOTATION);
        }
        overlap::set_since(secret, self.overlap_since);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERLAP: Duration = Duration::minutes(1);

    /// Takes every step that is due, and gives the current token and then the other that is accepted.
    fn settle(secret: &mut Secret, now: OffsetDateTime, paths: Publication) -> Vec<String> {
        while let Some(next) = TokenRing::read(secret).unwrap().step(OVERLAP, now, paths).unwrap() {
            next.write(secret);
        }
        TokenRing::read(secret).unwrap().accepted().iter().map(|token| token.reveal().to_owned()).collect()
    }

    #[test]
    fn a_token_is_accepted_before_it_is_used_and_until_no_path_holds_it() {
        let (mut secret, start) = (Secret::default(), OffsetDateTime::now_utc());
        TokenRing::new().unwrap().write(&mut secret);
        secret.annotations_mut().insert(ROTATE_ANNOTATION.into(), "true".into());
        let [old, new] = settle(&mut secret, start, Publication::Done).try_into().unwrap();

        assert_eq!(settle(&mut secret, start + OVERLAP / 2, Publication::Done), [&*old, &new]);
        assert_eq!(settle(&mut secret, start + OVERLAP, Publication::Done), [&*new, &old]);
        assert_eq!(settle(&mut secret, start + OVERLAP * 9, Publication::Pending), [&*new, &old]);
        assert_eq!(settle(&mut secret, start + OVERLAP * 9, Publication::Done), [new]);
    }
}
