//! Parses `scalers.txt`, when the first trigger is read.

use std::sync::{LazyLock, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashMap;

use super::{
    form::{Form, json_number},
    scaler::{
        Bound, Condition, FROM_ENV, Guarded, Key, KeyId, KeySet, Question, Scaler, Source, Target, Test, Versions,
    },
};

type Word = &'static str;

/// The lines under each name in brackets.
static SECTIONS: LazyLock<HashMap<Word, Section>> = LazyLock::new(|| {
    let sections = include_str!("scalers.txt").split("\n[").skip(1).filter_map(|section| section.split_once("]\n"));
    let named = |(names, lines): (Word, Word)| {
        names.split(' ').map(move |name| (name, Section { lines, scaler: OnceLock::new() }))
    };
    sections.flat_map(named).collect()
});

struct Section {
    lines: &'static str,
    scaler: OnceLock<Scaler>,
}

pub fn find(trigger_type: &str) -> Option<&'static Scaler> {
    if is_group(trigger_type) {
        return None;
    }
    let section = SECTIONS.get(trigger_type)?;
    Some(section.scaler.get_or_init(|| parse(section.lines).expect("a test parses every section")))
}

/// Sorted.
pub fn trigger_types() -> Vec<&'static str> {
    let mut types: Vec<Word> = SECTIONS.keys().copied().filter(|name| !is_group(name)).collect();
    types.sort_unstable();
    types
}

fn is_group(name: &str) -> bool {
    name.starts_with('+')
}

fn parse(lines: &'static str) -> Result<Scaler> {
    let mut scaler = Scaler::default();
    add_lines(&mut scaler, lines)?;
    ensure!(scaler.keys.len() <= KeySet::CAPACITY, "it has too many keys");
    scaler.prerequisites = scaler.conditions.iter().map(|condition| prerequisites(&scaler, condition)).collect();
    for (id, key) in scaler.keys.iter().enumerate().map(|(index, key)| (KeyId(index), key)) {
        scaler.required.extend(key.required.map(|_| id));
        for name in key.names() {
            if key.comes_from(Source::Metadata) || key.is_removed {
                scaler.spellings.insert(name.into(), (id, Source::Metadata));
            }
            if key.comes_from(Source::Environment) || key.had_variable {
                scaler.spellings.insert(format!("{name}{FROM_ENV}"), (id, Source::Environment));
            }
        }
    }
    Ok(scaler)
}

fn prerequisites(scaler: &Scaler, condition: &Guarded<Condition>) -> KeySet {
    let tests = condition.tests.iter().filter(|test| !test.is_negated && scaler.key(test.key).default.is_none());
    tests.map(|test| test.key).fold(KeySet::default(), KeySet::with)
}

fn add_lines(scaler: &mut Scaler, lines: &'static str) -> Result<()> {
    let mut facts = lines.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    facts.try_for_each(|line| add_line(scaler, line).context(line))
}

fn add_line(scaler: &mut Scaler, line: &'static str) -> Result<()> {
    let (versions, line) = line.strip_prefix("lately ").map_or((Versions::All, line), |rest| (Versions::Newest, rest));
    let (statement, tests) = line.split_once(" if ").unwrap_or((line, ""));
    let tests = tests.split_whitespace().map(|test| parse_test(scaler, test)).collect::<Result<Vec<_>>>()?;
    let guarded = |fact| Guarded { fact, tests: tests.clone(), versions };
    match *statement.split_whitespace().collect::<Vec<_>>() {
        ["include", group] => add_lines(scaler, SECTIONS.get(&*format!("+{group}")).context("no such group")?.lines)?,
        ["key", names, ref traits @ ..] => {
            let key = parse_key(names, traits)?;
            match scaler.find(key.name) {
                Some(KeyId(earlier)) => scaler.keys[earlier] = key,
                None => scaler.keys.push(key),
            }
        }
        ["open", pattern] => scaler.open_prefix = Some(pattern.strip_suffix('*').context("no star")?),
        ["averages"] => scaler.ignores_metric_type = true,
        ["target", word] => {
            let fact = if json_number(word).is_some() { Target::Fixed(word) } else { Target::Key(id(scaler, word)?) };
            scaler.targets.push(Guarded { fact, tests, versions });
        }
        ["activation", name] => scaler.activations.push(Guarded { fact: id(scaler, name)?, tests, versions }),
        ["needs", ref needs @ ..] => {
            for need in needs {
                let choices = need.split('|').map(|name| id(scaler, name)).collect::<Result<_>>()?;
                scaler.conditions.push(guarded(Condition::NeedsOneOf(choices)));
            }
        }
        ["together", first, second] => {
            for (given, needed) in [(first, second), (second, first)] {
                let mut condition = guarded(Condition::NeedsOneOf(vec![id(scaler, needed)?]));
                condition.tests.push(parse_test(scaler, given)?);
                scaler.conditions.push(condition);
            }
        }
        ["refuses", name] => scaler.conditions.push(guarded(Condition::Refuses(id(scaler, name)?))),
        ["multiple", key, of] => {
            scaler.conditions.push(guarded(Condition::Multiple { key: id(scaler, key)?, of: id(scaler, of)? }));
        }
        [bound, name, limit] => {
            let bound = match bound {
                "above" => Bound::Above,
                "least" => Bound::AtLeast,
                "most" => Bound::AtMost,
                _ => bail!("unknown statement"),
            };
            scaler.conditions.push(guarded(Condition::Bound(id(scaler, name)?, bound, limit.parse()?)));
        }
        _ => bail!("unknown statement"),
    }
    Ok(())
}

fn id(scaler: &Scaler, name: &str) -> Result<KeyId> {
    scaler.find(name).with_context(|| format!("no key {name} stands above"))
}

fn parse_key(names: Word, traits: &[Word]) -> Result<Key> {
    let mut names = names.split(',');
    let name = names.next().context("no name")?;
    let mut key = Key { name, aliases: names.collect(), sources: vec![Source::Metadata], ..Key::default() };
    for &word in traits {
        match word.split_once('=').unwrap_or((word, "")) {
            ("from", sources) => key.sources = sources.split(',').map(parse_source).collect::<Result<_>>()?,
            ("default", value) => key.default = Some(value),
            ("words", words) => key.words = words.split(',').collect(),
            ("required", "") => key.required = Some(Versions::All),
            ("required-lately", "") => key.required = Some(Versions::Newest),
            ("removed", "") => key.is_removed = true,
            ("secret", "") => key.is_secret = true,
            ("varies", "") => key.strict_on = Versions::Newest,
            ("lenient", "") => key.was_lenient = true,
            ("had-env", "") => key.had_variable = true,
            ("beyond-identity", "") => key.is_beyond_identity = true,
            _ => key.form = Form::named(word).with_context(|| format!("unknown word {word}"))?,
        }
    }
    ensure!(key.default.is_none_or(|default| key.form.admits(default)), "the default has another form");
    Ok(key)
}

fn parse_source(word: &str) -> Result<Source> {
    Ok(match word {
        "metadata" => Source::Metadata,
        "auth" => Source::Authentication,
        "env" => Source::Environment,
        _ => bail!("unknown source {word}"),
    })
}

fn parse_test(scaler: &Scaler, test: Word) -> Result<Test> {
    let (subject, question) = match (test.split_once('='), test.split_once('~')) {
        (Some((subject, words)), _) => (subject, Question::IsOneOf(words.split('|').collect())),
        (None, Some((subject, part))) => (subject, Question::Contains(part)),
        (None, None) => (test, Question::IsSet),
    };
    Ok(Test { key: id(scaler, subject.trim_matches('!'))?, question, is_negated: subject.contains('!') })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_section_of_the_table_parses() {
        for (name, section) in SECTIONS.iter() {
            if let Err(error) = parse(section.lines) {
                panic!("[{name}] {error:#}");
            }
        }
        assert_eq!(trigger_types().len(), 79);
    }

    #[test]
    fn a_slip_in_the_table_is_refused() {
        for lines in ["key a integr", "key a from=vault", "key a integer default=x", "needs a", "key a\nabov a 0"] {
            assert!(parse(lines).is_err(), "{lines}");
        }
    }
}
