//! A [`Value`] as a field of something in the cache: `#[serde(with = "json::embedded")]`.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use super::{Value, parse};

/// As canonical JSON. It is put in a list, so that no key of its own is taken for a document's rows.
pub fn serialize<S: Serializer>(value: &Value, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_bytes(&[b"[", &value.to_canonical()[..], b"]"].concat())
}

/// Reads what [`serialize`] wrote.
pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Value, D::Error> {
    let mut list = parse(<&[u8]>::deserialize(from)?).and_then(Value::into_list).map_err(Error::custom)?;
    list.pop().ok_or_else(|| Error::custom("the list is empty"))
}
