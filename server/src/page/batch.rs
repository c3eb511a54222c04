//! Some frames of every rig, as bytes. `web/src/link/batch.ts` reads them. Numbers are little-endian.
//!
//! A batch has its revision (u32), and its numbers of frames and of rigs (u16 each). Each frame then has when it is
//! due and the song's time (f64 each), its pip (i32), its song (u16) and whether it plays (u16). Each rig then has
//! three lists, each a count and that many indices (u16): the joints that turn from rest, those that move, and the
//! face shapes that show. After them come the count of its scene's values (u32) and, for each frame, a quaternion for
//! each turn (4 i16), a place for each move (3 f32), a weight for each shape (u16) and the scene's values (f32 each).

use player_engine::DuePoses;
use player_show::Rig;

use super::bodies::Body;
use super::scene::scene_columns;

/// A joint that is nearer than this to its rest is left out.
const STILL: f64 = 1e-5;

/// What the page shows of a rig.
pub(super) struct StagedRig {
    body: Option<Body>,
    scene_columns: Vec<usize>,
}

impl StagedRig {
    pub(super) fn of(rig: &Rig) -> Self {
        Self { body: Body::of(rig), scene_columns: scene_columns(rig) }
    }
}

/// Also gives the most bytes that a frame of any one rig takes.
pub(super) fn batch(revision: u32, frames: &[DuePoses], rigs: &mut [StagedRig]) -> (Vec<u8>, usize) {
    let short = |value: usize| (value as u16).to_le_bytes();
    let (mut bytes, mut widest) =
        ([&revision.to_le_bytes()[..], &short(frames.len()), &short(rigs.len())].concat(), 0);
    for DuePoses { due, song, pip, seconds, is_playing, .. } in frames {
        bytes.extend([due.0, seconds.0].map(f64::to_le_bytes).as_flattened());
        bytes.extend(
            pip.0.to_le_bytes().into_iter().chain(short(*song)).chain(short(usize::from(*is_playing))),
        );
    }
    for (rig, StagedRig { body, scene_columns }) in rigs.iter_mut().enumerate() {
        let poses = Vec::from_iter(
            body.iter_mut()
                .flat_map(|body| Vec::from_iter(frames.iter().map(|it| body.pose(&it.poses[rig])))),
        );
        let (rest, shape_count) =
            (body.as_ref().map_or(&[][..], |it| &it.rest), poses.first().map_or(0, |it| it.1.len()));
        let turns = Vec::from_iter((0..rest.len()).filter(|&it| {
            poses.iter().any(|(nodes, _)| !nodes[it].rotation.abs_diff_eq(rest[it].rotation, STILL))
        }));
        let moves = Vec::from_iter((0..rest.len()).filter(|&it| {
            poses.iter().any(|(nodes, _)| !nodes[it].translation.abs_diff_eq(rest[it].translation, STILL))
        }));
        let shapes = Vec::from_iter(
            (0..shape_count).filter(|&it| poses.iter().any(|(_, weights)| weights[it] != 0.0)),
        );
        for list in [&turns, &moves, &shapes] {
            bytes.extend([list.len()].iter().chain(list).flat_map(|&it| short(it)));
        }
        bytes.extend((scene_columns.len() as u32).to_le_bytes());
        for (place, frame) in frames.iter().enumerate() {
            let (nodes, weights) = poses.get(place).map_or((&[][..], &[][..]), |it| (&it.0, &it.1));
            let parts = turns.iter().flat_map(|&it| nodes[it].rotation.to_array());
            bytes.extend(parts.flat_map(|it| ((it * f64::from(i16::MAX)).round() as i16).to_le_bytes()));
            bytes.extend(
                moves
                    .iter()
                    .flat_map(|&it| nodes[it].translation.as_vec3().to_array())
                    .flat_map(f32::to_le_bytes),
            );
            bytes.extend(
                shapes
                    .iter()
                    .flat_map(|&it| ((weights[it] * f64::from(u16::MAX)).round() as u16).to_le_bytes()),
            );
            bytes.extend(scene_columns.iter().flat_map(|&it| frame.poses[rig][it].to_le_bytes()));
        }
        widest = widest.max(8 * turns.len() + 12 * moves.len() + 2 * shapes.len() + 4 * scene_columns.len());
    }
    (bytes, widest)
}
