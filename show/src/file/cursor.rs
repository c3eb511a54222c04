//! Takes the values out of TOML tables, and notes every mistake at its line instead of stopping at the first.

use std::cell::{Cell, RefCell};
use std::fmt::Display;

use player_documents::nearest;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::text::ShowText;
use super::value::expected;
use crate::At;

/// One table of the file. Keys match in any letter case.
pub(super) struct Cursor<'a, 's> {
    pub line: usize,
    pub text: &'a ShowText<'s>,
    table: &'a DeTable<'s>,
    asked: RefCell<Vec<&'static str>>,
    has_fault: Cell<bool>,
}

impl<'a, 's> Cursor<'a, 's> {
    pub(super) fn new(text: &'a ShowText<'s>, table: &'a DeTable<'s>, line: usize) -> Self {
        Self { line, text, table, asked: RefCell::default(), has_fault: Cell::new(false) }
    }

    pub(super) fn fault(&self, line: usize, cause: impl Display) {
        self.has_fault.set(true);
        self.text.fault(line, cause);
    }

    pub(super) fn has_fault(&self) -> bool {
        self.has_fault.get()
    }

    /// `None` if the key is absent, or its value is wrong.
    pub(super) fn get_at<T>(
        &self,
        key: &'static str,
        convert: impl FnOnce(&'a DeValue<'s>) -> Result<T, String>,
    ) -> Option<At<T>> {
        self.asked.borrow_mut().push(key);
        let mut entries = self.entries().filter(|(name, _)| name.eq_ignore_ascii_case(key));
        let (_, At { line, value }) = entries.next()?;
        if let Some((name, again)) = entries.next() {
            self.fault(again.line.max(line), format_args!("{name} is set twice, in different letter case"));
        }
        convert(value)
            .map(|value| At { line, value })
            .map_err(|cause| self.fault(line, format_args!("{key}: {cause}")))
            .ok()
    }

    pub(super) fn get<T>(
        &self,
        key: &'static str,
        convert: impl FnOnce(&'a DeValue<'s>) -> Result<T, String>,
    ) -> Option<T> {
        self.get_at(key, convert).map(|found| found.value)
    }

    /// For a key that has a singular and a plural.
    pub(super) fn get_either<T>(
        &self,
        keys: [&'static str; 2],
        convert: impl Fn(&'a DeValue<'s>) -> Result<T, String>,
    ) -> Option<T> {
        let [one, several] = keys.map(|key| self.get(key, &convert));
        if one.is_some() && several.is_some() {
            self.fault(self.line, format_args!("{} and {} are the same key; remove one", keys[0], keys[1]));
        }
        one.or(several)
    }

    /// As `get_at`, but absence is a fault. `example` shows what to add.
    pub(super) fn need<T>(
        &self,
        key: &'static str,
        example: &str,
        convert: impl FnOnce(&'a DeValue<'s>) -> Result<T, String>,
    ) -> Option<At<T>> {
        // A misspelling is reported once, as an unknown key.
        if !self.entries().any(|(name, _)| nearest(name, [key]).is_some()) {
            self.fault(self.line, format_args!("{key} is missing; add a line such as {key} = {example}"));
        }
        self.get_at(key, convert)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.entries().any(|(name, _)| name.eq_ignore_ascii_case(key))
    }

    /// The tables under `[[key]]`, or the one under `[key]`.
    pub(super) fn tables(&self, key: &'static str) -> Vec<Self> {
        self.tables_like(key, "tables")
    }

    /// `form` says what is expected of a list that holds anything else.
    pub(super) fn tables_like(&self, key: &'static str, form: &str) -> Vec<Self> {
        let cursor = |item: &'a Spanned<DeValue<'s>>| {
            Some(Self::new(self.text, item.get_ref().as_table()?, self.text.line_of(item.span().start)))
        };
        let found = self.get_at(key, |value| match value {
            DeValue::Array(items) => {
                items.iter().map(cursor).collect::<Option<_>>().ok_or_else(|| expected(form, value))
            }
            DeValue::Table(table) => Ok(vec![Self::new(self.text, table, 0)]),
            _ => Err(expected(&format!("a [[{key}]] line of its own"), value)),
        });
        let Some(At { line, value: tables }) = found else { return Vec::new() };
        tables.into_iter().map(|table| Self { line: table.line.max(line), ..table }).collect()
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&'a str, At<&'a DeValue<'s>>)> {
        let entry = |(key, value): (&'a Spanned<toml::de::DeString<'s>>, &'a Spanned<DeValue<'s>>)| {
            (&**key.get_ref(), At { line: self.text.line_of(key.span().start), value: value.get_ref() })
        };
        self.table.iter().map(entry)
    }

    /// Refuses the keys that were not asked for. `what` is the kind of table, such as "a song".
    pub(super) fn finish(&self, what: &str) {
        let asked = self.asked.borrow();
        for (name, At { line, .. }) in
            self.entries().filter(|(name, _)| !asked.iter().any(|key| name.eq_ignore_ascii_case(key)))
        {
            let fix = match nearest(name, asked.iter().copied()) {
                Some(key) => format!("did you mean {key}?"),
                None => format!(
                    "it takes {}, and a key belongs to the last [[...]] line above it",
                    asked.join(", ")
                ),
            };
            self.fault(line, format_args!("{what} has no key {name:?}; {fix}"));
        }
    }
}
