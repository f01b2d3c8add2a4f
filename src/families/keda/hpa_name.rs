//! The name of the HPA that KEDA makes.

use crate::{
    document::Field,
    families::{
        names::MALFORMED_NAME,
        reader::{Given, Reader},
    },
    model::{
        finding::{Doubt, Finding, Findings},
        object::Object,
    },
    values::{
        Name,
        names::{self, MAX_LABEL_LENGTH},
        text::quoted,
    },
};

const PREFIX: &str = "keda-hpa-";

pub struct HpaName<'a> {
    /// `None` if it is faulty or unknown.
    pub name: Option<Name>,
    /// The custom name if there is one, else the object's own.
    pub field: Field<'a>,
    pub is_custom: bool,
}

impl<'a> HpaName<'a> {
    pub fn read(object: &Object<'a>, custom: Field<'a>, reader: &mut Reader) -> Self {
        match reader.text(custom).non_empty() {
            Given::Absent => Self {
                name: object.known_name().map(|name| [PREFIX, name].concat().into()),
                field: object.metadata.get("name"),
                is_custom: false,
            },
            given => Self { name: given.known().map(Name::from), field: custom, is_custom: true },
        }
    }

    pub fn check(&self, object: &Object, findings: &mut Findings) {
        if let Some(length) = object.known_name().map(str::len).filter(|length| *length > MAX_LABEL_LENGTH) {
            let message = format!(
                "the name has {length} characters, too many for the label that KEDA puts it in, so no HPA is made"
            );
            let help = format!("shorten it to {MAX_LABEL_LENGTH}");
            return findings.add(Finding::new(&MALFORMED_NAME, object.metadata.get("name"), message, help));
        }
        let Some(name) = &self.name else { return };
        if self.is_custom && !names::is_dns_subdomain(name) {
            let message = format!("KEDA cannot give an HPA the name {}", quoted(name));
            findings.add(Finding::new(
                &MALFORMED_NAME,
                self.field,
                message,
                "use lower-case letters, digits, dashes and dots",
            ));
        } else if name.len() > MAX_LABEL_LENGTH {
            let message = format!("the HPA's name will have {} characters, more than {MAX_LABEL_LENGTH}", name.len());
            let help = "shorten it, or set a short advanced.horizontalPodAutoscalerConfig.name";
            let doubt = Doubt::OptionalWebhook("the webhook of KEDA 2.20");
            findings.add(Finding::new(&MALFORMED_NAME, self.field, message, help).with_doubt(doubt));
        }
    }
}
