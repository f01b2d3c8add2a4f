//! A resource that a policy's `field` resolves to is the one that the text ends with.

#![no_main]

use scalegate::families::simple::PolicyPath;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(PolicyPath::Resource { resource, .. }) = PolicyPath::parse(text) {
        assert!(!resource.is_empty() && text.ends_with(&format!(".{resource}")));
    }
});
