//! What a typed read gives.

/// A value that may be absent or unknown. In JSON, both are null.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Given<T> {
    #[default]
    Absent,
    Known(T),
    /// A placeholder, or a fault that is already reported. No default applies and no further rule fires.
    Unknown,
}

impl<T> Given<T> {
    pub fn known(self) -> Option<T> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    pub fn or(self, default: T) -> Option<T> {
        if self.is_absent() { Some(default) } else { self.known() }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Given<U> {
        self.then(|value| Some(convert(value)))
    }

    /// Goes on with a known value. `None` makes it unknown.
    pub fn then<U>(self, next: impl FnOnce(T) -> Option<U>) -> Given<U> {
        match self {
            Self::Absent => Given::Absent,
            Self::Known(value) => next(value).map_or(Given::Unknown, Given::Known),
            Self::Unknown => Given::Unknown,
        }
    }
}

impl Given<&str> {
    /// Go cannot tell an empty string from an absent one.
    pub fn non_empty(self) -> Self {
        if self == Self::Known("") { Self::Absent } else { self }
    }
}
