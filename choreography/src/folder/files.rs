//! Putting files in a dance's folder without losing any that a person put there.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use player_authoring::inputs::named;
use player_authoring::outputs;
use player_documents::{file, portable_name};
use player_show::SHOW_FILE;

use super::written::{self, Written, hash_of};
use crate::dance_takes::TakeFile;

/// Names are paths from the folder, with forward slashes.
pub(crate) struct DanceFolder {
    pub path: PathBuf,
    /// What an earlier run wrote.
    earlier: Written,
    /// Those of them that stay as they are.
    kept: Written,
    /// What this run writes.
    new: BTreeSet<String>,
    /// Whether an edited show is about to be replaced. It is then kept, with its files.
    keeps_old_show: bool,
}

impl DanceFolder {
    /// For changing the show that is there.
    pub(crate) fn new(path: &Path) -> Self {
        let (earlier, kept, new) = (written::read(path), Written::new(), BTreeSet::new());
        Self { path: path.into(), earlier, kept, new, keeps_old_show: false }
    }

    pub(crate) fn for_new_show(path: &Path) -> Self {
        let folder = Self::new(path);
        Self { keeps_old_show: path.join(SHOW_FILE).exists() && !folder.is_unchanged(SHOW_FILE), ..folder }
    }

    fn is_unchanged(&self, name: &str) -> bool {
        self.earlier.get(name).is_some_and(|&hash| hash_of(&self.path.join(name)) == Some(hash))
    }

    /// Leaves alone what was written earlier at these paths, or below them.
    pub(crate) fn keep<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) {
        let paths = Vec::from_iter(paths.into_iter().filter_map(|it| it.canonicalize().ok()));
        let is_kept = |(name, _): &(String, u128)| {
            self.path.join(name).canonicalize().is_ok_and(|it| paths.iter().any(|kept| it.starts_with(kept)))
        };
        self.kept.extend(self.earlier.clone().into_iter().filter(is_kept));
    }

    /// Takes the name `start` + `ending`, with a number between them if it is not free.
    pub(crate) fn claim(&mut self, start: &str, ending: &str) -> String {
        let name = self.free(start, !self.keeps_old_show, |it| vec![format!("{it}{ending}")]) + ending;
        self.new.insert(name.clone());
        name
    }

    fn free(&self, start: &str, may_replace: bool, names: impl Fn(&str) -> Vec<String>) -> String {
        // Other computers do not tell capitals apart.
        let is_needed = |name: &String| {
            self.new.iter().chain(self.kept.keys()).any(|it| it.to_lowercase() == name.to_lowercase())
        };
        let is_free = |name: &String| {
            !is_needed(name)
                && (self.path.join(name).symlink_metadata().is_err()
                    || may_replace && self.is_unchanged(name))
        };
        let mut starts = (1..).map(|it| if it == 1 { start.into() } else { format!("{start}_{it}") });
        starts.find(|it| names(it).iter().all(is_free)).expect("the numbers do not run out")
    }

    /// Copies a file into the subfolder `into`, and gives its name. `linked` are paths from its own folder. A file
    /// that has any gets a folder to itself.
    pub(crate) fn copy(&mut self, source: &Path, linked: &[PathBuf], into: &str) -> Result<String> {
        let (own, from) =
            (PathBuf::from(source.file_name().unwrap_or_default()), source.parent().unwrap_or(Path::new("")));
        let mut files = BTreeSet::from_iter(linked.iter().cloned());
        add_files(from, &own, &mut files);
        if let Some(name) = self.name_of(source) {
            self.keep(Vec::from_iter(files.iter().map(|it| from.join(it))).iter().map(PathBuf::as_path));
            return Ok(name);
        }
        let stem = portable_name(&own.file_stem().unwrap_or_default().to_string_lossy());
        let ending = portable_name(&own.to_string_lossy());
        let name = |start: &str, file: &Path| match files.len() {
            1 => format!("{start}{}", &ending[stem.len()..]),
            // The others keep their names, or the links to them would break.
            _ => match file.strip_prefix(&own) {
                Ok(below) => format!("{start}/{}", with_slashes(&Path::new(&ending).join(below))),
                Err(_) => format!("{start}/{}", with_slashes(file)),
            },
        };
        let start = self
            .free(&format!("{into}/{stem}"), true, |start| files.iter().map(|it| name(start, it)).collect());
        for path in &files {
            let (original, copy) = (from.join(path), name(&start, path));
            let mut original = File::open(&original).with_context(|| original.display().to_string())?;
            let place = self.path.join(&copy);
            self.new.insert(copy);
            named(&place, file::write(&place, true, |out| Ok(std::io::copy(&mut original, out).map(drop)?)))?;
        }
        Ok(name(&start, &own))
    }

    /// Copies each file that gave a take.
    pub(crate) fn copy_takes(&mut self, files: &[TakeFile]) -> Result<()> {
        let mut used = files.iter().filter(|it| !it.takes.is_empty());
        used.try_for_each(|it| self.copy(&it.path, &it.linked, "takes").map(drop))
    }

    /// `None` unless the file is in the folder already. A link that a person put there counts, wherever it leads.
    fn name_of(&self, file: &Path) -> Option<String> {
        let top = self.path.canonicalize().ok()?;
        let below_top = |path: PathBuf| {
            let above = path.ancestors().find(|it| it.canonicalize().is_ok_and(|it| it == top))?;
            let below = path.strip_prefix(above).ok()?;
            below.components().all(|it| it != Component::ParentDir).then(|| with_slashes(below))
        };
        [file.canonicalize(), std::path::absolute(file)].into_iter().flatten().find_map(below_top)
    }

    /// Writes the show, and then deletes what only the show before it needed. Gives a warning for each edit that
    /// the new show lacks.
    pub(crate) fn finish(self, write_show: impl FnOnce() -> Result<()>) -> Result<Vec<String>> {
        let is_own_show =
            self.keeps_old_show || !self.path.join(SHOW_FILE).exists() || self.is_unchanged(SHOW_FILE);
        let hashed = |name: &str| Some((name.to_owned(), hash_of(&self.path.join(name))?));
        let new = Written::from_iter(self.new.iter().filter_map(|it| hashed(it)));
        // If the show cannot be written, the new files must not pass for a person's the next time.
        written::write(&self.path, &self.earlier.clone().into_iter().chain(new.clone()).collect())?;
        let mut warnings =
            Vec::from_iter(self.keeps_old_show.then(|| self.set_old_show_aside()).transpose()?);
        write_show()?;
        let kept = self.kept.clone().into_iter().filter(|(name, _)| name != SHOW_FILE);
        let needed = kept.chain(new).chain(hashed(SHOW_FILE).filter(|_| is_own_show)).collect();
        written::write(&self.path, &needed)?;
        warnings.extend(self.delete_all_but(&needed));
        Ok(warnings)
    }

    /// Gives the warning that says where it is.
    fn set_old_show_aside(&self) -> Result<String> {
        let show = self.path.join(SHOW_FILE);
        let copy = self.path.join(self.free("show_before", false, |it| vec![format!("{it}.toml")]) + ".toml");
        outputs::bytes(&copy, false, &named(&show, file::read(&show))?)?;
        Ok(format!("the new show lacks your edits; copy them from {}", copy.display()))
    }

    /// Deletes what an earlier run wrote. Gives a warning for each file that stays because it has been edited.
    fn delete_all_but(&self, needed: &Written) -> Vec<String> {
        let mut warnings = Vec::new();
        for name in self.earlier.keys().filter(|it| *it != SHOW_FILE && !needed.contains_key(*it)) {
            let path = self.path.join(name);
            if path.exists() && !self.is_unchanged(name) {
                warnings.push(format!(
                    "{}: you have edited it, so it stays, but the show does not use it",
                    path.display()
                ));
            } else if !self.keeps_old_show {
                // What cannot be deleted does no harm. A folder goes only if it is empty.
                let _ = fs::remove_file(&path).and_then(|()| fs::remove_dir(path.parent().unwrap_or(&path)));
            }
        }
        warnings
    }
}

/// A package is a folder.
fn add_files(from: &Path, path: &Path, files: &mut BTreeSet<PathBuf>) {
    match fs::read_dir(from.join(path)) {
        Ok(entries) => entries
            .flatten()
            .filter(|it| !it.path().is_symlink())
            .for_each(|it| add_files(from, &path.join(it.file_name()), files)),
        Err(_) => drop(files.insert(path.into())),
    }
}

fn with_slashes(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|it| it.to_string_lossy())).join("/")
}
