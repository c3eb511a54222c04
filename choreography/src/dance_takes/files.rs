//! Which files are takes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use player_authoring::take_beats::tempo_file_beside;

use crate::folder::is_dance_folder;

const ENDINGS: [&str; 7] = ["bvh", "fbx", "glb", "gltf", "vrma", "vmd", "json"];
const MOST_FILES: usize = 2000;
const MOST_ENTRIES: usize = 100_000;
const DEEPEST: usize = 8;

/// Each path that is a file, and the takes in each that is a folder, in the order of their names.
pub(super) fn take_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let (mut files, mut entries) = (Vec::new(), 0);
    for path in paths {
        let before = files.len();
        if path.metadata().with_context(|| path.display().to_string())?.is_dir() && !is_package(path) {
            add_folder(path, 0, &mut files, &mut entries)?;
            let endings = ENDINGS.join(", .");
            ensure!(
                files.len() > before,
                "{}: it holds no take, which would end in .{endings}",
                path.display()
            );
        } else {
            files.push(path.clone());
        }
    }
    ensure!(files.len() <= MOST_FILES, "that is {} takes, and the limit is {MOST_FILES}", files.len());
    let tempo_files = Vec::from_iter(files.iter().filter_map(|take| tempo_file_beside(take)));
    let mut seen = std::collections::HashSet::new();
    files.retain(|it| !tempo_files.contains(it) && seen.insert(it.canonicalize().unwrap_or(it.clone())));
    Ok(files)
}

fn is_package(folder: &Path) -> bool {
    folder.join("manifest.json").is_file()
}

fn add_folder(folder: &Path, depth: usize, files: &mut Vec<PathBuf>, entries: &mut usize) -> Result<()> {
    let listed = fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    let mut paths = Vec::from_iter(listed.flatten().map(|it| it.path()).take(MOST_ENTRIES + 1));
    *entries += paths.len();
    ensure!(
        *entries <= MOST_ENTRIES,
        "{}: over {MOST_ENTRIES} files; name a folder of takes",
        folder.display()
    );
    paths.sort();
    // On a USB stick, macOS writes a hidden `._NAME` beside each file.
    for path in
        paths.into_iter().filter(|it| !it.file_name().unwrap_or_default().to_string_lossy().starts_with('.'))
    {
        let ending = path.extension().unwrap_or_default();
        if !path.is_dir() {
            files.extend(ENDINGS.iter().any(|it| ending.eq_ignore_ascii_case(it)).then_some(path.clone()));
        } else if is_package(&path) {
            files.push(path);
        } else if depth < DEEPEST && !is_dance_folder(&path) {
            add_folder(&path, depth + 1, files, entries)?;
        }
    }
    Ok(())
}
