//! The props of a registry's poses: finding their files, and describing them for receivers.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use player_documents::{Error, Result, quoted, require};
use player_osc::MAX_PROP_BYTES;
use serde_json::{Value, json};

use crate::grip::Grip;

const KINDS: [&str; 4] = ["glb", "gltf", "vrm", "fbx"];
/// The most that is read of a glTF's JSON.
const MAX_JSON_BYTES: u64 = 64 << 20;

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

/// A prop's model on the disk.
#[derive(Clone, Debug)]
pub struct PropFile {
    /// A GLB, glTF, VRM or FBX file.
    pub path: PathBuf,
    /// The URIs of the files that a glTF links to.
    pub linked: Vec<String>,
    /// The name and the location of each of a glTF's top objects, as Blender imports them.
    objects: Vec<Value>,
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
    let document = if kind == "fbx" { Value::Null } else { gltf_document(&path).unwrap_or_default() };
    let parts = ["buffers", "images"].into_iter().flat_map(|key| document[key].as_array()).flatten();
    let linked = parts.filter_map(|it| it["uri"].as_str()).filter(|it| !it.starts_with("data:"));
    Ok(PropFile { linked: linked.map(String::from).collect(), objects: top_objects(&document), path })
}

/// Only the JSON is read, as the meshes are of no use here.
fn gltf_document(path: &Path) -> Option<Value> {
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.by_ref().take(20).read_to_end(&mut bytes).ok()?;
    let mut length = MAX_JSON_BYTES;
    if bytes.starts_with(b"glTF") {
        length = length.min(u32::from_le_bytes(*bytes.get(12..)?.first_chunk()?).into());
        bytes.clear();
    }
    file.take(length).read_to_end(&mut bytes).ok()?;
    serde_json::from_str(player_documents::text(&bytes).ok()?.trim_end_matches('\0')).ok()
}

fn top_objects(document: &Value) -> Vec<Value> {
    let item = |list: &str, index: &Value| document[list].get(index.as_u64()? as usize);
    let object = |index: &Value| {
        let node = item("nodes", index)?;
        let name = node["name"].as_str().or_else(|| item("meshes", &node["mesh"])?["name"].as_str());
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let value = node["translation"][axis].as_f64().or(node["matrix"][12 + axis].as_f64());
            (value.unwrap_or(0.0) * 1e4).round() / 1e4
        });
        Some(json!([name.map_or(format!("Node_{index}"), String::from), x, 0.0 - z, y]))
    };
    let scene = item("scenes", &document["scene"]).unwrap_or(&document["scenes"][0]);
    scene["nodes"].as_array().into_iter().flatten().filter_map(object).collect()
}

/// It has the file's name alone, since a path on this computer is nothing to a receiver.
fn describe(grip: &Grip, objects: &[Value]) -> Result<String> {
    let mut description = json!(grip);
    (description["file"], description["objects"]) = (grip.file.rsplit('/').next().into(), objects.into());
    let text = description.to_string();
    require!(text.len() <= MAX_PROP_BYTES, "its names are too long to be sent, so it is left out");
    Ok(text)
}
