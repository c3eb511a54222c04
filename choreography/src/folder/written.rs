//! The list of the files that were written in a dance's folder. Only those are ever replaced or deleted.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use anyhow::Result;
use player_authoring::outputs;
use player_documents::{ContentHash, file};
use player_show::SHOW_FILE;

const LIST_FILE: &str = ".written";
const MOST_LIST_BYTES: u64 = 16 << 20;

/// Each file's path from the folder, and the hash that it was written with. That tells whether it has been edited.
pub(super) type Written = BTreeMap<String, u128>;

pub(crate) fn is_dance_folder(path: &Path) -> bool {
    path.join(LIST_FILE).is_file()
}

/// The folder may be anyone's, so a path that leads out of it counts for nothing.
pub(super) fn read(folder: &Path) -> Written {
    let list = file::read_at_most(&folder.join(LIST_FILE), MOST_LIST_BYTES).unwrap_or_default();
    let is_below = |name: &str| {
        let place = folder.join(name).parent().and_then(|it| it.canonicalize().ok());
        place
            .zip(folder.canonicalize().ok())
            .is_some_and(|(place, top)| place.starts_with(&top) && place != top)
    };
    let entry = |line: &str| {
        let (hash, name) = line.split_once(' ').filter(|(_, name)| *name == SHOW_FILE || is_below(name))?;
        Some((name.into(), u128::from_str_radix(hash, 16).ok()?))
    };
    String::from_utf8_lossy(&list).lines().filter_map(entry).collect()
}

pub(super) fn write(folder: &Path, written: &Written) -> Result<()> {
    let lines = String::from_iter(written.iter().map(|(name, hash)| format!("{hash:032x} {name}\n")));
    outputs::bytes(&folder.join(LIST_FILE), true, lines.as_bytes())
}

/// `None` if no file is there.
pub(super) fn hash_of(path: &Path) -> Option<u128> {
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    Some(u128::from_le_bytes(ContentHash::of_stream(file).ok()?.0))
}
