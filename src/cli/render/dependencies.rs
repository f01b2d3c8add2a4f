//! The dependencies that a chart lists and its `charts` folder lacks.

use std::{fs, io, os::unix::fs::symlink, path::Path};

use tempfile::TempDir;

use super::chart::{name_of, read_document};
use crate::cli::input::CHART_NAME;

/// The second is the older place.
const LISTS: [&str; 2] = [CHART_NAME, "requirements.yaml"];

/// Sorted names.
pub fn missing_in(folder: &Path) -> Vec<String> {
    let entries: Vec<_> = fs::read_dir(folder.join("charts")).into_iter().flatten().flatten().collect();
    let unpacked: Vec<_> = entries.iter().filter_map(|entry| name_of(&entry.path())).collect();
    let is_present = |name: &str| {
        let is_archive = |file: &str| file.starts_with(name) && file.ends_with(".tgz");
        unpacked.iter().any(|it| it == name) || entries.iter().any(|it| it.file_name().to_str().is_some_and(is_archive))
    };
    let mut missing = Vec::new();
    for document in LISTS.iter().filter_map(|name| read_document(&folder.join(name))) {
        let names = document.root().get("dependencies").items().map(|item| item.get("name").literal());
        missing.extend(names.filter(|name| !is_present(name)).map(str::to_owned));
    }
    missing.sort();
    missing.dedup();
    missing
}

/// A folder of links that stands for the chart without these dependencies. Its own objects seldom need a database's
/// chart. `None` if one of them hands values to the chart, which would then render wrongly.
pub fn chart_without(missing: &[String], folder: &Path) -> io::Result<Option<TempDir>> {
    let copy = TempDir::new()?;
    for entry in fs::read_dir(folder)? {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        let Some(document) = LISTS.iter().find(|list| name == **list).and_then(|_| read_document(&path)) else {
            symlink(path, copy.path().join(name))?;
            continue;
        };
        let mut json = document.root().to_json();
        if let Some(listed) = json.get_mut("dependencies").and_then(|listed| listed.as_array_mut()) {
            let mut dropped = listed.extract_if(.., |it| missing.iter().any(|name| it["name"] == **name));
            if dropped.any(|dependency| !dependency["import-values"].is_null()) {
                return Ok(None);
            }
        }
        fs::write(copy.path().join(name), json.to_string())?;
    }
    Ok(Some(copy))
}
