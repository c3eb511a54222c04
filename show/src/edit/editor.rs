//! Saving changes to a show file, and taking them back.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use player_authoring::inputs::named;
use player_documents::{Fingerprint, file};
use serde::Serialize;
use serde_json::Value;
use toml_edit::DocumentMut;

use super::change::Change;
use super::tree::tree;
use crate::Finding;
use crate::file::{MAX_BYTES, from_text, read_text};

const MOST_UNDONE: usize = 100;

/// A show file as it is on the disk.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ShowDocument {
    /// The fingerprint of its content. A change names the version that it was made to.
    pub version: String,
    /// Its keys and values, or null if it is not TOML.
    pub tree: Option<Value>,
    /// Those that reading it gives. Its other files are not opened.
    pub findings: Vec<Finding>,
    /// Whether the last change can be taken back.
    pub can_undo: bool,
    /// Whether one that was taken back can be made again.
    pub can_redo: bool,
}

/// The file is no longer the one that a change was made to.
#[derive(Debug, thiserror::Error)]
#[error("the show file has been changed elsewhere, so this change was not saved; look it over and try again")]
pub struct ChangedElsewhere;

/// Each change is saved at once, whole or not at all.
pub struct ShowEditor {
    path: PathBuf,
    undone: Vec<String>,
    done: Vec<String>,
    /// The version that the two lists lead on from.
    saved: String,
}

fn version(text: &str) -> String {
    Fingerprint::of_bytes(text.as_bytes()).to_string()
}

impl ShowEditor {
    /// Opens nothing yet.
    pub fn new(path: PathBuf) -> Self {
        Self { path, undone: Vec::new(), done: Vec::new(), saved: String::new() }
    }

    /// The show file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder that its paths start from.
    pub fn folder(&self) -> PathBuf {
        Path::new(".").join(self.path.parent().unwrap_or(Path::new("")))
    }

    /// A change that was made elsewhere ends what can be undone, since undoing would lose it.
    pub fn document(&mut self) -> Result<ShowDocument> {
        let text = read_text(&self.path)?;
        let (version, (_, findings)) = (version(&text), from_text(&text, &self.path));
        if version != self.saved {
            (self.done, self.undone) = Default::default();
        }
        let (can_undo, can_redo) = (!self.done.is_empty(), !self.undone.is_empty());
        Ok(ShowDocument { version, tree: tree(&text), findings: findings.each(), can_undo, can_redo })
    }

    /// Refuses a version that is not the file's.
    pub fn text_at(&self, wanted: &str) -> Result<String> {
        let text = read_text(&self.path)?;
        if version(&text) == wanted { Ok(text) } else { Err(ChangedElsewhere.into()) }
    }

    /// Makes all of the changes, or none.
    pub fn change(&mut self, version: &str, changes: &[Change]) -> Result<()> {
        let mut document: DocumentMut =
            self.text_at(version)?.parse().context("the show file is not TOML; mend it first")?;
        changes.iter().try_for_each(|it| it.apply(document.as_table_mut()))?;
        self.replace(version, &document.to_string())
    }

    /// Refuses a text that has more faults than the file, or names a new file outside its folder.
    pub fn replace(&mut self, version: &str, text: &str) -> Result<()> {
        ensure!(text.len() as u64 <= MAX_BYTES, "a show file may be {} MiB", MAX_BYTES >> 20);
        let old = self.text_at(version)?;
        let ((before, known), (after, found)) = (from_text(&old, &self.path), from_text(text, &self.path));
        let (known, found) = (known.each(), found.each());
        if let Some(fault) =
            found.iter().find(|it| it.is_fault && known.iter().all(|known| known.text != it.text))
        {
            bail!("{}", fault.text);
        }
        let named = std::collections::HashSet::<_>::from_iter(before.files().map(|(_, path)| path));
        for (_, path) in after.files().filter(|(_, path)| !named.contains(path)) {
            self.require_inside(path)?;
        }
        self.save(version, text)?;
        self.done.drain(..self.done.len().saturating_sub(MOST_UNDONE - 1));
        self.done.push(old);
        self.undone.clear();
        Ok(())
    }

    /// Takes back the last change, or makes again the last that was taken back.
    pub fn step(&mut self, version: &str, is_undo: bool) -> Result<()> {
        let now = self.text_at(version)?;
        let text = if is_undo { &self.done } else { &self.undone }.last().filter(|_| version == self.saved);
        self.save(version, &text.context("there is nothing to take back")?.clone())?;
        let (from, to) =
            if is_undo { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        from.pop();
        to.push(now);
        Ok(())
    }

    /// Refuses a path that leads out of the show's folder, by its own words or through a link.
    pub fn require_inside(&self, path: &Path) -> Result<()> {
        if path == Path::new(player_authoring::character::MANNEQUIN) {
            return Ok(());
        }
        // Judged before the disk is asked, so that the answer never tells which files exist elsewhere.
        let below = path.strip_prefix(self.path.parent().unwrap_or(Path::new("")));
        let is_plain = below.is_ok_and(|it| {
            it.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        });
        let outside = || {
            format!(
                "{} is outside the show's folder; copy it in, or name it in the file itself",
                path.display()
            )
        };
        ensure!(is_plain, outside());
        let place = path.canonicalize().with_context(|| path.display().to_string())?;
        ensure!(place.starts_with(self.folder().canonicalize()?), outside());
        Ok(())
    }

    fn save(&mut self, version: &str, text: &str) -> Result<()> {
        let was_for_windows = file::read_at_most(&self.path, MAX_BYTES).is_ok_and(|it| it.contains(&b'\r'));
        let mut is_unchanged = true;
        let written = file::write(&self.path, true, |out| {
            out.write_all(if was_for_windows { text.replace('\n', "\r\n") } else { text.into() }.as_bytes())?;
            // Looked at once more, as late as can be.
            is_unchanged = self.text_at(version).is_ok();
            if is_unchanged { Ok(()) } else { Err(player_documents::Error::malformed("changed")) }
        });
        ensure!(is_unchanged, ChangedElsewhere);
        named(&self.path, written)?;
        if version != self.saved {
            (self.done, self.undone) = Default::default();
        }
        self.saved = self::version(text);
        Ok(())
    }
}
