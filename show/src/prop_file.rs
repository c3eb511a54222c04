//! What is in a prop's file, short of its meshes.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use player_documents::file::read_at_most;
use serde_json::{Value, json};

/// The most that is read of a glTF's JSON, or of an FBX file.
const MAX_BYTES: u64 = 64 << 20;

/// A prop's model on the disk.
#[derive(Clone, Debug)]
pub struct PropFile {
    /// A GLB, glTF, VRM or FBX file.
    pub path: PathBuf,
    /// The URIs of the files that a glTF links to.
    pub linked: Vec<String>,
    /// The name and the location of each of its top objects, as Blender imports them.
    pub(crate) objects: Vec<Value>,
}

impl PropFile {
    /// A file that cannot be understood has no objects here. Whoever shows it says what is wrong with it.
    pub(crate) fn inspect(path: PathBuf, is_fbx: bool) -> Self {
        if is_fbx {
            return Self { linked: Vec::new(), objects: fbx_objects(&path).unwrap_or_default(), path };
        }
        let document = gltf_document(&path).unwrap_or_default();
        let parts = ["buffers", "images"].into_iter().flat_map(|key| document[key].as_array()).flatten();
        let linked = parts.filter_map(|it| it["uri"].as_str()).filter(|it| !it.starts_with("data:"));
        Self { linked: linked.map(String::from).collect(), objects: gltf_objects(&document), path }
    }
}

fn object(name: &str, location: [f64; 3]) -> Value {
    let [x, y, z] = location.map(|it| (it * 1e4).round() / 1e4 + 0.0);
    json!([name, x, y, z])
}

fn gltf_document(path: &Path) -> Option<Value> {
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.by_ref().take(20).read_to_end(&mut bytes).ok()?;
    let mut length = MAX_BYTES;
    if bytes.starts_with(b"glTF") {
        length = length.min(u32::from_le_bytes(*bytes.get(12..)?.first_chunk()?).into());
        bytes.clear();
    }
    file.take(length).read_to_end(&mut bytes).ok()?;
    serde_json::from_str(player_documents::text(&bytes).ok()?.trim_end_matches('\0')).ok()
}

fn gltf_objects(document: &Value) -> Vec<Value> {
    let item = |list: &str, index: &Value| document[list].get(index.as_u64()? as usize);
    let top = |index: &Value| {
        let node = item("nodes", index)?;
        let name = node["name"].as_str().or_else(|| item("meshes", &node["mesh"])?["name"].as_str());
        let [x, y, z] = [0, 1, 2].map(|axis| {
            node["translation"][axis].as_f64().or(node["matrix"][12 + axis].as_f64()).unwrap_or(0.0)
        });
        Some(object(name.unwrap_or(&format!("Node_{index}")), [x, -z, y]))
    };
    let scene = item("scenes", &document["scene"]).unwrap_or(&document["scenes"][0]);
    scene["nodes"].as_array().into_iter().flatten().filter_map(top).collect()
}

fn fbx_objects(path: &Path) -> Option<Vec<Value>> {
    let limited = || ufbx::AllocatorOpts { memory_limit: 4 * MAX_BYTES as usize, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        temp_allocator: limited(),
        result_allocator: limited(),
        ignore_all_content: true,
        target_axes: ufbx::CoordinateAxes::right_handed_z_up(),
        target_unit_meters: 1.0,
        ..Default::default()
    };
    let scene = ufbx::load_memory(&read_at_most(path, MAX_BYTES).ok()?, options).ok()?;
    let top = |node: &ufbx::Node| {
        let ufbx::Matrix { m03, m13, m23, .. } = node.node_to_world;
        object(&node.element.name, [m03, m13, m23])
    };
    Some(scene.root_node.children.iter().map(|it| top(it)).collect())
}
