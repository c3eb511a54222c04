//! Text that the formats restrict.

use derive_more::Display;
use player_documents::json::Value;
use player_documents::{Result, quoted, require};
use serde::{Deserialize, Serialize};

/// The name of a recording or a channel: `[a-z][a-z0-9_]{0,127}`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Display, Serialize, Deserialize)]
pub struct Name(String);

impl Name {
    /// The error says which characters are allowed.
    pub fn new(text: impl Into<String>) -> Result<Self> {
        let text = text.into();
        require!(
            text.len() <= 128
                && text.starts_with(|c: char| c.is_ascii_lowercase())
                && text.bytes().all(is_plain),
            "{} is not a name: use a-z, 0-9 and _, start with a letter, and stop at 128",
            quoted(&text)
        );
        Ok(Self(text))
    }

    /// Reads a string that must be a name.
    pub fn from_json(value: Value) -> Result<Self> {
        Self::new(value.into_text()?)
    }

    /// The name as it was given.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// What kind of rig a profile describes: `syn://type/` and one or more segments.
#[derive(Clone, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
pub struct TypeUri(String);

impl TypeUri {
    /// The older scheme `synny://` becomes `syn://`.
    pub fn new(text: &str) -> Result<Self> {
        let path =
            text.strip_prefix("syn://type/").or_else(|| text.strip_prefix("synny://type/")).unwrap_or("");
        require!(
            path.split('/').all(|part| !part.is_empty() && part.bytes().all(|c| is_plain(c) || c == b'-')),
            "{} is not a type URI: write syn://type/ and then segments of a-z, 0-9, _ and -",
            quoted(text)
        );
        Ok(Self(format!("syn://type/{path}")))
    }

    /// Reads a string that must be a type URI.
    pub fn from_json(value: Value) -> Result<Self> {
        Self::new(&value.into_text()?)
    }

    /// The whole URI, with its scheme.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn is_plain(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_'
}
