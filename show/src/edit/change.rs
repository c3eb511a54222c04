//! One change to a show file.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};
use toml_edit::{ArrayOfTables, Item, Table};

use super::tree::LISTS;

/// From a table into one of those in a list of it: the list's key, and the place from 0.
pub type Step = (String, usize);

/// `table` leads from the top of the file to the table that is changed.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Change {
    /// Sets each of the `values`, and removes each that is null.
    Set { table: Vec<Step>, values: Map<String, Value> },
    /// Adds a table with these `values`, so that `table` then leads to it.
    Insert { table: Vec<Step>, values: Map<String, Value> },
    /// Takes the table out, with all that it holds.
    Remove { table: Vec<Step> },
    /// Gives it the place `to` in its list.
    Move { table: Vec<Step>, to: usize },
}

impl Change {
    pub(super) fn apply(&self, top: &mut Table) -> Result<()> {
        let (Self::Set { table: steps, .. }
        | Self::Insert { table: steps, .. }
        | Self::Remove { table: steps }
        | Self::Move { table: steps, .. }) = self;
        if let Self::Set { values, .. } = self {
            return set(follow(top, steps)?, values);
        }
        let ((key, place), above) = steps.split_last().context("the top of the file is in no list")?;
        let list = list_in(follow(top, above)?, key)?;
        let (mut tables, mut positions) = (Vec::from_iter(list.iter().cloned()), Vec::new());
        ensure!(
            *place < tables.len() + usize::from(matches!(self, Self::Insert { .. })),
            "{key} has no table {place}"
        );
        match self {
            Self::Insert { values, .. } => {
                tables.insert(*place, Table::new());
                set(&mut tables[*place], values)?;
            }
            Self::Move { to, .. } => {
                let moved = tables.remove(*place);
                tables.insert(tables.len().min(*to), moved);
            }
            _ => drop(tables.remove(*place)),
        }
        // The file is written in the order of its tables' positions, so the list shares out those that it had.
        tables.iter_mut().for_each(|it| visit(it, &mut |it| positions.extend(it.position())));
        positions.sort_unstable();
        let mut positions = positions.into_iter();
        tables.iter_mut().for_each(|it| {
            visit(it, &mut |it| it.set_position(it.position().and_then(|_| positions.next())))
        });
        *list = tables.into_iter().collect();
        Ok(())
    }
}

/// The list under a key in any letter case, which is added if it is missing. One that is written inline, or as a
/// single table, is rewritten as `[[key]]` tables. `None` if the key holds anything else.
pub fn tables_in<'a>(table: &'a mut Table, key: &str) -> Option<&'a mut ArrayOfTables> {
    let key = spelling(table, key);
    if let Some(item) = table.get(&key).filter(|it| !it.is_array_of_tables()).cloned() {
        let is_empty = item.as_array().is_some_and(|it| it.is_empty());
        let list = match item.into_array_of_tables() {
            Ok(list) => Some(list),
            Err(item) => item.into_table().ok().map(|it| [it].into_iter().collect()),
        };
        table.insert(&key, list.or(is_empty.then(ArrayOfTables::new))?.into());
    }
    table.entry(&key).or_insert(ArrayOfTables::new().into()).as_array_of_tables_mut()
}

fn list_in<'a>(table: &'a mut Table, key: &str) -> Result<&'a mut ArrayOfTables> {
    LISTS
        .contains(&key)
        .then(|| tables_in(table, key))
        .flatten()
        .with_context(|| format!("{key} is no list of tables"))
}

fn spelling(table: &Table, key: &str) -> String {
    table.iter().map(|(it, _)| it).find(|it| it.eq_ignore_ascii_case(key)).unwrap_or(key).into()
}

fn follow<'a>(top: &'a mut Table, steps: &[Step]) -> Result<&'a mut Table> {
    steps.iter().try_fold(top, |table, (key, place)| {
        list_in(table, key)?.get_mut(*place).with_context(|| format!("{key} has no table {place}"))
    })
}

fn visit(table: &mut Table, each: &mut dyn FnMut(&mut Table)) {
    each(table);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => visit(inner, each),
            Item::ArrayOfTables(list) => list.iter_mut().for_each(|inner| visit(inner, each)),
            _ => {}
        }
    }
}

fn set(table: &mut Table, values: &Map<String, Value>) -> Result<()> {
    // What a table is, and where it is, read best at its top.
    const FIRST: [&str; 6] = ["name", "rig", "audio", "motion", "at", "beats"];
    let mut values = Vec::from_iter(values);
    values.sort_by_key(|(key, _)| FIRST.iter().position(|it| it == key).unwrap_or(FIRST.len()));
    for (key, value) in values {
        let key = spelling(table, key);
        match (table.get_mut(&key), value) {
            (_, Value::Null) => drop(table.remove(&key)),
            (Some(Item::Table(inner)), Value::Object(values)) => {
                inner.retain(|key, _| values.contains_key(key));
                set(inner, values)?;
            }
            (Some(Item::Value(old)), _) => {
                let comments = old.decor().clone();
                *old = to_toml(value)?;
                *old.decor_mut() = comments;
            }
            _ => drop(table.insert(&key, to_toml(value)?.into())),
        }
    }
    Ok(())
}

fn to_toml(value: &Value) -> Result<toml_edit::Value> {
    let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
    Ok(match value {
        Value::Bool(it) => (*it).into(),
        Value::String(it) => it.into(),
        Value::Array(items) => items.iter().map(to_toml).collect::<Result<_>>()?,
        Value::Object(entries) => {
            entries.iter().map(|(key, it)| Ok((key, to_toml(it)?))).collect::<Result<_>>()?
        }
        _ => value
            .as_f64()
            .map(|it| if is_whole(&it) { (it as i64).into() } else { it.into() })
            .context("a list cannot hold null")?,
    })
}
