//! The turn of each joint of the mannequin through a move, but for what the legs do to reach the feet.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DQuat, DVec3};
use player_beats::movement::PATH_RATE;
use player_motion::statistics::blurred;
use player_skeleton::{Role, Side, ramp};

use super::arm_poses::ArmPose;
use super::curves::{MoveClock, speeds, sprung};
use super::feet::FootState;

const HIPS_HEIGHT: f64 = 0.97;
/// A body's weight is over the mean of where it has stood and will stand, within about this many seconds.
const BALANCE_SECONDS: f64 = 0.17;
/// How far the hips tilt for each centimetre that they sway, in degrees.
const TILT: f64 = 1.5;
/// How far a closed finger bends at each joint, in radians.
const FINGER_BENDS: [f64; 3] = [1.35, 1.6, 1.0];

/// A frame of a move. Each turn is from rest, in the axes that the world has at rest.
pub(super) struct JointTurns {
    pub hips: DVec3,
    pub turns: [DQuat; Role::ALL.len()],
}

/// `footwork` has the feet and the height of a hop, for each frame.
pub(super) fn figure(clock: &MoveClock, footwork: &[([FootState; 2], f64)]) -> Vec<JointTurns> {
    let (steps, each) =
        (clock.steps, |value: &dyn Fn(usize) -> f64| Vec::from_iter((0..footwork.len()).map(value)));
    let loads = |frame: usize| footwork[frame].0.map(|it| it.load + 0.02);
    let left_share = each(&|it| loads(it)[0] / (loads(it)[0] + loads(it)[1]));
    let support = footwork
        .iter()
        .zip(&left_share)
        .map(|(([left, right], _), &share)| right.ball.lerp(left.ball, 0.1 + 0.8 * share));
    let balance = blurred(&Vec::from_iter(support), BALANCE_SECONDS * PATH_RATE);
    let sway = sprung(&blurred(&each(&|it| steps.sway * (2.0 * left_share[it] - 1.0)), 5.0), 2.4, 0.6, 0.0);
    let facing = clock.facings();
    // The knees give on the beat, and a move that is danced once comes to rest.
    let fading = |beat: f64| if steps.beats == 0.0 { ramp(beat, 1.5, 0.0) } else { 1.0 };
    let bounce =
        each(&|it| steps.bounce * fading(clock.beats[it]) * (0.5 + 0.5 * (TAU * clock.beats[it]).cos()));
    let [chest_give, head_give, arm_give] = [0.035, 0.07, 0.06].map(|late| sprung(&bounce, 5.0, 0.7, late));

    let hips = clock.signed(steps.hips, [-1.0, -1.0, 1.0, 1.0]).map(|it| sprung(&it, 4.0, 0.75, 0.0));
    let chest = clock.signed(steps.chest, [-1.0, -1.0, 1.0]).map(|it| sprung(&it, 3.6, 0.6, 0.015));
    let head = clock.signed(steps.head, [-1.0, -1.0, 1.0]).map(|it| sprung(&it, 3.2, 0.6, 0.04));
    let drift = speeds(&sprung(&each(&|it| balance[it].x), 3.0, 0.7, 0.03));
    let arms = Side::BOTH.map(|side| arm(clock, side, &arm_give));

    let frame = |at: usize| {
        let mut turns = [DQuat::IDENTITY; Role::ALL.len()];
        // Nobody repeats a step exactly, or stands quite still.
        let wander = |rate: f64| (rate * at as f64 / PATH_RATE + steps.name.len() as f64).sin();
        let hips_turn = [
            hips[0][at],
            -TILT * sway[at] - 0.7 * hips[1][at],
            1.2 * (hips[3][at] + steps.crouch) + 0.3 * bounce[at] - 2.0,
        ];
        let lean = chest[1][at] + 0.5 * sway[at] + 4.0 * drift[at] + 0.8 * wander(1.3);
        let chest_turn =
            [chest[0][at] + 2.0 * wander(0.9), lean, chest[2][at] + 0.9 * chest_give[at] + 0.6 * wander(1.7)];
        let looking = [
            0.3 * chest_turn[0] + 3.0 * wander(0.7),
            0.4 * lean,
            0.3 * chest_turn[2] + 1.7 * head_give[at] - 0.8 * steps.bounce,
        ];
        let head_turn: [f64; 3] = std::array::from_fn(|it| head[it][at] + looking[it]);
        let [low, middle, high] = [hips_turn, chest_turn, head_turn].map(turned);
        let round = DQuat::from_rotation_z(facing[at]);
        turns[Role::Hips as usize] = round * low;
        for role in [Role::Spine, Role::Chest, Role::UpperChest] {
            turns[role as usize] = DQuat::IDENTITY.slerp(low.conjugate() * middle, 1.0 / 3.0);
        }
        for role in [Role::Neck, Role::Head] {
            turns[role as usize] = DQuat::IDENTITY.slerp(middle.conjugate() * high, 0.5);
        }
        for side in Side::BOTH {
            let (foot, mut limbs) = (footwork[at].0[side as usize], arms[side as usize][at].clone());
            // The legs start a little bent and turned out, which is the way that the knees then go.
            limbs.push((Role::LeftUpperLeg, DQuat::from_rotation_z(0.2) * DQuat::from_rotation_x(-0.22)));
            limbs.push((Role::LeftLowerLeg, DQuat::from_rotation_x(0.42)));
            limbs.push((
                Role::LeftToes,
                DQuat::from_rotation_x(-foot.pitch.max(0.0) * ramp(foot.ball.z, 0.09, 0.025)),
            ));
            for (role, turn @ DQuat { x, y, z, w }) in limbs {
                turns[role.on(side) as usize] =
                    if side == Side::Left { turn } else { DQuat::from_xyzw(x, -y, -z, w) };
            }
        }
        let shift = DVec3::new(
            hips[1][at] + sway[at],
            6.0 - hips[2][at] + 0.15 * chest_turn[2],
            -hips[3][at] - steps.crouch - bounce[at],
        );
        JointTurns { hips: balance[at].with_z(HIPS_HEIGHT + footwork[at].1) + round * shift / 100.0, turns }
    };
    (0..footwork.len()).map(frame).collect()
}

/// From a turn, a lean to the left and a bend forward, in degrees.
fn turned([turn, lean, bend]: [f64; 3]) -> DQuat {
    DQuat::from_rotation_z(turn.to_radians())
        * DQuat::from_rotation_y(lean.to_radians())
        * DQuat::from_rotation_x(bend.to_radians())
}

/// The turn of a left upper arm from rest, given its direction and that of its forearm.
fn upper_arm(upper: [f64; 3], fore: [f64; 3]) -> (DQuat, f64) {
    let [upper, fore] = [upper, fore].map(|[out, forward, up]| DVec3::new(out, -forward, up).normalize());
    // At rest the arm lies along X, and the elbow bends towards -Y.
    let back = -fore.reject_from(upper).normalize();
    (DQuat::from_mat3(&DMat3::from_cols(upper, back, upper.cross(back))), upper.angle_between(fore))
}

/// For each frame, the turns of an arm's joints as if it were the left one. `give` is how far the knees have given.
fn arm(clock: &MoveClock, side: Side, give: &[f64]) -> Vec<Vec<(Role, DQuat)>> {
    // Poses are blended as turns from this one, so that an arm goes round the front of the body.
    let (middle, _) = upper_arm([0.7, 0.6, -0.35], [-0.3, 0.8, 0.6]);
    let numbers = |pose: ArmPose| {
        let (turn, bend) = upper_arm(pose.upper, pose.fore);
        let turn = turn * middle.conjugate();
        let [x, y, z] = (turn * turn.w.signum()).to_scaled_axis().to_array();
        [x, y, z, bend, pose.roll.to_radians(), pose.flex.to_radians(), pose.fist[0], pose.fist[1]]
    };
    let written = Vec::from_iter(clock.steps.arms.iter().map(|&(beat, left, right)| (beat, [left, right])));
    let keys = clock.unrolled(&written, |&[left, right]| [right, left]);
    let [x, y, z, bend, roll, flex, first, others] =
        clock.eased(&Vec::from_iter(keys.iter().map(|it| (it.0, numbers(it.1[side as usize])))));
    // No two arms move quite together.
    let late = 0.012 * side as usize as f64;
    let [x, y, z] = [x, y, z].map(|it| sprung(&it, 4.0, 0.6, late - 0.01));
    let bend = sprung(&bend, 3.8, 0.5, late + 0.015);
    let [roll, flex, first, others] =
        [roll, flex, first, others].map(|it| sprung(&it, 3.4, 0.55, late + 0.035));
    let uppers = Vec::from_iter(
        (0..give.len()).map(|it| DQuat::from_scaled_axis(DVec3::new(x[it], y[it], z[it])) * middle),
    );
    let heights = uppers
        .iter()
        .zip(&bend)
        .map(|(upper, &bend)| (*upper * (DVec3::X + DQuat::from_rotation_z(-bend) * DVec3::X)).z);
    // A hand trails behind its arm.
    let [rising, closing] = [&Vec::from_iter(heights), &bend].map(|it| sprung(&speeds(it), 4.0, 0.6, 0.03));

    let frame = |at: usize| {
        let (pointing, grip) = (uppers[at] * DVec3::X, ramp(others[at], 1.2, 0.0));
        let shrug = 0.36 * ramp(pointing.z, -0.6, 1.0) - 0.04 - 0.008 * give[at];
        let shoulder = DQuat::from_rotation_z(0.2 * pointing.y) * DQuat::from_rotation_y(-shrug);
        let elbow = (bend[at] - 0.022 * (give[at] - clock.steps.bounce / 2.0) * bend[at].min(1.0))
            .clamp(0.08, 0.8 * PI);
        let wrist = flex[at] + grip * 0.45 * (0.2 * rising[at]).tanh();
        let mut turns = vec![
            (Role::LeftShoulder, shoulder),
            (Role::LeftUpperArm, shoulder.conjugate() * uppers[at]),
            (Role::LeftLowerArm, DQuat::from_rotation_z(-elbow) * DQuat::from_rotation_x(0.6 * roll[at])),
            (
                Role::LeftHand,
                DQuat::from_rotation_x(0.4 * roll[at])
                    * DQuat::from_rotation_z(0.25 * (0.2 * closing[at]).tanh())
                    * DQuat::from_rotation_y(wrist),
            ),
        ];
        for (joint, bend) in FINGER_BENDS.into_iter().enumerate() {
            let role = |finger: usize| Role::ALL[Role::LeftThumbMetacarpal as usize + 3 * finger + joint];
            turns.push((
                role(0),
                DQuat::from_scaled_axis(DVec3::new(0.7, 0.6, 0.4) * 0.55 * others[at].clamp(0.0, 1.0)),
            ));
            for finger in 1..5 {
                let closed = if finger == 1 { first[at] } else { others[at] + 0.04 * (finger as f64 - 3.0) };
                turns.push((role(finger), DQuat::from_rotation_y(bend * closed.clamp(0.0, 1.0))));
            }
        }
        turns
    };
    (0..give.len()).map(frame).collect()
}
