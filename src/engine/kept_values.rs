//! `keepScaledValues`: the patch that puts back what a write would take from an autoscaler.

use json_patch::jsonptr::Pointer;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    families::{HPA, SCALED_OBJECT, SIMPLE_AUTOSCALER},
    model::{claims::Slot, kind::ApiKind, object::Object},
    relations::Reset,
    values::Quantity,
};

/// An entry of `keepScaledValues`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KeptFamily {
    Hpa,
    Keda,
    Simplescale,
}

impl KeptFamily {
    pub fn kind(self) -> &'static ApiKind {
        match self {
            Self::Hpa => &HPA,
            Self::Keda => &SCALED_OBJECT,
            Self::Simplescale => &SIMPLE_AUTOSCALER,
        }
    }
}

/// The JSON patch, if any. It leaves in `resets` those that the patch undoes.
pub fn patch(object: &Object, resets: &mut Vec<Reset>) -> Option<Vec<u8>> {
    resets.first()?;
    let written = object.root.to_json();
    let restored = |resets: &[Reset]| {
        let mut restored = written.clone();
        // Each pointer leads through maps, and through list items that are there.
        resets.iter().for_each(|reset| _ = reset.pointer.assign(&mut restored, reset.stored.clone()));
        restored
    };
    // The API server refuses a request above its limit, and our patch must never be the cause of that.
    let with_all = restored(resets);
    resets.retain(|reset| !matches!(reset.slot, Slot::Resource { .. }) || !is_unfit(&with_all, &reset.pointer));
    resets.first()?;
    serde_json::to_vec(&json_patch::diff(&written, &restored(resets))).ok()
}

/// Whether the request and the limit cannot stand together. `amount` points at one of the two.
fn is_unfit(workload: &Value, amount: &Pointer) -> bool {
    let unfit = || {
        let (side, resource) = amount.split_back()?;
        let (resources, resource) = (side.parent()?.resolve(workload).ok()?, resource.decoded());
        let quantity = |side: &str| {
            let value = resources.get(side)?.get(&*resource)?;
            value.as_str().map_or_else(|| value.to_string(), str::to_owned).parse::<Quantity>().ok()
        };
        // Other resources cannot be overcommitted, and need a limit that equals the request.
        let is_divisible = ["cpu", "memory", "ephemeral-storage"].contains(&&*resource);
        let (request, limit) = (quantity("requests")?, quantity("limits"));
        Some(if is_divisible { request > limit? } else { Some(request) != limit })
    };
    unfit().unwrap_or(false)
}
