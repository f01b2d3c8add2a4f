//! One entry of `spec.policy`: its defaults and its rules.

use indoc::indoc;
use smallvec::SmallVec;

use super::{
    bound::PolicyBound,
    defaulted::{Defaulted, is_unset},
    factor_object::FactorObject,
    path::{self, PolicyPath},
};
use crate::{
    document::Field,
    families::{
        bounds::min_above_max,
        defaults::{MIN_MEMORY_MAX, MODES, PolicyType},
        family::{Extent, Inputs},
        patch::Patch,
        reader::{Given, Reader, record, unknown_value},
    },
    model::{
        claims::{Claims, Provenance, UpdateMode, Write},
        finding::{Doubt, Finding, Findings, Fix},
        rule::{Reach, Rule, Severity},
    },
    values::names,
};

pub static MEMORY_MAX_TOO_SMALL: Rule = Rule {
    id: "memory-max-too-small",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A memory policy's maximum is under 1Mi.",
    why: "The controller would cut the workload's memory to that, and no pod could start. The usual cause is a \
        missing `type: memory`. The default type is `other`, whose bounds of 1 and 2 then mean bytes.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - {field: spec.template.spec.containers.0.resources.requests.memory, type: other}
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - {field: spec.template.spec.containers.0.resources.requests.memory, type: memory}
    "},
};

pub static POLICY_TYPE_MISMATCH: Rule = Rule {
    id: "policy-type-mismatch",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A policy's `type` does not fit its `field`, such as `other` for `spec.replicas`.",
    why: "The type chooses the default bounds and how a new value is rounded.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - {field: spec.replicas, type: other}
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - {field: spec.replicas, type: replicas}
    "},
};

/// A policy with its defaults worked out.
pub struct Policy<'a> {
    pub item: Field<'a>,
    pub field: Field<'a>,
    pub path: Option<PolicyPath<'a>>,
    pub name: Field<'a>,
    /// The name that the patch gives a policy without one.
    pub default_name: Option<String>,
    type_name: Defaulted<'a>,
    pub policy_type: Option<PolicyType>,
    pub factor_object: Option<FactorObject<'a>>,
    update: Field<'a>,
    pub upscale_window: Defaulted<'a>,
    pub downscale_window: Defaulted<'a>,
    pub mode: Defaulted<'a>,
    pub min: PolicyBound<'a>,
    pub max: PolicyBound<'a>,
}

impl<'a> Policy<'a> {
    pub fn read(item: Field<'a>, inputs: &Inputs<'a>, namespace: Option<&str>, reader: &mut Reader) -> Self {
        let defaults = inputs.defaults;
        record!(reader, item => {
            field: "field",
            name: "name",
            factor_object: "scaleFactorObject",
            type_field: "type",
            update: "update",
        });
        record!(reader, update => {
            downscale_window: "downscaleWindow",
            max: "maxAllowed",
            min: "minAllowed",
            mode: "mode",
            upscale_window: "upscaleWindow",
        });
        let path_text = reader.required_text(field, "the policy has nothing to change");
        reader.text(name);
        if let Given::Known(text) = reader.text(mode).non_empty() {
            reader.one_of(mode, text, &MODES);
        }
        let type_text = reader.text(type_field).non_empty().or(PolicyType::Other.as_str());
        let policy_type = PolicyType::ALL.into_iter().find(|known| Some(known.as_str()) == type_text);
        let bounds = policy_type.map(|policy_type| defaults.bounds(policy_type));
        let min = PolicyBound::read(min, policy_type, bounds.map(|bounds| &bounds.min), reader);
        let max = PolicyBound::read(max, policy_type, bounds.map(|bounds| &bounds.max), reader);
        if let (Some(text), None) = (type_text, policy_type) {
            let mut finding =
                unknown_value(type_field, text, &PolicyType::ALL.map(PolicyType::as_str), &reader.findings);
            // The controller uses the type only to choose default bounds.
            if min.is_given() && max.is_given() {
                finding.message =
                    "the controller does not know this type, so the policy works only while both bounds are set".into();
                finding.doubt = Some(Doubt::Tolerated);
            }
            reader.add(finding);
        }
        let (path, factor_object) = match inputs.extent {
            Extent::Whole => (
                path_text.and_then(|text| PolicyPath::read(field, text, &mut reader.findings)),
                FactorObject::read(factor_object, namespace, reader),
            ),
            Extent::Defaults => (None, None),
        };
        Self {
            item,
            field,
            path,
            name,
            default_name: if is_unset(name) { path_text.map(names::md5_hex) } else { None },
            type_name: Defaulted::new(type_field, PolicyType::Other.as_str()),
            policy_type,
            update,
            upscale_window: Defaulted::read_duration(upscale_window, &defaults.upscale_window, reader),
            downscale_window: Defaulted::read_duration(downscale_window, &defaults.downscale_window, reader),
            mode: Defaulted::new(mode, &defaults.mode),
            min,
            max,
            factor_object,
        }
    }

    /// The name under which the controller will keep its state.
    pub fn effective_name(&self) -> Option<&str> {
        self.default_name.as_deref().or(self.name.text().filter(|name| !name.is_empty()))
    }

    pub fn add_defaults(&self, patch: &mut Patch) {
        // Nothing can be added to a null, and a patch that does not apply fails the write.
        if self.item.is_absent() {
            return;
        }
        if let Some(name) = &self.default_name {
            patch.add(self.name, name.as_str());
        }
        if let Some(fill) = self.type_name.fill {
            patch.add(self.type_name.field, fill);
        }
        let settings = [self.upscale_window, self.downscale_window, self.mode];
        let fill =
            |setting: Defaulted, patch: &Patch| Some(patch.default_for(self.item, setting.field.key(), setting.fill?));
        if self.update.is_absent() {
            let all = settings.iter().chain([&self.min.stored, &self.max.stored]);
            let defaults: SmallVec<[_; 5]> =
                all.filter_map(|setting| Some((setting.field.key(), setting.fill?))).collect();
            return patch.add_default_map(self.item, self.update, &defaults);
        }
        for setting in settings {
            if let Some(fill) = fill(setting, patch) {
                patch.add(setting.field, fill);
            }
        }
        for bound in [&self.min, &self.max] {
            if let Some(fill) = fill(bound.stored, patch) {
                let finding = bound.zero_finding(fill.as_str().unwrap_or_default());
                patch.add_curing(bound.stored.field, fill, finding);
            }
        }
    }

    pub fn add_claims(&self, claims: &mut Claims) {
        let Some(path) = &self.path else { return };
        let field = self.field.path();
        if let PolicyPath::Resource { container, .. } = path {
            claims.containers.push((container.clone(), field.clone()));
        }
        claims.factors.extend(self.factor_object.and_then(|object| Some((object.reference()?, object.name.path()))));
        claims.writes.push(Write {
            slot: path.slot(self.field.literal()),
            mode: UpdateMode::Multiplies,
            field,
            min: self.min.effective().bound(),
            max: self.max.effective().bound(),
        });
    }

    pub fn check(&self, findings: &mut Findings) {
        let (min, max) = (self.min.effective(), self.max.effective());
        let at = if min.is_written() { min.field } else { max.field };
        findings.extend(match self.policy_type {
            Some(PolicyType::Replicas) => min_above_max(min.whole(), max.whole(), at),
            _ => min_above_max(min, max, at),
        });

        let suggested = self.field.text().and_then(path::suggested_type);
        let is_memory = [suggested, self.policy_type].contains(&Some(PolicyType::Memory));
        if let Some(value) = max.value.filter(|value| is_memory && *value < MIN_MEMORY_MAX) {
            let help = match self.policy_type {
                Some(PolicyType::Memory) => "give maxAllowed a unit such as Mi or Gi",
                _ => "set type to memory, and write any bounds in Mi or Gi",
            };
            let source = match (max.provenance, self.policy_type) {
                (Provenance::Default, Some(policy_type)) => format!(", the default for type {policy_type}"),
                (Provenance::EqualsDefault, Some(policy_type)) => {
                    format!(", equal to the default for type {policy_type}")
                }
                _ => String::new(),
            };
            let message =
                format!("the maximum is {value} bytes{source}, so the workload's memory would be cut to that");
            findings.add(Finding::new(&MEMORY_MAX_TOO_SMALL, max.field, message, help).about(value));
        } else if let (Some(suggested), Some(policy_type)) = (suggested, self.policy_type)
            && suggested != policy_type
        {
            let message =
                format!("the field holds {suggested}, but gets the default bounds and rounding of type {policy_type}");
            let finding =
                Finding::new(&POLICY_TYPE_MISMATCH, self.type_name.field, message, format!("set type to {suggested}"));
            findings.add(finding.about(policy_type).with_fix(Fix::Value(suggested.as_str().into())));
        }
    }
}
