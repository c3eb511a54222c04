//! What the VRM and VRMA extensions say of a glTF's nodes: their roles, and the face's expressions.

use player_documents::{Result, Within};
use player_skeleton::Role;
use serde_json::Value;

use super::document::{GltfDocument, item};
use crate::loose_json::{fields, index, list};

/// The two versions differ in which way the character faces, and in the names of thumbs and expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VrmVersion {
    /// 0.x, whose character faces -Z in the file.
    Zero,
    /// 1.0, whose character faces +Z, as in any glTF.
    One,
}

/// One morph target that a face shape moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MorphTarget {
    /// The glTF node that has the mesh.
    pub node: usize,
    /// Which of the mesh's targets.
    pub index: usize,
    /// The target's weight when the shape shows in full.
    pub weight: f64,
}

pub(super) fn version(document: &GltfDocument) -> Option<VrmVersion> {
    let versions = [("VRMC_vrm", VrmVersion::One), ("VRM", VrmVersion::Zero)];
    versions.into_iter().find(|(name, _)| document.extensions[name].is_object()).map(|(_, version)| version)
}

/// The extension of a VRMA file.
pub(super) fn animation(document: &GltfDocument) -> Option<&Value> {
    document.extensions.get("VRMC_vrm_animation")
}

/// For each node, the role that the file gives it.
pub(super) fn roles(document: &GltfDocument) -> Result<Vec<Option<Role>>> {
    let stated: Vec<_> = if version(document) == Some(VrmVersion::Zero) {
        let bones = list(&document.extensions["VRM"]["humanoid"]["humanBones"]);
        bones.map(|bone| (bone["bone"].as_str().and_then(Role::from_vrm0_name), bone)).collect()
    } else {
        let bones =
            &animation(document).unwrap_or(&document.extensions["VRMC_vrm"])["humanoid"]["humanBones"];
        // Drafts of 1.0 kept the thumbs of 0.x.
        let has_old_thumbs = fields(bones).any(|(name, _)| name.ends_with("ThumbIntermediate"));
        let role = if has_old_thumbs { Role::from_vrm0_name } else { Role::from_vrm1_name };
        fields(bones).map(|(name, bone)| (role(name), bone)).collect()
    };
    let (mut roles, mut taken) = (vec![None; document.nodes.len()], Vec::new());
    for (role, bone) in stated {
        if let (Some(role), Some(node)) = (role.filter(|role| !taken.contains(role)), index(&bone["node"])) {
            item(&roles, node, "node").within(|| format!("the humanoid bone {}", role.vrm1_name()))?;
            roles[node].get_or_insert(role);
            taken.push(role);
        }
    }
    Ok(roles)
}

/// A VRM's expressions, each with the morph targets that it moves.
pub(super) fn expressions(document: &GltfDocument) -> Vec<(String, Vec<MorphTarget>)> {
    let target = |node: Option<usize>, bind: &Value, full: f64| {
        let (node, index) = (node?, index(&bind["index"])?);
        let targets = &document.meshes.get(document.nodes.get(node)?.mesh?)?.primitives.first()?.targets;
        (index < targets.len()).then(|| MorphTarget {
            node,
            index,
            weight: bind["weight"].as_f64().unwrap_or(full) / full,
        })
    };
    if version(document) == Some(VrmVersion::One) {
        let expression = |(name, expression): (&String, &Value)| {
            let binds = list(&expression["morphTargetBinds"]);
            (name.clone(), binds.filter_map(|bind| target(index(&bind["node"]), bind, 1.0)).collect())
        };
        return named_expressions(&document.extensions["VRMC_vrm"]).map(expression).collect();
    }
    let mut node_of_mesh = vec![None; document.meshes.len()];
    for (index, node) in document.nodes.iter().enumerate().rev() {
        node.mesh.and_then(|mesh| node_of_mesh.get_mut(mesh)).into_iter().for_each(|it| *it = Some(index));
    }
    let group = |group: &Value| {
        let preset = group["presetName"].as_str().filter(|preset| !["", "unknown"].contains(preset));
        let node = |bind: &Value| *node_of_mesh.get(index(&bind["mesh"])?)?;
        let targets = list(&group["binds"]).filter_map(|bind| target(node(bind), bind, 100.0));
        Some((preset.or(group["name"].as_str())?.to_owned(), targets.collect()))
    };
    list(&document.extensions["VRM"]["blendShapeMaster"]["blendShapeGroups"]).filter_map(group).collect()
}

/// A VRMA's expressions, each with the node whose x is its weight.
pub(super) fn expression_nodes(extension: &Value) -> impl Iterator<Item = (String, usize)> {
    named_expressions(extension).filter_map(|(name, it)| Some((name.clone(), index(&it["node"])?)))
}

fn named_expressions(extension: &Value) -> impl Iterator<Item = (&String, &Value)> {
    ["preset", "custom"].into_iter().flat_map(|kind| fields(&extension["expressions"][kind]))
}
