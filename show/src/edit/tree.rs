//! A show file as JSON, for a program that shows it.

use serde_json::{Map, Value, json};
use toml_edit::{Document, Item, TableLike};

/// The keys that hold a list of tables, even where the file writes only one.
pub(super) const LISTS: [&str; 5] = ["songs", "clips", "outputs", "rigs", "map"];

/// Keys are in lower case, but for the names of sections. Each table has its line as `@line`.
pub(super) fn tree(text: &str) -> Option<Value> {
    let document = Document::parse(text).ok()?;
    let line_ends = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
    Some(table(document.as_table(), 0, &line_ends))
}

fn table(table: &dyn TableLike, start: usize, line_ends: &[usize]) -> Value {
    let entry = |(key, item): (&str, &Item)| {
        let key = key.to_ascii_lowercase();
        let value = match &*key {
            "sections" => tables(item)
                .iter()
                .flat_map(|(it, _)| it.iter())
                .map(|(name, it)| (name, plain(it)))
                .collect(),
            key if LISTS.contains(&key) => {
                tables(item).into_iter().map(|(it, start)| self::table(it, start, line_ends)).collect()
            }
            _ => plain(item),
        };
        (key, value)
    };
    let mut entries = Map::from_iter(table.iter().map(entry));
    entries.insert("@line".into(), (1 + line_ends.partition_point(|&end| end < start)).into());
    entries.into()
}

/// Each with the offset at which it is written.
fn tables(item: &Item) -> Vec<(&dyn TableLike, usize)> {
    fn tables_at(table: &dyn TableLike, span: Option<std::ops::Range<usize>>) -> (&dyn TableLike, usize) {
        (table, span.map_or(0, |it| it.start))
    }
    match (item.as_array_of_tables(), item.as_array()) {
        (Some(list), _) => list.iter().map(|it| tables_at(it, it.span())).collect(),
        (_, Some(list)) => {
            list.iter().filter_map(|it| Some(tables_at(it.as_inline_table()?, it.span()))).collect()
        }
        _ => Vec::from_iter(item.as_table_like().map(|it| tables_at(it, item.span()))),
    }
}

fn plain(item: &Item) -> Value {
    use toml_edit::Value::{Array, Boolean, Float, Integer, String};
    match item.as_value() {
        Some(String(it)) => json!(it.value()),
        Some(Integer(it)) => json!(it.value()),
        Some(Float(it)) => json!(it.value()),
        Some(Boolean(it)) => json!(it.value()),
        Some(Array(list)) => list.iter().map(|it| plain(&it.clone().into())).collect(),
        _ => item
            .as_table_like()
            .map_or(Value::Null, |it| it.iter().map(|(key, it)| (key, plain(it))).collect()),
    }
}
