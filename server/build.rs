//! Builds the page in `web/` with npm, and lists its files for the binary to carry.
//!
//! `PLAYER_PAGE` names a folder in which it has been built already, or is `none`. Without npm the player is built
//! all the same, and says what it lacks.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SOURCE: &str = "../web";

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rerun-if-env-changed=PLAYER_PAGE");
    let built = match env::var_os("PLAYER_PAGE") {
        Some(word) if word == "none" => Err("PLAYER_PAGE was none".into()),
        Some(folder) => {
            println!("cargo::rerun-if-changed={}", Path::new(&folder).display());
            Ok(folder.into())
        }
        None => build(&out.join("web")),
    };
    let (files, cause) =
        match built.and_then(|folder: PathBuf| Ok(fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?)) {
            Ok(files) => (files, String::new()),
            Err(cause) => {
                println!("cargo::warning=the player will have no page: {cause}");
                (Vec::new(), cause.to_string())
            }
        };
    let row = |file: &fs::DirEntry| format!("({:?}, include_bytes!({:?})),", file.file_name(), file.path());
    let rows = String::from_iter(files.iter().map(row));
    Ok(fs::write(
        out.join("page.rs"),
        format!("const FILES: &[(&str, &[u8])] = &[{rows}];\nconst WHY_NO_PAGE: &str = {cause:?};\n"),
    )?)
}

/// It is built in a copy, because a build may not write into its source.
fn build(copy: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let _ = fs::remove_dir_all(copy.join("src"));
    copy_folder(Path::new(SOURCE), copy)?;
    for arguments in
        [&["ci", "--ignore-scripts", "--omit=dev", "--no-audit", "--no-fund"][..], &["run", "build"]]
    {
        let done = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
            .args(arguments)
            .current_dir(copy)
            .output();
        if !done.as_ref().is_ok_and(|it| it.status.success()) {
            // A file that never exists makes Cargo try again next time, when npm may be there.
            println!("cargo::rerun-if-changed={}", copy.join("never").display());
            let said = done.map_err(|_| "npm was not found")?.stderr;
            let said = String::from_utf8_lossy(&said);
            return Err(format!("npm {} failed: {}", arguments[0], said.lines().next().unwrap_or("")).into());
        }
    }
    Ok(copy.join("dist"))
}

fn copy_folder(from: &Path, to: &Path) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let (name, path) = entry.map(|it| (it.file_name(), it.path()))?;
        if name == "node_modules" || name == "dist" {
            continue;
        }
        println!("cargo::rerun-if-changed={}", path.display());
        if path.is_dir() {
            copy_folder(&path, &to.join(name))?
        } else {
            fs::copy(&path, to.join(name)).map(drop)?
        }
    }
    Ok(())
}
