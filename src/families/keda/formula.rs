//! The rules for a scaling formula.

use indoc::indoc;

use super::{formula_syntax, setting::NO_HPA, trigger::Trigger};
use crate::{
    document::Field,
    model::{
        finding::{Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
    values::text::{did_you_mean, quoted},
};

pub static MALFORMED_FORMULA: Rule = Rule {
    id: "malformed-formula",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A ScaledObject's `scalingModifiers.formula` has a syntax error.",
    why: "KEDA compiles the formula as expr-lang, and makes no HPA if that fails.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          advanced:
            scalingModifiers: {formula: 'max(load, 2', target: "10"}
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum(jobs)'
              threshold: "5"
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          advanced:
            scalingModifiers: {formula: 'max(load, 2)', target: "10"}
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum(jobs)'
              threshold: "5"
    "#},
};

pub static UNKNOWN_FORMULA_NAME: Rule = Rule {
    id: "unknown-formula-name",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A scaling formula uses a name that is not a trigger or a built-in function.",
    why: "KEDA cannot compile the formula, and makes no HPA. A formula can use each trigger that has a `name`, except \
        cpu and memory triggers.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          advanced:
            scalingModifiers: {formula: 'lode * 2', target: "10"}
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum(jobs)'
              threshold: "5"
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          advanced:
            scalingModifiers: {formula: 'load * 2', target: "10"}
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum(jobs)'
              threshold: "5"
    "#},
};

pub static DASHED_FORMULA_VARIABLE: Rule = Rule {
    id: "dashed-formula-variable",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A scaling formula contains a trigger name that has a dash.",
    why: "`queue-lag` is read as `queue` minus `lag`. KEDA knows neither name, and refuses the formula.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          advanced:
            scalingModifiers: {formula: queue-lag * 2, target: "10"}
          triggers:
          - {type: kafka, metricType: AverageValue, name: queue-lag}
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          advanced:
            scalingModifiers: {formula: queue_lag * 2, target: "10"}
          triggers:
          - {type: kafka, metricType: AverageValue, name: queue_lag}
    "#},
};

pub fn fault(field: Field, formula: &str, triggers: &[Trigger], findings: &Findings) -> Option<Finding> {
    // A template has yet to fill in a part.
    if ["${", "$(", "{{"].iter().any(|opener| formula.contains(opener)) {
        return None;
    }
    match formula_syntax::free_names(formula) {
        Ok(names) => unknown_name(field, formula, &names, triggers, findings),
        Err(cause) => {
            let message = format!("the formula has a syntax error, so {NO_HPA}: {cause}");
            Some(Finding::new(&MALFORMED_FORMULA, field, message, "write it like max(queue, requests / 10)"))
        }
    }
}

fn unknown_name(
    field: Field,
    formula: &str,
    names: &[&str],
    triggers: &[Trigger],
    findings: &Findings,
) -> Option<Finding> {
    if triggers.is_empty() || triggers.iter().any(|trigger| trigger.name.is_written() && trigger.name.text().is_none())
    {
        return None;
    }
    let variables = || {
        let external = triggers.iter().filter(|trigger| !matches!(trigger.trigger_type, Some("cpu" | "memory")));
        external.filter_map(|trigger| trigger.name.text())
    };
    let defined: foldhash::HashSet<&str> = variables().collect();
    let unknown = *names.iter().find(|name| !defined.contains(*name) && !formula_syntax::is_predefined(name))?;
    let mut words = formula.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-' | '"' | '\''));
    if let Some(name) = words.find(|word| word.contains('-') && defined.contains(word)) {
        let message = format!("the formula reads the trigger name {} as a subtraction", quoted(name));
        return Some(Finding::new(&DASHED_FORMULA_VARIABLE, field, message, "rename the trigger with underscores"));
    }
    let help = if triggers.iter().any(|trigger| trigger.name.text() == Some(unknown)) {
        "a formula cannot read a cpu or memory trigger".to_owned()
    } else {
        let meant = findings.suggest(unknown, variables().chain(formula_syntax::BUILT_INS.split(' ')));
        let listed: Vec<String> = variables().take(5).map(|name| quoted(name).to_string()).collect();
        match meant {
            Some(meant) => did_you_mean(meant),
            None if listed.is_empty() => "give a trigger this name".to_owned(),
            None => format!("use a trigger's name, such as {}", listed.join(" or ")),
        }
    };
    let message = format!("{} is not a trigger or function that the formula can use, so {NO_HPA}", quoted(unknown));
    Some(Finding::new(&UNKNOWN_FORMULA_NAME, field, message, help))
}
