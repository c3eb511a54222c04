//! Moves for quiet music, for none, and for the end of a song.

use player_skeleton::Side::{Left, Right};

use super::arm_poses::*;
use super::notation::Footfall::*;
use super::notation::{Move, PLAIN};

pub(crate) const IDLES: &[Move] = &[Move {
    name: "idle",
    beats: 8.0,
    crouch: 1.0,
    bounce: 0.0,
    sway: 2.5,
    travel: 3.0,
    feet: &[(2.0, Left, Swivel(13.0, 0.0, 0.0)), (2.0, Right, Swivel(-13.0, 0.0, 0.0))],
    arms: &[(0.0, HANG, HANG)],
    hips: &[(2.5, [5.0, 5.0, 0.0, 0.0]), (6.0, [3.0, 4.0, 0.5, 0.3])],
    chest: &[(3.0, [3.0, -2.0, 0.0]), (5.0, [1.0, -1.5, -2.0]), (7.0, [0.0, -1.0, 1.0])],
    head: &[(3.5, [12.0, 3.0, 2.0]), (7.0, [-3.0, 0.0, -2.0])],
    ..PLAIN
}];

pub(crate) const FINISHES: &[Move] = &[
    Move {
        name: "finish high",
        beats: 0.0,
        feet: &[
            (-1.0, Left, Step(14.0, 0.0)),
            (-1.0, Right, Step(-12.0, 0.0)),
            (1.0, Right, Tap(-34.0, 4.0)),
        ],
        arms: &[(0.0, GUARD, LOW), (1.0, POINT_UP, ON_HIP)],
        hips: &[(0.0, [0.0, 0.0, 0.0, 2.0]), (1.0, [-8.0, 2.0, 0.0, -1.0])],
        chest: &[(0.0, [0.0, 0.0, 8.0]), (1.0, [6.0, -7.0, -5.0])],
        head: &[(0.0, [0.0, 0.0, 4.0]), (1.0, [18.0, 0.0, -12.0])],
        ..PLAIN
    },
    Move {
        name: "finish open",
        beats: 0.0,
        travel: 1.5,
        feet: &[
            (-1.0, Left, Step(10.0, 0.0)),
            (-1.0, Right, Step(-12.0, 0.0)),
            (1.5, Right, Tap(4.0, -24.0)),
        ],
        arms: &[(0.0, LOW, LOW), (1.5, OUT_LOW, OUT_LOW)],
        chest: &[(0.0, [0.0, 0.0, 5.0]), (1.5, [0.0, 2.0, -4.0])],
        head: &[(0.0, [0.0, 0.0, 3.0]), (1.5, [0.0, 6.0, -4.0])],
        ..PLAIN
    },
];

pub(super) const MOVES: &[Move] = &[
    Move {
        name: "sway",
        bounce: 3.0,
        sway: 4.5,
        travel: 2.0,
        feet: &[(0.3, Left, Swivel(18.0, 0.0, 0.0)), (1.0, Right, Tap(-18.0, 0.0))],
        arms: &[(1.0, HANG_BACK, HANG_FRONT)],
        hips: &[(1.0, [8.0, 0.0, 0.0, 0.0])],
        chest: &[(1.0, [15.0, 3.0, 3.0])],
        head: &[(1.0, [5.0, 5.0, 0.0])],
        ..PLAIN
    },
    Move {
        name: "nod",
        beats: 4.0,
        crouch: 2.0,
        bounce: 4.5,
        feet: &[(0.0, Left, Swivel(17.0, 0.0, 0.0)), (0.0, Right, Swivel(-17.0, 0.0, 0.0))],
        arms: &[(0.0, LOW, HANG_FRONT), (1.0, LOW, LOW), (2.0, LOW, FRONT), (3.0, LOW, LOW)],
        hips: &[(0.0, [8.0, 6.0, 0.0, 0.0]), (2.0, [11.0, 8.0, 0.0, 1.0]), (3.0, [5.0, 4.0, 0.0, 0.0])],
        chest: &[
            (0.0, [16.0, -3.0, 5.0]),
            (1.0, [8.0, 0.0, 3.0]),
            (2.0, [22.0, -4.0, 9.0]),
            (3.0, [6.0, 0.0, 3.0]),
        ],
        head: &[(0.0, [8.0, 4.0, 3.0]), (2.0, [10.0, 6.0, 5.0])],
        ..PLAIN
    },
    Move {
        name: "hip roll",
        beats: 4.0,
        crouch: 4.5,
        bounce: 1.5,
        feet: &[(0.0, Left, Swivel(19.0, 0.0, 0.0)), (0.0, Right, Swivel(-19.0, 0.0, 0.0))],
        arms: &[(0.0, ON_HIP, OUT_LOW), (2.0, ON_HIP, ELBOW_OUT)],
        hips: &[
            (0.0, [-14.0, 12.0, 0.0, 0.0]),
            (1.0, [0.0, 0.0, -7.0, 3.0]),
            (2.0, [14.0, -12.0, 0.0, 0.0]),
            (3.0, [-8.0, 9.0, 3.0, 0.0]),
        ],
        chest: &[
            (0.0, [6.0, -14.0, 3.0]),
            (1.0, [0.0, 0.0, 16.0]),
            (2.0, [-6.0, 14.0, 3.0]),
            (3.0, [5.0, -10.0, -4.0]),
        ],
        head: &[(0.0, [8.0, 4.0, 0.0]), (2.0, [-5.0, -4.0, 0.0])],
        ..PLAIN
    },
    Move {
        name: "step touch",
        feet: &[(0.0, Left, Step(22.0, 0.0)), (1.0, Right, Tap(5.0, -4.0))],
        arms: &[(0.0, LOW, LOW), (1.0, BACK, FRONT)],
        hips: &[(1.0, [7.0, 0.0, 0.0, 0.0])],
        chest: &[(0.0, [0.0, 4.0, 6.0]), (1.0, [17.0, 3.0, 4.0])],
        head: &[(1.0, [4.0, 5.0, 0.0])],
        ..PLAIN
    },
    Move {
        name: "finger snaps",
        bounce: 3.5,
        travel: 0.9,
        feet: &[(0.0, Left, Step(17.0, 0.0)), (1.0, Right, Tap(14.0, -24.0))],
        arms: &[(0.0, HANG_FRONT, HANG_FRONT), (1.0, SNAP, LOW)],
        hips: &[(1.0, [-14.0, 0.0, 0.0, 1.0])],
        chest: &[(0.0, [0.0, 0.0, 10.0]), (1.0, [-7.0, 9.0, 1.0])],
        head: &[(0.0, [0.0, 0.0, 4.0]), (1.0, [14.0, 6.0, -2.0])],
        ..PLAIN
    },
    Move {
        name: "body roll",
        beats: 4.0,
        bounce: 1.0,
        feet: &[
            (0.0, Left, Step(20.0, 3.0)),
            (0.0, Right, Swivel(-16.0, -3.0, 0.0)),
            (3.0, Right, Tap(-16.0, -3.0)),
        ],
        arms: &[(0.0, LOW, ELBOW_OUT), (1.0, HANG_BACK, BACK), (2.0, HANG, LOW), (3.0, LOW, FRONT)],
        hips: &[
            (0.0, [18.0, 0.0, -5.0, 0.0]),
            (1.0, [24.0, 2.0, 6.0, 2.0]),
            (2.0, [22.0, 0.0, 1.0, 8.0]),
            (3.0, [10.0, 0.0, -5.0, 3.0]),
        ],
        chest: &[
            (0.0, [23.0, 0.0, 13.0]),
            (1.0, [32.0, 0.0, -17.0]),
            (2.0, [28.0, 0.0, 0.0]),
            (3.0, [12.0, 0.0, 20.0]),
        ],
        head: &[
            (0.0, [0.0, 0.0, -8.0]),
            (1.0, [4.0, 0.0, 0.0]),
            (2.0, [0.0, 0.0, 10.0]),
            (3.0, [0.0, 0.0, 0.0]),
        ],
        ..PLAIN
    },
];
