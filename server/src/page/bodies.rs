//! What a rig looks like on the page, and its rows as turns of that model's nodes.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header;
use axum::response::IntoResponse;
use player_authoring::character::Character;
use player_authoring::export::live_glb;
use player_show::Rig;
use player_skeleton::{PoseSolver, Transform};
use serde_json::{Value, json};

use super::error::RequestResult;
use super::session::Session;

/// A rig that has a skeleton.
pub(super) struct Body {
    solver: PoseSolver,
    character: Option<Arc<Character>>,
    /// Each joint's node at rest.
    pub rest: Vec<Transform>,
}

impl Body {
    /// `None` for a rig that only Blender can solve, or that has no bones.
    pub(super) fn of(rig: &Rig) -> Option<Self> {
        let solver = PoseSolver::new(&rig.profile).ok()?;
        // What was made on the mannequin is shown on it.
        let is_its_own = |it: &Character| {
            it.skeleton.to_profile().is_ok_and(|it| it.fingerprint() == rig.profile.fingerprint())
        };
        let character =
            rig.character.clone().or_else(|| Some(Character::mannequin()).filter(is_its_own).map(Arc::new));
        let mut body = Self { rest: solver.skeleton().rest_pose().joints, solver, character };
        body.rest = body.nodes(&body.rest);
        Some(body)
    }

    /// Each joint's node in its parent's space, and each face shape's weight.
    pub(super) fn pose(&mut self, row: &[f32]) -> (Vec<Transform>, Vec<f64>) {
        self.solver.solve(row);
        (self.nodes(&self.solver.pose().joints), self.solver.pose().shapes.clone())
    }

    fn nodes(&self, joints: &[Transform]) -> Vec<Transform> {
        match &self.character {
            Some(character) => {
                character.model.joints.iter().zip(joints).map(|(node, it)| node.transform(it)).collect()
            }
            None => joints.to_vec(),
        }
    }
}

/// `look` changes whenever its model must be fetched again.
pub(super) fn describe(rig: &Rig) -> Value {
    let size = rig.character.as_ref().map_or(0, |it| it.model.buffer.len());
    json!({"name": rig.name.as_str(), "look": format!("{}-{size}", rig.profile.fingerprint())})
}

/// It is empty for a rig that has no body.
pub(super) async fn model(
    State(session): State<Arc<Session>>,
    Path(rig): Path<usize>,
) -> RequestResult<impl IntoResponse> {
    let glb = session.run_blocking(move |session| {
        let rig = session.rig(rig)?;
        Ok(Body::of(&rig).map_or(Vec::new(), |it| live_glb(it.solver.skeleton(), it.character.as_deref())))
    });
    Ok(([(header::CONTENT_TYPE, "model/gltf-binary")], glb.await?))
}
