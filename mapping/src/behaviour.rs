//! When an entry of a map applies, and what it does between songs.

use player_motion::Seconds;

/// The songs and sections in which an entry applies. An empty list is all of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct When {
    /// Their names, as the set list has them.
    pub songs: Vec<String>,
    /// Their names, in any letter case.
    pub sections: Vec<String>,
}

impl When {
    /// Real-time safe.
    pub(crate) fn holds(&self, song: &str, section: Option<&str>) -> bool {
        let is_among = |names: &[String], name: Option<&str>| {
            names.is_empty() || name.is_some_and(|name| names.iter().any(|it| is_same_name(it, name)))
        };
        is_among(&self.songs, Some(song)) && is_among(&self.sections, section)
    }

    /// Of the entries that apply, the one with the highest is used.
    pub(crate) fn precedence(&self) -> u8 {
        2 * u8::from(!self.sections.is_empty()) + u8::from(!self.songs.is_empty())
    }

    /// Whether both may apply at once, with neither coming first.
    pub(crate) fn ties_with(&self, other: &Self) -> bool {
        let meet = |these: &[String], those: &[String]| {
            these.is_empty() || these.iter().any(|one| those.iter().any(|it| is_same_name(it, one)))
        };
        self.precedence() == other.precedence()
            && meet(&self.songs, &other.songs)
            && meet(&self.sections, &other.sections)
    }
}

/// Letter case does not count. Real-time safe.
pub fn is_same_name(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

/// What entries of every kind may have. Its levels are as they are sent; with `None`, the entry goes on as it was.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Behaviour {
    /// Where it applies.
    pub when: When,
    /// In this time its value makes 63% of a sudden change.
    pub smoothing: Seconds,
    /// How long it takes to come in, to go out, and to change to and from `idle`.
    pub fade: Seconds,
    /// The level before GO and after a stop.
    pub idle: Option<f64>,
    /// The level in a blackout.
    pub blackout: Option<f64>,
    /// The level in a panic.
    pub safe: Option<f64>,
}
