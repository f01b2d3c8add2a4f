//! A trigger's `metadata`, read key by key against its scaler.

use smallvec::SmallVec;

use super::{
    form::{Form, json_number},
    scaler::{FROM_ENV, Key, KeyId, KeySet, OTHER_KEDA, Question, Scaler, Source, Test},
    setting::setting,
    trigger_rules::REMOVED_SETTING,
};
use crate::{
    document::{Field, Value},
    families::reader::{Given, Reader, UNKNOWN_FIELD, UNKNOWN_VALUE, WRONG_TYPE, stray_key, unnamed_key},
    model::finding::{Doubt, Finding, Findings},
    values::{
        go,
        text::{listed, quoted},
    },
};

const BESIDE_TYPE: [&str; 4] = ["metricType", "authenticationRef", "useCachedMetrics", "name"];
const IN_SPEC: [&str; 6] = [
    "minReplicaCount",
    "maxReplicaCount",
    "idleReplicaCount",
    "pollingInterval",
    "cooldownPeriod",
    "initialCooldownPeriod",
];

pub struct Metadata<'a> {
    pub scaler: &'static Scaler,
    pub field: Field<'a>,
    pub has_authentication: bool,
    /// Completes "..., so ...".
    pub failure: &'static str,
    entries: SmallVec<[Entry<'a>; 8]>,
}

/// A known key that is not blank.
pub struct Entry<'a> {
    id: KeyId,
    source: Source,
    pub field: Field<'a>,
    /// `None` if it is faulty or a placeholder.
    pub text: Option<&'a str>,
}

/// Reports the values that are no strings. Unlike `Reader::string_map`, it shows none that may be a credential.
pub fn check_types(metadata: Field, scaler: Option<&Scaler>, reader: &mut Reader) {
    if matches!(metadata.value(), Value::Text(_) | Value::Number(_)) {
        let message = "expected a map but found a single value, so the object cannot be decoded";
        return reader.add(Finding::new(&WRONG_TYPE, metadata, message, "write a map").about("metadata"));
    }
    for (name, field) in reader.map(metadata).entries().filter(|(_, field)| !matches!(field.value(), Value::Text(_))) {
        let key = scaler.and_then(|scaler| Some(scaler.key(scaler.find(name)?)));
        match field.value() {
            Value::Number(_) if key.is_none_or(|key| key.is_secret) => {
                let message = "expected a string but found a number, so the object cannot be decoded";
                reader.add(Finding::new(&WRONG_TYPE, field, message, "put it in quotes").about(name));
            }
            // YAML takes `yes` for true, and KEDA does not.
            Value::Bool(value)
                if key.is_some_and(|key| key.form == Form::Boolean && !key.form.admits(field.literal())) =>
            {
                let message = "expected a string but found a boolean, so the object cannot be decoded";
                reader.add(Finding::new(&WRONG_TYPE, field, message, "").meaning_value(Some(value.to_string())));
            }
            _ => _ = reader.text(field),
        }
    }
}

impl<'a> Metadata<'a> {
    pub fn read(
        scaler: &'static Scaler,
        field: Field<'a>,
        authentication: Field,
        failure: &'static str,
        findings: &mut Findings,
    ) -> Self {
        let has_authentication = !authentication.is_absent();
        let mut metadata = Self { scaler, field, has_authentication, failure, entries: SmallVec::new() };
        for (name, field) in field.entries() {
            match scaler.spellings.get(name) {
                Some(&(id, source)) => metadata.add(id, source, field, findings),
                None if scaler.open_prefix.is_some_and(|prefix| name.starts_with(prefix)) => {}
                None => findings.add(unknown_key(scaler, field, findings)),
            }
        }
        metadata
    }

    fn add(&mut self, id: KeyId, source: Source, field: Field<'a>, findings: &mut Findings) {
        let given = setting(field);
        if given.is_absent() {
            return;
        }
        let mut text = given.known();
        if source == Source::Environment && self.scaler.key(id).had_variable {
            let message = format!("KEDA 2.20 no longer reads {}, so on that version it has no effect", field.key());
            let help = format!("write the value itself under {}", self.scaler.key(id).name);
            findings.add(Finding::new(&UNKNOWN_FIELD, field, message, help).about(field.key()));
            text = None;
        }
        if let (Some(written), Source::Metadata) = (text, source)
            && let Some(fault) = self.fault(self.scaler.key(id), field, written, findings)
        {
            findings.add(fault);
            text = None;
        }
        self.entries.push(Entry { id, source, field, text });
    }

    fn fault(&self, key: &Key, field: Field, text: &str, findings: &Findings) -> Option<Finding> {
        let failure = self.failure;
        if key.is_removed {
            let help = match key.comes_from(Source::Metadata) {
                true => "remove it; `scalegate triggers TYPE` lists today's settings".into(),
                false => format!("supply it through {}", listed(&key.places(), "or")),
            };
            let message =
                format!("KEDA 2.20 no longer accepts {} in the metadata, so on that version {failure}", key.name);
            return Some(Finding::new(&REMOVED_SETTING, field, message, help).about(key.name));
        }
        let is_word = |item: &str| key.words.contains(&item.trim());
        let has_form = key.form.admits(text);
        if has_form && (key.words.is_empty() || text.split(',').all(is_word)) {
            return None;
        }
        // An address or a connection string may have been pasted under any key.
        let is_quotable = !key.is_secret && key.form.is_quotable() && !may_be_credential(text);
        let shown = if is_quotable { quoted(text).to_string() } else { "the value".into() };
        let finding = if has_form {
            let message = format!("{shown} is not a known value, so {failure}");
            Finding::new(&UNKNOWN_VALUE, field, message, format!("use {}", listed(&key.words, "or")))
                .meaning_value(findings.suggest(text, key.words.iter().copied()))
        } else {
            let (expected, respelt) = (key.form.describe(), key.form.respelt(text));
            let syntax = if respelt.is_some() { " in JSON syntax" } else { "" };
            let doubt = (key.was_lenient && respelt.is_some()).then_some(OTHER_KEDA);
            let bare = || Some(text.trim_end_matches('%').trim_end_matches(".0").to_owned());
            let meant = respelt.or_else(bare).filter(|meant| is_quotable && key.form.admits(meant));
            let message = format!("{shown} is not {expected}{syntax}, so {failure}");
            Finding::new(key.form.rule(), field, message, format!("write {expected}"))
                .meaning_value(meant)
                .with_doubt(doubt)
        };
        let finding = if is_quotable { finding } else { finding.about(key.name) };
        Some(finding.with_doubt(key.strict_on.doubt()).with_doubt(self.override_doubt(key)))
    }

    /// KEDA may look elsewhere before the metadata, and then never read what stands there.
    pub fn override_doubt(&self, key: &Key) -> Option<Doubt> {
        let mut earlier = key.sources.iter().take_while(|source| **source != Source::Metadata);
        let may_supply = |source: &Source| match source {
            Source::Authentication => self.has_authentication,
            _ => self.entries.iter().any(|entry| entry.source == *source && self.scaler.key(entry.id).name == key.name),
        };
        earlier.any(may_supply).then_some(Doubt::Unseen("whether credentials or a variable replace it"))
    }

    pub fn entry(&self, id: KeyId, source: Source) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.id == id && entry.source == source)
    }

    /// Keeps a value that has been reported from every further rule.
    pub fn discard(&mut self, id: KeyId) {
        self.entries.iter_mut().filter(|entry| entry.id == id).for_each(|entry| entry.text = None);
    }

    pub fn may_come_from_outside(&self, id: KeyId) -> bool {
        let key = self.scaler.key(id);
        (self.has_authentication && key.comes_from(Source::Authentication))
            || self.entry(id, Source::Environment).is_some()
    }

    /// What the user gave, without the default.
    pub fn given(&self, id: KeyId) -> Given<&'a str> {
        match self.entry(id, Source::Metadata) {
            Some(entry) => entry.text.map_or(Given::Unknown, Given::Known),
            None if self.may_come_from_outside(id) => Given::Unknown,
            None => Given::Absent,
        }
    }

    pub fn value(&self, id: KeyId) -> Given<&'a str> {
        match (self.given(id), self.scaler.key(id).default) {
            (Given::Absent, Some(default)) => Given::Known(default),
            (given, _) => given,
        }
    }

    pub fn number(&self, id: KeyId) -> Option<f64> {
        self.value(id).known().and_then(json_number)
    }

    /// Where the key stands, or would stand.
    pub fn place(&self, id: KeyId) -> Field<'a> {
        let written = self.entries.iter().find(|entry| entry.id == id);
        written.map_or_else(|| self.field.get(self.scaler.key(id).name), |entry| entry.field)
    }

    /// Those that stand here, themselves or as the name of a variable.
    pub fn keys(&self) -> KeySet {
        self.entries.iter().map(|entry| entry.id).fold(KeySet::default(), KeySet::with)
    }

    /// `None` if that cannot be told from the object.
    pub fn all_hold(&self, tests: &[Test]) -> Option<bool> {
        let mut verdict = Some(true);
        for test in tests {
            match self.holds(test) {
                Some(false) => return Some(false),
                Some(true) => {}
                None => verdict = None,
            }
        }
        verdict
    }

    pub fn is_set(&self, id: KeyId) -> Option<bool> {
        let form = self.scaler.key(id).form;
        match self.given(id) {
            Given::Known(text) => Some(!form.is_zero(text)),
            Given::Absent => Some(false),
            // Whoever names a variable means it to hold something.
            Given::Unknown => (form == Form::Text && self.entry(id, Source::Environment).is_some()).then_some(true),
        }
    }

    fn holds(&self, test: &Test) -> Option<bool> {
        let answer = match (&test.question, self.value(test.key)) {
            (Question::IsSet, _) => self.is_set(test.key)?,
            (_, Given::Unknown) => return None,
            (_, Given::Absent) => false,
            (Question::IsOneOf(words), Given::Known(text)) if self.scaler.key(test.key).form == Form::Boolean => {
                words.iter().any(|word| go::parse_bool(word) == go::parse_bool(text))
            }
            (Question::IsOneOf(words), Given::Known(text)) => text.split(',').any(|item| words.contains(&item.trim())),
            (Question::Contains(part), Given::Known(text)) => text.contains(part),
        };
        Some(answer != test.is_negated)
    }
}

/// Such as `user:password` or `Bearer TOKEN`, and unlike `12:30` or `5 m`.
fn may_be_credential(text: &str) -> bool {
    let starts_with_word = text.starts_with(char::is_alphabetic);
    text.contains(['@', '=', '/']) || (starts_with_word && text.split(',').any(|item| item.trim().contains([':', ' '])))
}

fn unknown_key(scaler: &Scaler, field: Field, findings: &Findings) -> Finding {
    let name = field.key();
    if !name.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '.' | '_' | '-')) {
        return stray_key(field);
    }
    let message = format!("this trigger type does not read {} from its metadata, so it has no effect", quoted(name));
    let finding = |help: String| Finding::new(&UNKNOWN_FIELD, field, message, help).about(name);
    if let Some(id) = scaler.find(name.strip_suffix(FROM_ENV).unwrap_or(name)) {
        let key = scaler.key(id);
        return finding(format!("supply {} through {}", key.name, listed(&key.places(), "or")));
    }
    if BESIDE_TYPE.contains(&name) {
        return finding("move it out of metadata, beside the trigger's type".into());
    }
    if IN_SPEC.contains(&name) {
        return finding("move it up into spec".into());
    }
    // The map's order changes from run to run, and the first of two equally near keys wins.
    let is_current = |(id, source): (KeyId, Source)| !(source == Source::Environment && scaler.key(id).had_variable);
    let current = scaler.spellings.iter().filter(|(_, meaning)| is_current(**meaning));
    let mut spellings: Vec<&str> = current.map(|(spelling, _)| spelling.as_str()).collect();
    spellings.sort_unstable();
    match findings.suggest(name, spellings) {
        // Between braces, the part of a value after a comma reads as a key without a value.
        None if field.is_absent() => unnamed_key(
            field,
            "a key here has no value and is not a setting of this trigger type, so it has no effect",
            "remove it; if it is the end of a value that has a comma, quote that value",
        ),
        meant => finding("remove it; `scalegate triggers TYPE` lists the settings".into()).meaning_key(meant),
    }
}
