//! Writing a dance for other programs: GLB, VRMA and BVH.

mod bvh;
mod curves;
mod glb;
mod keyframes;
mod live;
mod repair;
mod vrma;

use std::path::Path;

use anyhow::{Context, Result, bail};
pub use keyframes::Keyframes;
pub use live::live_glb;
use player_documents::file;
use player_skeleton::{Take, retarget};
use serde::Serialize;

use crate::character::{Character, MANNEQUIN};
use crate::inputs::named;

/// A dance that starts less than this many seconds early loses nothing worth a warning.
const SLIGHTLY_EARLY: f64 = -0.1;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum ExportFormat {
    Glb,
    Vrma,
    Bvh,
}

/// A file to write.
pub struct Export<'a> {
    path: &'a Path,
    format: ExportFormat,
    overwrite: bool,
    fps: Option<f64>,
}

/// What was written.
#[derive(Serialize)]
pub struct Exported {
    path: String,
    format: ExportFormat,
    /// How many poses the file has.
    pub frames: usize,
    /// The time of the last.
    pub seconds: f64,
    /// What the user should be told. Each names its file.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl<'a> Export<'a> {
    /// The name's ending chooses the format. Without `fps`, the dance keeps its own frames.
    pub fn new(path: &'a Path, overwrite: bool, fps: Option<f64>) -> Result<Self> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("glb") => ExportFormat::Glb,
            Some("vrma") => ExportFormat::Vrma,
            Some("bvh") => ExportFormat::Bvh,
            _ => bail!(
                "{}: the name's ending chooses the format, and must be .glb, .vrma or .bvh",
                path.display()
            ),
        };
        named(path, file::check_free(path, overwrite))?;
        Ok(Self { path, format, overwrite, fps })
    }

    /// The body for a dance that is given none. Only a GLB needs one, since the other formats have no skin.
    pub fn default_character(&self) -> Option<&'static Path> {
        (self.format == ExportFormat::Glb).then_some(Path::new(MANNEQUIN))
    }

    /// Writes a take that came from the file `source`, after putting it on the character if it is not on that yet.
    pub fn take(
        &self,
        mut take: Take,
        source: &Path,
        character: Option<&Path>,
        character_map: Option<&Path>,
    ) -> Result<Exported> {
        let (path, mut warnings) = (character.or(self.default_character()), Vec::new());
        let character = path.map(|path| Character::open(path, character_map)).transpose()?;
        if let Some((path, character)) = path.zip(character.as_ref()) {
            warnings
                .extend(character.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
            let theirs = named(path, character.skeleton.to_profile())?.fingerprint();
            if named(source, take.skeleton.to_profile())?.fingerprint() != theirs {
                let (retargeted, report) =
                    named(source, retarget(&take, &character.skeleton, &character.retarget_options()))?;
                warnings.extend(
                    report.warnings().iter().map(|warning| format!("{}: {warning}", source.display())),
                );
                take = retargeted;
            }
        } else {
            take.skeleton = take.sided_skeleton().0;
        }
        let mut exported = self.write(Keyframes::of_take(take), character.as_ref())?;
        exported.warnings.extend(warnings);
        Ok(exported)
    }

    /// Writes the file whole or not at all. `character` is the body that the frames are poses of.
    pub fn write(&self, frames: Keyframes, character: Option<&Character>) -> Result<Exported> {
        let &Self { path, format, overwrite, fps } = self;
        let (start, bvh_fps) = (frames.times[0], fps.unwrap_or(frames.bvh_fps));
        let frames =
            named(path, frames.since_zero(if format == ExportFormat::Bvh { Some(bvh_fps) } else { fps }))?;
        let (count, name) = (frames.times.len(), path.file_stem().unwrap_or_default().to_string_lossy());
        let seconds = frames.times[count - 1].0;
        let written = match format {
            ExportFormat::Glb => {
                let glb = glb::glb(frames, character.context("a GLB needs a character")?, &name);
                file::write(path, overwrite, |out| Ok(glb.write(out)?))
            }
            ExportFormat::Vrma => {
                character.map_or_else(|| frames.skeleton.t_pose(), Character::t_pose).and_then(|t_pose| {
                    file::write(path, overwrite, |out| Ok(vrma::vrma(frames, &t_pose, &name).write(out)?))
                })
            }
            ExportFormat::Bvh => file::write(path, overwrite, |out| Ok(bvh::write(frames, bvh_fps, out)?)),
        };
        named(path, written)?;
        let path = path.display().to_string();
        let cut = format!("{path}: the dance starts at {start}, and what comes before second 0 is left out");
        let warnings = Vec::from_iter((start.0 < SLIGHTLY_EARLY).then_some(cut));
        Ok(Exported { path, format, frames: count, seconds, warnings })
    }
}
