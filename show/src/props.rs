//! The props of a registry's poses: finding their files, and describing them for receivers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use player_documents::{Error, Result, quoted, require};
use player_osc::MAX_PROP_BYTES;
use serde_json::{Value, json};

use crate::grip::Grip;
use crate::prop_file::PropFile;

const KINDS: [&str; 4] = ["glb", "gltf", "vrm", "fbx"];

/// What a held pose has in its hand.
#[derive(Clone, Debug)]
pub struct Prop {
    /// Where it is held.
    pub grip: Grip,
    /// `None` if its file was not found.
    pub model: Option<PropFile>,
    /// The JSON that the pose stream carries.
    pub description: String,
}

/// Looks for each file once, however many poses name it.
pub(crate) struct PropFinder {
    folders: Vec<PathBuf>,
    found: HashMap<String, Option<PropFile>>,
    pub warnings: Vec<String>,
}

impl PropFinder {
    /// The registry's own folder comes first.
    pub(crate) fn new(folders: Vec<PathBuf>) -> Self {
        Self { folders, found: HashMap::new(), warnings: Vec::new() }
    }

    /// A fault is only a warning, since the pose can be held without its prop.
    pub(crate) fn prop(&mut self, pose: &str, grip: Result<Grip>) -> Option<Prop> {
        let mut warn = |cause: Error| self.warnings.push(format!("pose {}, prop: {cause}", quoted(pose)));
        let grip = grip.map_err(&mut warn).ok()?;
        let find = || find(&grip.file, &self.folders).map_err(&mut warn).ok();
        let model = self.found.entry(grip.file.clone()).or_insert_with(find).clone();
        let objects = model.as_ref().map_or(&[][..], |it| &it.objects);
        let description = describe(&grip, objects).or_else(|_| describe(&grip, &[])).map_err(warn).ok()?;
        Some(Prop { grip, model, description })
    }
}

fn find(file: &str, folders: &[PathBuf]) -> Result<PropFile> {
    let kind = Path::new(file).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    require!(KINDS.contains(&&*kind), "{} is not a GLB, glTF, VRM or FBX file", quoted(file));
    let Some(path) = folders.iter().map(|it| it.join(file)).find(|it| it.is_file()) else {
        let expected = folders[0].join(file);
        return Err(Error::malformed(format!(
            "there is no {}, so the page cannot show it",
            expected.display()
        )));
    };
    Ok(PropFile::inspect(path, kind == "fbx"))
}

/// It has the file's name alone, since a path on this computer is nothing to a receiver.
fn describe(grip: &Grip, objects: &[Value]) -> Result<String> {
    let mut description = json!(grip);
    (description["file"], description["objects"]) = (grip.file.rsplit('/').next().into(), objects.into());
    let text = description.to_string();
    require!(text.len() <= MAX_PROP_BYTES, "its names are too long to be sent, so it is left out");
    Ok(text)
}
