//! Gives each member of a Zig container a name of its own. A module's names may be empty, or repeat.

use rustc_hash::FxHashMap;

/// The names in use, each with the last number that was tried after it.
#[derive(Default)]
pub struct Names(FxHashMap<String, usize>);

impl Names {
    /// `name`, or `fallback` in place of an empty one. If that is taken, `_2` or a later number follows it.
    pub fn claim(&mut self, name: &str, fallback: &str) -> String {
        let wanted = if name.is_empty() { fallback } else { name };
        let mut claimed = wanted.to_owned();
        while self.0.contains_key(&claimed) {
            let number = self.0.entry(wanted.into()).and_modify(|number| *number += 1).or_default();
            claimed = format!("{wanted}_{number}");
        }
        self.0.insert(claimed.clone(), 1);
        claimed
    }
}

/// A struct's name without the files that declare it: `Light` for `scene.light.Light`.
pub fn unqualified(name: &str) -> &str {
    let before_arguments = &name[..name.find('(').unwrap_or(name.len())];
    match before_arguments.rfind('.') {
        Some(dot) if name[dot + 1..].starts_with(char::is_uppercase) => &name[dot + 1..],
        _ => name,
    }
}
