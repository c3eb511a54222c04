//! The files and folders that hold an output until it is whole, and their removal if the program is interrupted.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Each one that this process has made. Whoever holds the lock cannot be interrupted.
static MADE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Makes a temporary file or folder. Its name is hidden, and shows whose it is if a killed process leaves it.
pub fn make<T: AsRef<Path>>(make: impl FnOnce(&tempfile::Builder) -> io::Result<T>) -> io::Result<T> {
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    made.retain(|path| path.exists());
    make(tempfile::Builder::new().prefix(".player-partial-")).inspect(|it| made.push(it.as_ref().into()))
}

/// For a short step that adds to a temporary folder, or moves things in or out of one.
pub fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    let _held = MADE.lock();
    step()
}

/// Removes them all. The process must end next: any thread that goes on writing will wait for ever.
pub fn discard_all() {
    let made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    made.iter().for_each(|path| _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)));
    std::mem::forget(made);
}
