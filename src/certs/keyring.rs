//! What the certificate Secret holds, and the next step in its life. No step needs a leader: any replica may take it.

use anyhow::Context;
use k8s_openapi::api::core::v1::Secret;
use kube::ResourceExt;
use time::{Duration, OffsetDateTime};

use super::{
    Pair, expiry,
    overlap::{self, Publication},
};

/// An operator sets it to start a change of the CA.
const ROTATE_ANNOTATION: &str = "scalegate/rotate-ca";

#[derive(Clone, Copy, Debug)]
pub struct Lifetimes {
    pub certificate: Duration,
    pub authority: Duration,
    /// How long two CAs are trusted, before the leaf is switched and again after.
    pub overlap: Duration,
}

#[derive(Clone, PartialEq)]
pub struct Keyring {
    pub leaf: Pair,
    /// The signer of the leaf.
    authority: Pair,
    stage: Stage,
    overlap_since: Option<OffsetDateTime>,
}

#[derive(Clone, PartialEq)]
enum Stage {
    Steady,
    ChangeRequested,
    /// The next CA is trusted, and signs nothing yet.
    Introducing(Pair),
    /// The previous CA's certificate is trusted until every replica serves the new leaf.
    Retiring(String),
}

impl Keyring {
    pub fn new(host: &str, lifetimes: Lifetimes, now: OffsetDateTime) -> anyhow::Result<Self> {
        let authority = Pair::authority(now, lifetimes.authority)?;
        Ok(Self {
            leaf: authority.issue(&[host.into()], now, lifetimes.certificate)?,
            authority,
            stage: Stage::Steady,
            overlap_since: None,
        })
    }

    /// The certificates that the API server must trust now.
    pub fn bundle(&self) -> String {
        let other = match &self.stage {
            Stage::Steady | Stage::ChangeRequested => "",
            Stage::Introducing(next) => &next.certificate,
            Stage::Retiring(previous) => previous,
        };
        [&self.authority.certificate, other].concat()
    }

    /// The keyring after its next step, if one is due.
    pub fn step(
        &self,
        host: &str,
        lifetimes: Lifetimes,
        now: OffsetDateTime,
        bundle: Publication,
    ) -> anyhow::Result<Option<Self>> {
        let is_published = bundle == Publication::Done;
        let authority_left = expiry(&self.authority.certificate)? - now;
        if !authority_left.is_positive() {
            // Nobody trusts an expired CA, so an overlap would only prolong the outage.
            return Self::new(host, lifetimes, now).map(Some);
        }
        let issue = |authority: &Pair| authority.issue(&[host.into()], now, lifetimes.certificate);
        let enter = |stage| Self { stage, overlap_since: None, ..self.clone() };
        let is_overlap_over = is_published && self.overlap_since.is_some_and(|since| now - since >= lifetimes.overlap);
        let is_leaf_due = !self.leaf.covers(host) || expiry(&self.leaf.certificate)? - now < lifetimes.certificate / 3;
        let introduce = || anyhow::Ok(enter(Stage::Introducing(Pair::authority(now, lifetimes.authority)?)));
        Ok(Some(match &self.stage {
            _ if is_leaf_due => Self { leaf: issue(&self.authority)?, ..self.clone() },
            Stage::ChangeRequested => introduce()?,
            Stage::Steady if authority_left < lifetimes.authority / 3 => introduce()?,
            Stage::Introducing(_) | Stage::Retiring(_) if is_published && self.overlap_since.is_none() => {
                Self { overlap_since: Some(now), ..self.clone() }
            }
            Stage::Introducing(next) if is_overlap_over => Self {
                leaf: issue(next)?,
                authority: next.clone(),
                ..enter(Stage::Retiring(self.authority.certificate.clone()))
            },
            Stage::Retiring(_) if is_overlap_over => enter(Stage::Steady),
            _ => return Ok(None),
        }))
    }

    pub fn read(secret: &Secret) -> anyhow::Result<Self> {
        let text = |key: &str| overlap::text(secret, key);
        let pair =
            |stem: &str| Some(Pair { certificate: text(&format!("{stem}.crt"))?, key: text(&format!("{stem}.key"))? });
        let is_requested = overlap::is_requested(secret, ROTATE_ANNOTATION);
        let at_rest = if is_requested { Stage::ChangeRequested } else { Stage::Steady };
        Ok(Self {
            leaf: pair("tls").context("it lacks tls.crt or tls.key")?,
            authority: pair("ca")
                .context("it has no ca.crt or ca.key, so scalegate did not create it; delete it or name another")?,
            stage: pair("next-ca")
                .map(Stage::Introducing)
                .or(text("previous-ca.crt").map(Stage::Retiring))
                .unwrap_or(at_rest),
            overlap_since: overlap::since(secret),
        })
    }

    /// Changes only our own keys and annotations.
    pub fn write(&self, secret: &mut Secret) {
        let next = if let Stage::Introducing(next) = &self.stage { Some(next) } else { None };
        let previous = if let Stage::Retiring(previous) = &self.stage { Some(previous) } else { None };
        for (key, text) in [
            ("tls.crt", Some(&self.leaf.certificate)),
            ("tls.key", Some(&self.leaf.key)),
            ("ca.crt", Some(&self.authority.certificate)),
            ("ca.key", Some(&self.authority.key)),
            ("next-ca.crt", next.map(|next| &next.certificate)),
            ("next-ca.key", next.map(|next| &next.key)),
            ("previous-ca.crt", previous),
        ] {
            overlap::set_text(secret, key, text.map(String::as_str));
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

    const HOST: &str = "scalegate.scalegate.svc";
    const LIFETIMES: Lifetimes =
        Lifetimes { certificate: Duration::days(90), authority: Duration::days(300), overlap: Duration::minutes(10) };

    /// Takes every step that is due, each through the Secret's format.
    fn settle(mut keyring: Keyring, now: OffsetDateTime, bundle: Publication) -> Keyring {
        while let Some(next) = keyring.step(HOST, LIFETIMES, now, bundle).unwrap() {
            let mut secret = Secret::default();
            next.write(&mut secret);
            keyring = Keyring::read(&secret).unwrap();
            assert!(keyring == next, "the Secret lost part of the keyring");
        }
        keyring
    }

    #[test]
    fn the_leaf_is_renewed_with_a_third_of_its_life_left() {
        let start = OffsetDateTime::now_utc();
        let first = Keyring::new(HOST, LIFETIMES, start).unwrap();
        assert!(settle(first.clone(), start + Duration::days(59), Publication::Done) == first);
        let renewed = settle(first.clone(), start + Duration::days(61), Publication::Done);
        assert!(renewed.leaf != first.leaf);
        assert_eq!(renewed.bundle(), first.bundle());
    }

    #[test]
    fn an_aging_authority_is_replaced_with_an_overlap_on_both_sides() {
        let start = OffsetDateTime::now_utc();
        let first = Keyring::new(HOST, LIFETIMES, start).unwrap();
        let due = start + Duration::days(201);
        let introduced = settle(first.clone(), due, Publication::Pending);
        assert!(
            settle(introduced.clone(), due + Duration::days(1), Publication::Pending) == introduced,
            "it switched before publishing"
        );
        let published = settle(introduced, due, Publication::Done);
        assert!(published.authority == first.authority);

        let switched = settle(published, due + LIFETIMES.overlap, Publication::Done);
        assert!(switched.authority != first.authority);
        assert!(switched.bundle().contains(&first.bundle()));
        assert_eq!(
            settle(switched.clone(), due + LIFETIMES.overlap * 2, Publication::Done).bundle(),
            switched.authority.certificate
        );
    }

    #[test]
    fn an_expired_authority_is_replaced_at_once() {
        let start = OffsetDateTime::now_utc();
        let first = Keyring::new(HOST, LIFETIMES, start).unwrap();
        assert!(
            !settle(first.clone(), start + Duration::days(301), Publication::Pending)
                .bundle()
                .contains(&first.bundle())
        );
    }
}
