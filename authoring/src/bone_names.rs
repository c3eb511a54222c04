//! Names from a file, as Blender can hold them.

use std::collections::HashSet;

/// Blender's limit on the name of a bone or a property.
pub(crate) const MAX_NAME_BYTES: usize = 63;

/// The given name made printable, short, and different from those already `taken`.
pub(crate) fn bone_name(given: &str, taken: &mut HashSet<String>) -> String {
    let is_kept = |c: char| c.is_alphanumeric() || c.is_ascii_graphic();
    let plain: String =
        given.chars().take(MAX_NAME_BYTES).map(|c| if is_kept(c) { c } else { ' ' }).collect();
    let candidate = |copy: usize| {
        let suffix = if copy == 0 { String::new() } else { format!(".{copy:03}") };
        let mut name = if plain.trim().is_empty() { "Joint" } else { plain.trim() }.to_owned();
        while name.len() + suffix.len() > MAX_NAME_BYTES {
            name.pop();
        }
        name + &suffix
    };
    (0..).map(candidate).find(|name| taken.insert(name.clone())).expect("the suffixes do not run out")
}
