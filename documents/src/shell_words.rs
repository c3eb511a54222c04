//! Does to a command's words what a Unix shell does, and what the shells of Windows leave to each program.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf, is_separator};

use wildmatch::WildMatch;

use crate::{Result, require};

/// The words of this program's command line. On Unix the shell has expanded them already.
pub fn own() -> Result<Vec<OsString>> {
    if cfg!(windows) {
        expand(env::args_os(), env::home_dir().as_deref())
    } else {
        Ok(env::args_os().collect())
    }
}

/// Puts `home` for a leading `~`, and the files that match for a name with `*` or `?`.
fn expand(words: impl Iterator<Item = OsString>, home: Option<&Path>) -> Result<Vec<OsString>> {
    let mut expanded = Vec::new();
    for word in words {
        let Some(text) = word.to_str() else {
            expanded.push(word);
            continue;
        };
        // "my takes\" arrives as `my takes"`, joined to whatever words follow it.
        if let Some((folder, _)) = text.split_once('"') {
            require!(
                !Path::new(folder).is_dir(),
                "{folder}: leave out the \\ at the end of this folder, which hides its closing quote"
            );
        }
        let path = at_home(text, home).unwrap_or_else(|| text.into());
        expanded.extend(matches(&path).unwrap_or_else(|| vec![path]).into_iter().map(OsString::from));
    }
    Ok(expanded)
}

fn at_home(word: &str, home: Option<&Path>) -> Option<PathBuf> {
    let below = word.strip_prefix('~').filter(|it| it.is_empty() || it.starts_with(is_separator))?;
    Some(home?.join(below.trim_start_matches(is_separator)))
}

/// `None` if there are none, because the word may be no path at all. Hidden files match only by their dot.
fn matches(path: &Path) -> Option<Vec<PathBuf>> {
    let name = path.file_name()?.to_str().filter(|it| it.contains(['*', '?']))?;
    let (pattern, folder) = (WildMatch::new_case_insensitive(name), path.parent()?);
    let entries = if folder.as_os_str().is_empty() { Path::new(".") } else { folder }.read_dir().ok()?;
    let names = entries.filter_map(|it| it.ok()?.file_name().into_string().ok());
    let fits = |it: &String| pattern.matches(it) && it.starts_with('.') == name.starts_with('.');
    let mut found = Vec::from_iter(names.filter(fits).map(|it| folder.join(it)));
    found.sort();
    Some(found).filter(|it| !it.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_name_files_are_changed() {
        let home = tempfile::tempdir().unwrap();
        for name in ["b [live].BVH", "a.bvh", "._a.bvh", "a.wav"] {
            std::fs::write(home.path().join(name), "").unwrap();
        }
        let expanded = |words: &[&str]| expand(words.iter().map(OsString::from), Some(home.path())).unwrap();
        assert_eq!(expanded(&["~/*.bvh"]), ["a.bvh", "b [live].BVH"].map(|it| home.path().join(it)));
        assert_eq!(expanded(&["~/*.mp3"]), [home.path().join("*.mp3")]);
        let others = ["~me", "7000 /hand hand*", "Who is it?", "The 12\" mix", "\"A\"", "", "steps/"];
        assert_eq!(expanded(&others), others);
    }
}
