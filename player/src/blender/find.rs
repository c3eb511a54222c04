//! Where Blender is.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub(super) const ADVICE: &str =
    "set PLAYER_BLENDER to the executable of Blender 4.2 or later, or to a Python that has bpy";

pub(super) fn blender() -> Result<PathBuf> {
    if let Some(chosen) = env::var_os("PLAYER_BLENDER").filter(|chosen| !chosen.is_empty()) {
        return Ok(program_in(chosen.as_ref()).unwrap_or(chosen.into()));
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let installed = install_folders().into_iter().flat_map(|folder| versions_in(&folder));
    (env::split_paths(&path).chain(installed))
        .find_map(|folder| program_in(&folder))
        .with_context(|| format!("no Blender was found; {ADVICE}"))
}

pub(super) fn is_python(program: &Path) -> bool {
    lower_case_name(program).starts_with("python")
}

fn lower_case_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn program_in(folder: &Path) -> Option<PathBuf> {
    let inside = ["blender", "blender.exe", "Contents/MacOS/Blender"].map(|name| folder.join(name));
    inside.into_iter().find(|program| program.is_file())
}

/// Where Blender's installers put it, and where people unpack its archive.
fn install_folders() -> Vec<PathBuf> {
    let windows = env::var_os("ProgramFiles").map(|folder| Path::new(&folder).join("Blender Foundation"));
    let home = env::home_dir().into_iter().flat_map(|home| [home.join("Applications"), home]);
    windows.into_iter().chain(home).chain(["/Applications", "/opt"].map(PathBuf::from)).collect()
}

/// Newest first.
fn versions_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<_> = entries.filter(|path| lower_case_name(path).starts_with("blender")).collect();
    found.sort_by(|a, b| b.cmp(a));
    found
}
