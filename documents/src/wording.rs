//! Names, text and numbers as messages show them.

/// The name that a mistyped one most likely stands for, if any is close enough to suggest.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    by_likeness(typed, names).first().copied().filter(|name| slips(typed, name).is_ok())
}

/// All the names: first those that `typed` may be a slip for, then those that contain it, then the rest.
pub fn by_likeness<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let (mut names, part) = (Vec::from_iter(names), folded(typed));
    names.dedup();
    names.sort_by_cached_key(|&name| {
        (slips(typed, name).map_err(|count| (!folded(name).contains(&part), count)), name)
    });
    names
}

/// How many keys were mistyped, as `Err` if that is too many for a name so short. Leaving out a unit, as in
/// `lead` for `lead_ms`, counts as one.
fn slips(typed: &str, name: &str) -> Result<usize, usize> {
    let (typed, name) = (folded(typed), folded(name));
    let lacks_unit = name.strip_prefix(&typed).is_some_and(|unit| unit.starts_with('_'));
    let count = if lacks_unit { 1 } else { strsim::osa_distance(&typed, &name) };
    if count <= 1 + name.len() / 6 { Ok(count) } else { Err(count) }
}

/// In lower case, and cut short because comparing takes time that grows with both lengths.
fn folded(name: &str) -> String {
    name.chars().take(80).flat_map(char::to_lowercase).collect()
}

/// Text from a file or the network, made unable to move the cursor or otherwise drive the terminal.
pub fn printable(text: &str) -> String {
    let reorders = |c: char| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|c| if c.is_control() || reorders(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// A user's text in quotes, made short and safe for a terminal.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 72;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// To two decimals, without trailing zeros.
pub fn number(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_close_name_is_suggested() {
        let names = ["fade", "lead_ms", "dancer", "Größe"];
        let suggested = ["FDAE", "lead", "dacner", "GRÖSE", "tempo"].map(|typed| nearest(typed, names));
        assert_eq!(suggested, [Some("fade"), Some("lead_ms"), Some("dancer"), Some("Größe"), None]);
    }

    #[test]
    fn a_name_that_contains_the_typed_one_comes_before_others_that_are_far() {
        assert_eq!(by_likeness("hop", ["spin", "long_hop_left", "hip"]), ["hip", "long_hop_left", "spin"]);
    }
}
