//! Finding the pose in which a skin was bound, for a glTF that was saved in another.
//!
//! A character is bound standing straight, with flat feet and open hands, and retargeting relies on that.

use glam::{DAffine3, DMat4};
use player_documents::{Result, Within};

use super::accessors::AccessorReader;
use super::file::GltfFile;
use crate::takes::node_tree::{NodeTree, SceneNode, nearest_rotation};

/// A joint that is turned by less, in radians, is in its bind pose.
const UNPOSED: f64 = 0.05;
/// A pose that turns the whole body further, in radians, is taken for a difference of axes.
const MOST_LEAN: f64 = 1.0;

/// New rests for the nodes that are not as they were bound.
pub(super) fn changes(file: &GltfFile, tree: &NodeTree) -> Result<Vec<(usize, DAffine3)>> {
    let skins = file.document.skins.iter().enumerate();
    let Some((number, skin)) = skins.max_by_key(|(_, skin)| skin.joints.len()) else { return Ok(Vec::new()) };
    let Some(accessor) = skin.inverse_bind_matrices else { return Ok(Vec::new()) };
    let matrices = AccessorReader::new(file).read(accessor, 16).within(|| format!("skin {number}"))?;
    let mut bound = vec![None; tree.nodes.len()];
    for (&node, cells) in skin.joints.iter().zip(matrices.chunks(16)) {
        let inverse =
            DAffine3::from_mat4(DMat4::from_cols_array(&std::array::from_fn(|at| cells[at].into())));
        bound[node] = Some(inverse).filter(|it| it.matrix3.determinant().is_normal()).map(|it| it.inverse());
    }

    // Writers leave junk in the matrices of joints that move no skin, which shows as a bone of another length.
    let as_bound = |node: usize| {
        let SceneNode { parent, rest, .. } = &tree.nodes[node];
        let local = bound[(*parent)?]?.inverse() * bound[node]?;
        let is_valid = local.translation.distance(rest.translation) < 0.01 * rest.translation.length();
        Some((node, local)).filter(|_| is_valid && is_near(local, *rest, f64::INFINITY))
    };
    let mut changes: Vec<_> = tree.joint_nodes.iter().filter_map(|&node| as_bound(node)).collect();
    if changes.iter().all(|&(node, local)| is_near(local, tree.nodes[node].rest, UNPOSED)) {
        return Ok(Vec::new());
    }

    // The hips have moved as well as turned. They were bound in the scene's space, or in that of the mesh.
    let hips = tree.skeleton.joint(player_skeleton::Role::Hips).map(|joint| tree.joint_nodes[joint]);
    if let Some(hips) = hips.filter(|&hips| as_bound(hips).is_none())
        && let Some(own) = bound[hips]
    {
        let above = tree.nodes[hips].parent.map_or(DAffine3::IDENTITY, |parent| tree.rest_world[parent]);
        let mesh = file.document.nodes.iter().position(|node| node.skin == Some(number));
        let spaces = [DAffine3::IDENTITY, above].into_iter().chain(mesh.map(|mesh| tree.rest_world[mesh]));
        let mut locals = spaces.map(|space| above.inverse() * space * own);
        changes.extend(
            locals.find(|&local| is_near(local, tree.nodes[hips].rest, MOST_LEAN)).map(|it| (hips, it)),
        );
    }
    Ok(changes)
}

/// Whether two transforms have one size, and are turned apart by less than `angle`.
fn is_near(a: DAffine3, b: DAffine3, angle: f64) -> bool {
    let turns = nearest_rotation(a.matrix3).zip(nearest_rotation(b.matrix3));
    (a.matrix3.determinant() / b.matrix3.determinant() - 1.0).abs() < 0.05
        && turns.is_some_and(|(a, b)| a.angle_between(b) < angle)
}
