//! A profile's channels as CSV, in the bytes that the reference writes.

use std::path::Path;

use anyhow::{Result, anyhow};
use player_documents::json::{Choice, Value};
use player_documents::{Kind, printable};
use player_profiles::{Channel, Profile, catalogue};

use crate::inputs;

const HEADER: &str = "number,name,bone,data_path,array_index,unit,minimum,maximum,neutral,value_type,\
                      interpolation,rotation_mode,enum_items";

/// The table for a profile, for a motion or capture that holds one, or for a model of the catalogue.
pub fn csv(path: &Path) -> Result<Vec<u8>> {
    let mut table = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    table.write_record(HEADER.split(','))?;
    for (channel, number) in open(path)?.channels().iter().zip(1..) {
        table.write_record(cells(channel, number))?;
    }
    Ok(table.into_inner()?)
}

fn open(path: &Path) -> Result<Profile> {
    if !path.exists() {
        return catalogue::profile(&path.to_string_lossy(), None)
            .map_err(|error| anyhow!("{}: there is no such file, and {error}", path.display()));
    }
    inputs::document(path, |document| match Kind::of(&document) {
        Some(Kind::Motion | Kind::Capture) => document.into_fields()?.read("profile", Profile::from_json),
        _ => Profile::from_json(document),
    })
}

fn cells(channel: &Channel, number: usize) -> [String; 13] {
    let float = |value: f64| Value::from(value).describe();
    [
        number.to_string(),
        channel.name.to_string(),
        text_cell(&channel.bone),
        text_cell(channel.property.path()),
        channel.array_index.to_string(),
        text_cell(&channel.unit),
        float(channel.minimum),
        float(channel.maximum),
        float(channel.neutral),
        channel.value_type.word().into(),
        channel.interpolation.word().into(),
        channel.rotation_mode.word().into(),
        choices(&channel.enum_items),
    ]
}

/// Puts a quote before text that starts like a formula, which a spreadsheet would run.
pub fn text_cell(cell: &str) -> String {
    let guard = if cell.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(cell))
}

/// As a Python tuple of tuples, which is how the reference prints them.
fn choices(items: &[(i64, String)]) -> String {
    let pair = |(number, label): &(i64, String)| {
        let quote = if label.contains('\'') && !label.contains('"') { '"' } else { '\'' };
        let escape = |c: char| match c {
            '\t' | '\n' | '\r' => c.escape_default().to_string(),
            _ if c == '\\' || c == quote => format!("\\{c}"),
            _ if c.is_control() => format!("\\x{:02x}", u32::from(c)),
            _ => c.into(),
        };
        format!("({number}, {quote}{}{quote})", label.chars().map(escape).collect::<String>())
    };
    let pairs: Vec<_> = items.iter().map(pair).collect();
    format!("({}{})", pairs.join(", "), if pairs.len() == 1 { "," } else { "" })
}
