//! The name and the identifier under which a performance sends sACN.

use std::path::Path;

use player_mapping::SacnSource;
use player_show::ShowIdentity;

/// The identifier comes from this computer and the show file's place. So it lasts from run to run and through
/// edits, while a spare computer with the same show is another source.
pub(crate) fn of(ShowIdentity { name, file, .. }: &ShowIdentity) -> SacnSource {
    let file = file.as_ref().map(|file| file.canonicalize().unwrap_or(file.clone()));
    // Many shows are a `show.toml` in a folder that has the telling name.
    let folder = file.as_deref().and_then(Path::parent).and_then(Path::file_name).filter(|_| name == "show");
    let place = file.as_ref().map_or(name.as_bytes(), |file| file.as_os_str().as_encoded_bytes());
    let name = folder.map_or(name.into(), |folder| folder.to_string_lossy());
    SacnSource::new(&name, &[gethostname::gethostname().as_encoded_bytes(), place])
}
