//! Enums that documents and flags spell as words.

use super::Value;
use crate::Result;

/// An enum that documents spell as one of a few words.
pub trait Choice: Copy + PartialEq + 'static {
    /// Every value, with its word.
    const WORDS: &'static [(Self, &'static str)];

    /// How this value is spelled.
    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(choice, _)| *choice == self).map_or("", |(_, word)| word)
    }

    /// The error lists the words that are allowed.
    fn from_json(value: Value) -> Result<Self> {
        let found = Self::WORDS.iter().find(|(_, word)| value.as_text() == Some(word));
        found.map(|(choice, _)| *choice).ok_or_else(|| {
            let words: Vec<_> = Self::WORDS.iter().map(|(_, word)| format!("{word:?}")).collect();
            value.is_not(&format!("one of {}", words.join(", ")))
        })
    }
}

/// Declares a public enum with the word for each of its values, and makes it a [`Choice`].
#[macro_export]
macro_rules! choice {
    ($(#[$about:meta])* pub enum $name:ident { $($(#[$note:meta])* $value:ident = $word:literal,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$note])* $value,)+ }

        impl $crate::json::Choice for $name {
            const WORDS: &'static [(Self, &'static str)] = &[$((Self::$value, $word)),+];
        }
    };
}
