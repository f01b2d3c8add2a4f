//! A SimpleAutoScaler as a whole.

use foldhash::{HashMap, HashMapExt};
use indoc::indoc;

use super::{defaulted::is_unset, path::PolicyPath, policy::Policy};
use crate::{
    document::{Field, Value},
    families::{
        common_rules::DUPLICATE_ENTRY,
        family::Inputs,
        names::{check_api_version, check_name},
        reader::{Reader, record},
        target::TargetRef,
    },
    model::{
        claims::{Choice, Claims, OwnWrites, Target},
        finding::{Finding, Findings},
        object::Object,
        rule::{Reach, Rule, Severity},
    },
    values::{Labels, Selector, text::quoted},
};

pub static AMBIGUOUS_TARGET: Rule = Rule {
    id: "ambiguous-target",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A SimpleAutoScaler's `targetRef` has both a name and a selector, or neither.",
    why: "With both, the selector is ignored. With neither, every object of the kind in the namespace is changed.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          targetRef: {name: web, selector: {tier: web}}
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          targetRef: {name: web}
    "},
};

pub struct SimpleAutoScaler<'a> {
    pub object: Object<'a>,
    pub target: TargetRef<'a>,
    /// For a target without a name.
    selector: Option<Selector>,
    pub policies: Vec<Policy<'a>>,
}

impl<'a> SimpleAutoScaler<'a> {
    pub fn read(object: &Object<'a>, inputs: &Inputs<'a>, reader: &mut Reader) -> Self {
        record!(reader, object.spec() => { target: "targetRef", list: "policy" });
        let (mut target, selector) = read_target(target, reader);
        let (namespace, mut policies) = (object.known_namespace(), Vec::with_capacity(list.items().count()));
        for item in reader.required_list(list, "nothing is ever scaled") {
            policies.push(Policy::read(item, inputs, namespace, reader));
        }
        if policies.iter().any(|policy| policy.path == Some(PolicyPath::Replicas)) {
            target = target.scalable(&mut reader.findings);
        } else {
            target.check_spelling(&mut reader.findings);
        }
        Self { object: *object, target, selector, policies }
    }

    pub fn check_policies(&self, findings: &mut Findings) {
        // The first policy with each field, and with each name.
        let (mut fields, mut names) =
            (HashMap::with_capacity(self.policies.len()), HashMap::with_capacity(self.policies.len()));
        for (index, policy) in self.policies.iter().enumerate() {
            policy.check(findings);
            let path = policy.field.text().filter(|path| !path.is_empty());
            let same_field = path.map(|path| *fields.entry(path).or_insert(index)).filter(|first| *first != index);
            if let Some(first) = same_field {
                let message = format!(
                    "policy {first} already changes {}, so the two undo each other",
                    quoted(policy.field.literal())
                );
                findings.add(Finding::new(&DUPLICATE_ENTRY, policy.field, message, "keep one policy for each field"));
            }
            let Some(name) = policy.effective_name() else { continue };
            let first = *names.entry(name).or_insert(index);
            // Two nameless policies on one field get one name, which is the same fault.
            if first != index && Some(first) != same_field {
                let message =
                    format!("policy {first} is also named {}, so the controller mixes up their state", quoted(name));
                findings.add(
                    Finding::new(&DUPLICATE_ENTRY, policy.name, message, "give each policy its own name").about(name),
                );
            }
        }
    }

    pub fn claimed_target(&self) -> Option<Target> {
        let Some(selector) = &self.selector else { return self.target.claim() };
        Some(Target {
            kind: self.target.group_kind()?.into(),
            choice: Choice::Labelled(selector.clone()),
            field: self.target.field.path(),
        })
    }

    pub fn claims(&self) -> Option<Claims> {
        let mut claims = Claims {
            selects_pods: false,
            own_writes: Some(OwnWrites::Patches { service_account: "simplescaler" }),
            ..Claims::new(self.claimed_target()?)
        };
        self.policies.iter().for_each(|policy| policy.add_claims(&mut claims));
        Some(claims)
    }
}

fn read_target<'a>(field: Field<'a>, reader: &mut Reader) -> (TargetRef<'a>, Option<Selector>) {
    let effect = "the controller cannot find the target and stops";
    if !reader.require(field, effect) {
        return (TargetRef::unknown(field), None);
    }
    record!(reader, field => { api_version: "apiVersion", kind: "kind", name: "name", selector: "selector" });
    let has_selector = reader.string_map(selector).entries().next().is_some();
    let is_selector_readable = matches!(selector.value(), Value::Absent | Value::Map);
    if !is_unset(name) && has_selector {
        let message = "the target also has a name, so the selector is ignored";
        reader.add(Finding::new(&AMBIGUOUS_TARGET, selector, message, "keep one of name and selector"));
    } else if is_unset(name) && is_selector_readable && !has_selector {
        let message = "there is no name and no selector, so every object of the kind in the namespace is changed";
        reader.add(Finding::new(&AMBIGUOUS_TARGET, field, message, "set name or selector"));
    }
    let target = TargetRef {
        field,
        api_version: reader
            .required_text(api_version, effect)
            .filter(|text| check_api_version(api_version, text, &mut reader.findings)),
        kind: reader.required_text(kind, effect),
        name: reader.text(name).non_empty().known().filter(|text| check_name(name, text, &mut reader.findings)),
    };
    if !is_unset(name) || !is_selector_readable {
        return (target, None);
    }
    let pairs = selector.entries().map(|(key, value)| Some((key, value.text()?)));
    (target, pairs.collect::<Option<Labels>>().map(Selector::from))
}
