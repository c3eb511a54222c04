//! Putting files in a dance's folder without losing any that a person put there.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use player_authoring::inputs::named;
use player_authoring::outputs;
use player_documents::{Fingerprint, file, portable_name};
use player_show::SHOW_FILE;

/// Lists the files that were written here. Only those are ever replaced or deleted. The show has its hash there.
const LIST_FILE: &str = ".written";
const MOST_LIST_BYTES: u64 = 16 << 20;

pub(crate) fn is_dance_folder(path: &Path) -> bool {
    path.join(LIST_FILE).is_file()
}

/// Names are paths from the folder, with forward slashes.
pub(crate) struct DanceFolder {
    pub path: PathBuf,
    /// The text of [`LIST_FILE`].
    list: String,
    /// What an earlier run wrote.
    earlier: BTreeSet<String>,
    /// What the new show needs.
    needed: BTreeSet<String>,
}

impl DanceFolder {
    pub(crate) fn new(path: &Path) -> Self {
        let list = file::read_at_most(&path.join(LIST_FILE), MOST_LIST_BYTES).unwrap_or_default();
        let is_inside = |name: &&str| {
            let place = path.join(name).parent().and_then(|it| it.canonicalize().ok());
            place
                .zip(path.canonicalize().ok())
                .is_some_and(|(place, folder)| place.starts_with(&folder) && place != folder)
        };
        let list = String::from_utf8_lossy(&list).into_owned();
        let earlier = list.lines().filter(is_inside).map(String::from).collect();
        Self { path: path.into(), list, earlier, needed: BTreeSet::new() }
    }

    /// Leaves alone what was written earlier at these paths, or below them.
    pub(crate) fn keep<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) {
        let paths = Vec::from_iter(paths.into_iter().filter_map(|it| it.canonicalize().ok()));
        let is_kept = |name: &&String| {
            self.path.join(name).canonicalize().is_ok_and(|it| paths.iter().any(|kept| it.starts_with(kept)))
        };
        self.needed.extend(Vec::from_iter(self.earlier.iter().filter(is_kept).cloned()));
    }

    /// Takes the name `start` + `ending`, with a number between them if it is not free.
    pub(crate) fn claim(&mut self, start: &str, ending: &str) -> String {
        let name = self.free(start, |it| vec![format!("{it}{ending}")]) + ending;
        self.needed.insert(name.clone());
        name
    }

    fn free(&self, start: &str, names: impl Fn(&str) -> Vec<String>) -> String {
        // Other computers do not tell capitals apart.
        let is_needed = |name: &String| self.needed.iter().any(|it| it.to_lowercase() == name.to_lowercase());
        let is_free = |name: &String| {
            !is_needed(name)
                && (self.earlier.contains(name) || self.path.join(name).symlink_metadata().is_err())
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
        let start =
            self.free(&format!("{into}/{stem}"), |start| files.iter().map(|it| name(start, it)).collect());
        for path in &files {
            let (original, copy) = (from.join(path), name(&start, path));
            let mut original = File::open(&original).with_context(|| original.display().to_string())?;
            let place = self.path.join(&copy);
            self.needed.insert(copy);
            named(&place, file::write(&place, true, |out| Ok(std::io::copy(&mut original, out).map(drop)?)))?;
        }
        Ok(name(&start, &own))
    }

    /// `None` unless the file is in the folder already.
    fn name_of(&self, file: &Path) -> Option<String> {
        Some(with_slashes(file.canonicalize().ok()?.strip_prefix(self.path.canonicalize().ok()?).ok()?))
    }

    /// As [`Self::finish`], for a whole new show. One that has been edited since it was written is first copied, to
    /// the path that this gives.
    pub(crate) fn finish_with_new_show(mut self, text: &str) -> Result<Option<PathBuf>> {
        let (show, entry) =
            (self.path.join(SHOW_FILE), |it| format!("{SHOW_FILE} {}", Fingerprint::of_bytes(it)));
        let earlier = show.exists().then(|| named(&show, file::read(&show))).transpose()?;
        let edited = earlier.as_ref().filter(|it| !self.list.lines().any(|line| line == entry(it)));
        let copy = self.path.join(self.free("show_before", |it| vec![format!("{it}.toml")]) + ".toml");
        edited.map(|bytes| outputs::bytes(&copy, false, bytes)).transpose()?;
        self.needed.insert(entry(text.as_bytes()));
        self.finish(|| outputs::bytes(&show, true, text.as_bytes()))?;
        Ok(edited.map(|_| copy))
    }

    /// Writes the show, and then deletes what only the show before it needed.
    pub(crate) fn finish(self, write_show: impl FnOnce() -> Result<()>) -> Result<()> {
        let list = |names: &BTreeSet<String>| {
            outputs::bytes(
                &self.path.join(LIST_FILE),
                true,
                String::from_iter(names.iter().map(|it| it.clone() + "\n")).as_bytes(),
            )
        };
        list(&self.needed)?;
        write_show()?;
        for path in self.earlier.difference(&self.needed).map(|it| self.path.join(it)) {
            // What cannot be deleted does no harm. A folder goes only if it is empty.
            let _ = fs::remove_file(&path).and_then(|()| fs::remove_dir(path.parent().unwrap_or(&path)));
        }
        Ok(())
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
