//! Opening an FBX file, and finding its skeleton and its face shapes.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use player_documents::{Error, Result, require};
use player_skeleton::{Role, Skeleton};
use ufbx::{AllocatorOpts, BlendChannel, BlendDeformer, ErrorType, Node, Scene, SceneRoot, SkinCluster};

use crate::take_limits::{MAX_FBX_MEMORY, MAX_NODES};
use crate::takes::node_tree::{FROM_Y_UP, FileSpace, NodeKind, NodeTree, SceneNode};
use crate::takes::options::TakeOptions;
use crate::takes::shape_names::grouped;

/// Which half of a file is needed. The other is not decoded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FbxPart {
    Animation,
    Meshes,
}

pub(crate) struct FbxScene {
    pub(crate) scene: SceneRoot,
    /// Its nodes are numbered as the scene's are.
    pub(crate) tree: NodeTree,
    /// For each of the skeleton's face shapes, the numbers of its blend channels.
    pub(crate) shapes: Vec<Vec<usize>>,
}

impl FbxScene {
    pub(crate) fn read(bytes: &[u8], part: FbxPart, options: &TakeOptions) -> Result<Self> {
        let scene = load(bytes, part)?;
        require!(scene.nodes.len() <= MAX_NODES => TooLarge, "more than the {MAX_NODES} nodes that can be imported");
        let channels = scene.blend_deformers.iter().flat_map(|deformer| {
            deformer.channels.iter().map(|it| (shape_name(deformer, it), it.element.typed_id as usize))
        });
        let (names, shapes): (Vec<_>, _) = grouped(channels)?.into_iter().unzip();
        let (names, space) =
            (Vec::from_iter(names.iter().map(String::as_str)), options.space(space(&scene))?);

        // The nodes' own values are often a frame of the animation, so the pose of binding is a better rest.
        // Some writers give it in other axes than the scene's, and then it does not stand up.
        let as_saved = NodeTree::new(scene_nodes(&scene, &[]), &names, space)?;
        let as_bound = NodeTree::new(scene_nodes(&scene, &bind_pose(&scene)), &names, space).ok();
        let is_valid = |bound: &NodeTree| stands(&bound.skeleton) || !stands(&as_saved.skeleton);
        let tree = as_bound.filter(is_valid).unwrap_or(as_saved);
        Ok(Self { scene, tree, shapes })
    }
}

fn load(bytes: &[u8], part: FbxPart) -> Result<SceneRoot> {
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        temp_allocator: limited_memory(),
        result_allocator: limited_memory(),
        ignore_geometry: part == FbxPart::Animation,
        ignore_embedded: part == FbxPart::Animation,
        ignore_animation: part == FbxPart::Meshes,
        generate_missing_normals: true,
        clean_skin_weights: true,
        // With these, every node's place is its parent's times its own, as in glTF.
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        ..ufbx::LoadOpts::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| explain(&error))
}

pub(super) fn limited_memory() -> AllocatorOpts {
    AllocatorOpts { memory_limit: MAX_FBX_MEMORY, ..AllocatorOpts::default() }
}

pub(super) fn explain(error: &ufbx::Error) -> Error {
    match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => Error::TooLarge(format!(
            "it unpacks to more than the {} MiB that an FBX file may",
            MAX_FBX_MEMORY >> 20
        )),
        ErrorType::UnsupportedVersion => {
            Error::Unsupported("this version of FBX is not read; export it again".into())
        }
        ErrorType::TruncatedFile => Error::malformed("the FBX ends too soon; it may have been cut short"),
        _ => Error::malformed(format!(
            "the FBX is damaged or cut short ({})",
            error.description.to_lowercase()
        )),
    }
}

fn space(scene: &Scene) -> FileSpace {
    let directions = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z];
    let ufbx::CoordinateAxes { right, up, front } = scene.settings.axes;
    let [right, up, front] =
        [right, up, front].map(|axis| directions.get(axis as usize).copied().unwrap_or_default());
    let axes = DMat3::from_cols(right, -front, up).transpose();
    FileSpace {
        axes: if axes.determinant() == 0.0 { FROM_Y_UP } else { axes },
        scale: scene.settings.unit_meters,
    }
}

/// Maya puts the deformer's name before each of its channels'.
fn shape_name(deformer: &BlendDeformer, channel: &BlendChannel) -> String {
    let name: &str = &channel.element.name;
    format!(
        "{:.64}",
        name.strip_prefix(&*deformer.element.name).and_then(|it| it.strip_prefix('.')).unwrap_or(name)
    )
}

/// The number of the node that a cluster of a skin follows.
pub(crate) fn cluster_node(cluster: &SkinCluster) -> Option<usize> {
    let node = cluster.bone_node.as_ref()?;
    Some(number(if node.is_scale_helper { node.parent.as_ref()? } else { node }))
}

pub(crate) fn number(node: &Node) -> usize {
    node.element.typed_id as usize
}

/// For each node, where it was in the scene when a skin was bound, if the file says.
fn bind_pose(scene: &Scene) -> Vec<Option<DAffine3>> {
    let poses = scene.poses.iter().filter(|pose| pose.is_bind_pose).flat_map(|pose| pose.bone_poses.iter());
    let posed =
        poses.filter(|it| !it.bone_node.is_scale_helper).map(|it| (number(&it.bone_node), &it.bone_to_world));
    let skinned = scene.skin_clusters.iter().filter_map(|it| Some((cluster_node(it)?, &it.bind_to_world)));
    let mut bound = vec![None; scene.nodes.len()];
    for (node, matrix) in posed.chain(skinned) {
        bound[node] = Some(affine(matrix)).filter(|it| it.matrix3.determinant().is_normal()).or(bound[node]);
    }
    bound
}

/// A node rests where it was `bound`, or else as it was saved.
fn scene_nodes(scene: &Scene, bound: &[Option<DAffine3>]) -> Vec<SceneNode> {
    let bound = |node: usize| bound.get(node).copied().flatten();
    let (mut nodes, mut world) = (Vec::new(), vec![DAffine3::IDENTITY; scene.nodes.len()]);
    // ufbx lists parents before their children.
    for (index, node) in scene.nodes.iter().enumerate() {
        let parent = node.parent.as_deref().map(number);
        let above = parent.map_or(DAffine3::IDENTITY, |parent| world[parent]);
        let rest = match bound(index) {
            Some(own) if above.matrix3.determinant().is_normal() => above.inverse() * own,
            // The bind matrix of its parent includes the scale.
            _ if node.is_scale_helper && parent.and_then(bound).is_some() => DAffine3::IDENTITY,
            _ => from_transform(&node.local_transform),
        };
        world[index] = above * rest;
        nodes.push(SceneNode {
            name: node.element.name.to_string(),
            parent,
            rest,
            kind: kind(node),
            role: None,
        });
    }
    for node in scene.skin_clusters.iter().filter_map(|cluster| cluster_node(cluster)) {
        if nodes[node].kind != NodeKind::Helper {
            nodes[node].kind = NodeKind::Bone;
        }
    }
    nodes
}

fn kind(node: &Node) -> NodeKind {
    // ufbx moves what is attached to a node to its helper, if it has one.
    let holder = node.scale_helper.as_deref().unwrap_or(node);
    if node.is_root || node.is_scale_helper {
        NodeKind::Helper
    } else if holder.bone.is_some() {
        NodeKind::Bone
    } else if holder.attrib.is_none() || holder.attrib_type == ufbx::ElementType::Empty {
        NodeKind::Unmarked
    } else {
        NodeKind::Attachment
    }
}

/// Whether the feet are well below the shoulders at rest.
fn stands(skeleton: &Skeleton) -> bool {
    let rest = skeleton.rest_world();
    let [foot, arm] = [Role::LeftFoot, Role::LeftUpperArm].map(|role| skeleton.joint(role));
    foot.zip(arm)
        .is_some_and(|(foot, arm)| (rest[arm].translation - rest[foot].translation).normalize().z > 0.7)
}

pub(crate) fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

pub(crate) fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}

pub(super) fn from_transform(transform: &ufbx::Transform) -> DAffine3 {
    let ufbx::Quat { x, y, z, w } = transform.rotation;
    let (scale, translation) = (vector(transform.scale), vector(transform.translation));
    DAffine3::from_scale_rotation_translation(scale, DQuat::from_xyzw(x, y, z, w), translation)
}
