//! Writes JSON byte for byte as Python's `json.dumps` does, which the fingerprints depend on.

use std::io::{self, Write};

use serde::ser::{Error as _, Serialize, SerializeSeq, Serializer};
use serde_bytes::Bytes;
use serde_json::ser::{CompactFormatter, Formatter, PrettyFormatter};
use serde_json::value::RawValue;

use super::Value;
use super::decimal::{RowWriter, write_float};
use crate::parallel;

/// Writes an answer for people and programs: keys in their own order, indented by two, and a final newline.
pub fn write_indented(answer: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    write(answer, PrettyFormatter::new(), out)?;
    out.write_all(b"\n")
}

fn write(value: &impl Serialize, layout: impl Formatter, out: &mut impl Write) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, PythonFormatter(layout)))?)
}

impl Value {
    pub(crate) fn write_canonical(&self, out: &mut impl Write) -> io::Result<()> {
        write(&Canonical(self), CompactFormatter, out)
    }

    /// The one spelling that fingerprints are taken of: sorted keys, no spaces, ASCII only.
    pub fn to_canonical(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_canonical(&mut bytes).expect("a document that loaded can be written to memory");
        bytes
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => to.serialize_unit(),
            Self::Boolean(value) => value.serialize(to),
            Self::Integer(value) => value.serialize(to),
            Self::Huge(value) => {
                RawValue::from_string(value.to_string()).map_err(S::Error::custom)?.serialize(to)
            }
            Self::Float(value) => value.serialize(to),
            Self::Text(text) => text.serialize(to),
            Self::List(items) => items.serialize(to),
            Self::Object(fields) => to.collect_map(fields.iter().map(|(key, value)| (key, value))),
            Self::Table(table) => match &**table {
                Ok(table) => to.collect_seq(table.rows()),
                Err(_) => Err(S::Error::custom("the rows are not valid")),
            },
        }
    }
}

/// A value with its keys sorted, and its rows spelled the quick way.
struct Canonical<'a>(&'a Value);

impl Serialize for Canonical<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::List(items) => to.collect_seq(items.iter().map(Canonical)),
            Value::Object(fields) => {
                let mut fields: Vec<_> = fields.iter().map(|(key, value)| (key, Canonical(value))).collect();
                // UTF-8 sorts in code-point order, as Python does.
                fields.sort_unstable_by_key(|&(key, _)| key);
                to.collect_map(fields)
            }
            Value::Table(table) => {
                let Ok(table) = &**table else { return self.0.serialize(to) };
                let new_writer = || {
                    let mut writer = RowWriter::new(table.width());
                    move |(_, rows)| writer.spell_all(rows)
                };
                let mut list = to.serialize_seq(None)?;
                parallel::in_order(table.blocks(), new_writer, |text| {
                    list.serialize_element(Bytes::new(&text))
                })?;
                list.end()
            }
            other => other.serialize(to),
        }
    }
}

/// Lays JSON out as the inner formatter does, and spells floats and text as Python does.
struct PythonFormatter<F>(F);

macro_rules! lay_out {
    ($($step:ident($($first:ident)?)),+) => {
        $(fn $step<W: ?Sized + Write>(&mut self, out: &mut W $(, $first: bool)?) -> io::Result<()> {
            self.0.$step(out $(, $first)?)
        })+
    };
}

impl<F: Formatter> Formatter for PythonFormatter<F> {
    lay_out!(begin_array(), begin_array_value(first), end_array_value(), end_array());
    lay_out!(begin_object(), begin_object_key(first), begin_object_value(), end_object_value(), end_object());

    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        write_float(value, out)
    }

    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        let (plain, rest) = text.split_at(text.bytes().take_while(|&byte| byte <= b'~').count());
        out.write_all(plain.as_bytes())?;
        rest.encode_utf16().try_for_each(|unit| match u8::try_from(unit) {
            Ok(byte @ ..=b'~') => out.write_all(&[byte]),
            _ => write!(out, "\\u{unit:04x}"),
        })
    }

    /// JSON has no bytes, so these are the rows that [`Canonical`] has spelled already.
    fn write_byte_array<W: ?Sized + Write>(&mut self, out: &mut W, row: &[u8]) -> io::Result<()> {
        out.write_all(row)
    }
}
