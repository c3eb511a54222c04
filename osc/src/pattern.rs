//! OSC 1.0's address patterns.

/// Whether an address has any of the characters that make a pattern.
pub fn is_pattern(address: &str) -> bool {
    address.contains(['?', '*', '[', '{'])
}

/// `?`, `*`, `[a-z]`, `[!a-z]` and `{one,other}` match within one level of an address. An unclosed bracket
/// matches nothing. The work grows only with the product of the two lengths.
pub fn matches(pattern: &str, address: &str) -> bool {
    if !is_pattern(pattern) {
        return pattern == address;
    }
    let (name, mut rest): (Vec<_>, _) = (address.chars().collect(), pattern);
    // Each place in the address that the pattern so far can lead to.
    let mut places = vec![0];
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let mut inside = "";
        if let Some(closing) = [('[', ']'), ('{', '}')].iter().find(|pair| pair.0 == first).map(|pair| pair.1)
        {
            let Some(parts) = rest.split_once(closing) else { return false };
            (inside, rest) = parts;
        }
        let lengths = |ahead: &[char]| -> Vec<usize> {
            let level = ahead.iter().take_while(|&&it| it != '/').count();
            match (first, ahead.first()) {
                ('*', _) => (0..=level).collect(),
                ('{', _) => {
                    let words = inside.split(',').map(|word| Vec::from_iter(word.chars()));
                    words.filter(|word| ahead[..level].starts_with(word)).map(|word| word.len()).collect()
                }
                ('?', _) if level > 0 => vec![1],
                ('[', Some(&next)) if level > 0 && is_in_class(inside, next) => vec![1],
                (_, Some(&next)) if next == first && first != '[' => vec![1],
                _ => Vec::new(),
            }
        };
        places =
            places.iter().flat_map(|&at| lengths(&name[at..]).into_iter().map(move |it| at + it)).collect();
        places.sort_unstable();
        places.dedup();
    }
    places.contains(&name.len())
}

fn is_in_class(class: &str, character: char) -> bool {
    let (is_negated, class) = class.strip_prefix('!').map_or((false, class), |rest| (true, rest));
    let (members, mut is_listed) = (Vec::from_iter(class.chars()), false);
    let mut rest = &members[..];
    while let [from, '-', to, more @ ..] | [from @ to, more @ ..] = rest {
        (is_listed, rest) = (is_listed || (*from..=*to).contains(&character), more);
    }
    is_listed != is_negated
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_wildcard_matches_within_one_level() {
        for pattern in [
            "/rig/lead",
            "/rig/*",
            "/*/l*d",
            "/r?g/[k-m]ead",
            "/rig/[!a-k]ea[d-]",
            "/rig/{bass,lead}",
            "/rig/lead*",
        ] {
            assert!(matches(pattern, "/rig/lead"), "{pattern}");
        }
        for pattern in
            ["/*", "/rig?lead", "/rig/[!l]ead", "/rig/{le,ad}", "/rig/[lead", "/rig/lea", "/{rig/lead}"]
        {
            assert!(!matches(pattern, "/rig/lead"), "{pattern}");
        }
    }

    #[test]
    fn many_stars_do_not_multiply_the_work() {
        assert!(!matches(&format!("{}b", "*a".repeat(700)), &"a".repeat(64)));
    }
}
