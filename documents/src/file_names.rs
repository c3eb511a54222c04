//! The names that Windows does not allow a file.

use std::ffi::OsStr;
use std::path::Path;

use crate::{Result, quoted, require};

const RESERVED_SIGNS: &str = r#"<>:"/\|?*"#;

/// A file's name with nothing in it that any system refuses, or takes for a folder or a device.
pub fn portable_name(name: &str) -> String {
    let name = name.replace(is_reserved, "_");
    if is_device(&name) { format!("_{name}") } else { name }
}

/// Refuses a path that this system would not make an ordinary file of.
pub fn check_name(path: &Path) -> Result<()> {
    // To Windows, `a:b` is a hidden stream of the file `a`, and `con.json` is the screen.
    let new_parts = path.ancestors().take_while(|it| cfg!(windows) && !it.is_dir());
    for name in new_parts.filter_map(Path::file_name).map(OsStr::to_string_lossy) {
        require!(!name.contains(is_reserved), "Windows allows none of {RESERVED_SIGNS} in a name");
        require!(!is_device(&name), "Windows keeps the name {} for a device", quoted(&name));
    }
    Ok(())
}

fn is_reserved(sign: char) -> bool {
    sign.is_control() || RESERVED_SIGNS.contains(sign)
}

/// Whatever its ending.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or("").trim_end_matches(' ').to_ascii_lowercase();
    match stem.strip_prefix("com").or(stem.strip_prefix("lpt")) {
        Some(number) => number.chars().count() == 1 && "123456789¹²³".contains(number),
        None => ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*stem),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_and_the_names_of_devices_are_changed_and_their_likes_are_not() {
        assert_eq!(
            ["AC/DC: what?", "Aux.wav", "nul .tar.gz", "COM1"].map(portable_name),
            ["AC_DC_ what_", "_Aux.wav", "_nul .tar.gz", "_COM1"]
        );
        let fine = ["aux 1.wav", "com.wav", "com12", "conga.bvh", "曲.mp3"];
        assert_eq!(fine.map(portable_name), fine);
    }
}
