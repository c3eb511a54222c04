//! Opening a character's file.

use std::path::{Path, PathBuf};

use player_documents::file::read_at_most;
use player_documents::{Error, Result};
use player_skeleton::{BoneMap, RetargetOptions, Skeleton, TrunkGirth};

use super::girth::RestSkin;
use super::model::Model;
use super::{from_fbx, from_gltf, girth, roles};
use crate::inputs::{self, named};
use crate::mannequin;
use crate::take_limits::MAX_BYTES;
use crate::takes::TakeOptions;
use crate::takes::folder::OwnFolder;
use crate::takes::format::TakeFormat;
use crate::takes::gltf::body::GltfBody;
use crate::takes::gltf::file::GltfFile;

/// The word that stands for the built-in character where a file would be named.
pub const MANNEQUIN: &str = "mannequin";

/// A humanoid body that a take can be put on.
#[derive(Clone, Debug)]
pub struct Character {
    /// Its joints at rest, with their roles, and the names of its face shapes.
    pub skeleton: Skeleton,
    /// What it looks like.
    pub model: Model,
    /// Measured from its mesh, if it has one there.
    pub trunk: Option<TrunkGirth>,
    /// The Z of the lowest point of its feet's mesh at rest.
    pub sole_height: Option<f64>,
    /// What of its look could not be read, and what of its body is in doubt.
    pub warnings: Vec<String>,
    /// The files that it links to, as paths from its folder.
    pub linked: Vec<PathBuf>,
}

impl Character {
    /// The built-in character: a jointed figure of 1.75 m that has every humanoid role, and no face shapes.
    pub fn mannequin() -> Self {
        Self::read(&mannequin::file(), None).expect("the mannequin is a sound VRM")
    }

    /// Reads a GLB, glTF, VRM or FBX file, and refuses one that is no humanoid. An error names the file.
    /// The path may also be [`MANNEQUIN`]. `bone_map` is a file that corrects its roles.
    pub fn open(path: &Path, bone_map: Option<&Path>) -> anyhow::Result<Self> {
        let read_map = |path| {
            inputs::document(path, |it| BoneMap::from_json(it.get("character_bone_map").unwrap_or(&it)))
        };
        let bone_map = bone_map.map(read_map).transpose()?.unwrap_or_default();
        let bytes =
            if path == Path::new(MANNEQUIN) { Ok(mannequin::file()) } else { read_at_most(path, MAX_BYTES) };
        named(path, bytes.and_then(|bytes| Self::read_mapped(&bytes, Some(path), &bone_map)))
    }

    /// As [`Self::open`], for the bytes of the file at `path`. Without a path, it may link to no other file.
    pub fn read(bytes: &[u8], path: Option<&Path>) -> Result<Self> {
        Self::read_mapped(bytes, path, &BoneMap::default())
    }

    fn read_mapped(bytes: &[u8], path: Option<&Path>, bone_map: &BoneMap) -> Result<Self> {
        let folder = &mut OwnFolder::of(path);
        match TakeFormat::of(bytes)? {
            TakeFormat::Gltf => Self::from_file(&GltfFile::read(bytes, folder)?, folder, bone_map),
            TakeFormat::Fbx => {
                let (converted, warnings) = from_fbx::convert(bytes, folder)?;
                let mut character = Self::from_file(&converted, folder, bone_map)?;
                character.warnings.extend(warnings);
                Ok(character)
            }
            TakeFormat::Bvh | TakeFormat::Vmd => {
                Err(Error::Unsupported("this is a take; a character is a GLB, glTF, VRM or FBX file".into()))
            }
        }
    }

    /// Its size, as in `66 joints, 14 face shapes, about 1.75 m tall`.
    pub fn summary(&self) -> String {
        let (joints, shapes) = (self.skeleton.joints.len(), self.skeleton.shapes.len());
        let height = self.skeleton.stature().unwrap_or_default();
        format!("{joints} joints, {shapes} face shapes, about {height:.2} m tall")
    }

    /// The default options, with what has been measured of this body.
    pub fn retarget_options(&self) -> RetargetOptions {
        RetargetOptions {
            trunk: self.trunk,
            sole_height: self.sole_height,
            only_roles_bend: self.model.vrm.is_some(),
            ..RetargetOptions::default()
        }
    }

    fn from_file(file: &GltfFile, folder: &mut OwnFolder, bone_map: &BoneMap) -> Result<Self> {
        let mut body = GltfBody::read(file, &TakeOptions::default())?;
        let RestSkin { vertices: skin, is_moved_by } = girth::rest_skin(file, &body.tree)?;
        let warnings = roles::assign(&mut body, &is_moved_by, bone_map)?;
        let model = from_gltf::model(file, &body, folder)?;
        let skeleton = body.tree.skeleton;
        let (trunk, sole_height) = (girth::trunk(&skeleton, &skin), girth::sole_height(&skeleton, &skin));
        Ok(Self { skeleton, model, trunk, sole_height, warnings, linked: folder.linked.clone() })
    }
}
