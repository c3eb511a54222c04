//! What the user asks of a dance.

use std::path::PathBuf;

use player_skeleton::Stage;

/// Whatever is left out has a default.
#[derive(Clone, Debug, Default)]
pub struct DanceRequest {
    /// Files, and folders of them. With none, the built-in moves are danced.
    pub takes: Vec<PathBuf>,
    /// The body that dances, if not the mannequin.
    pub character: Option<PathBuf>,
    /// A bone map's file for that body.
    pub character_map: Option<PathBuf>,
    /// The show's folder.
    pub output: Option<PathBuf>,
    /// The same seed gives the same dance.
    pub seed: u64,
    /// The floor that the dancer keeps to.
    pub stage: Option<Stage>,
    /// Whether a show that is there may be replaced.
    pub overwrite: bool,
}
