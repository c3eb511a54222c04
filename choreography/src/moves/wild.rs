//! Moves for a song's strongest sections.

use player_skeleton::Side::{Left, Right};

use super::arm_poses::*;
use super::notation::Footfall::*;
use super::notation::{Move, PLAIN};

pub(super) const MOVES: &[Move] = &[
    Move {
        name: "wave",
        bounce: 5.5,
        travel: 1.6,
        feet: &[(0.0, Left, Step(27.0, 0.0)), (1.0, Right, Tap(-27.0, 0.0))],
        arms: &[(1.0, UP_OUT, UP_IN)],
        hips: &[(1.0, [8.0, 0.0, 0.0, 0.0])],
        chest: &[(1.0, [12.0, 16.0, -5.0])],
        head: &[(1.0, [8.0, 6.0, -8.0])],
        ..PLAIN
    },
    Move {
        name: "high clap",
        bounce: 6.5,
        feet: &[(0.0, Left, Step(27.0, 0.0)), (1.0, Right, Tap(10.0, -5.0))],
        arms: &[(0.0, SIDE, SIDE), (1.0, CLAP_HIGH, CLAP_HIGH)],
        hips: &[(0.0, [0.0, 0.0, 0.0, 3.0]), (1.0, [8.0, 0.0, 0.0, -3.0])],
        chest: &[(0.0, [0.0, 3.0, 9.0]), (1.0, [12.0, 9.0, -10.0])],
        head: &[(0.0, [0.0, 0.0, 2.0]), (1.0, [4.0, 4.0, -8.0])],
        ..PLAIN
    },
    Move {
        name: "knee lifts",
        bounce: 6.0,
        sway: 2.0,
        feet: &[(0.0, Left, Step(15.0, 0.0)), (1.0, Right, Air(0.0, 14.0, 34.0))],
        arms: &[(0.0, PUNCH_UP, COCKED), (1.0, PUNCH_LOW, PULLED)],
        hips: &[(0.0, [0.0, 0.0, 0.0, 2.0]), (1.0, [12.0, 0.0, 0.0, -3.0])],
        chest: &[(0.0, [7.0, 4.0, -6.0]), (1.0, [-25.0, -4.0, 18.0])],
        ..PLAIN
    },
    Move {
        name: "kick and punch",
        beats: 4.0,
        crouch: 3.5,
        bounce: 5.0,
        travel: 0.8,
        feet: &[
            (0.0, Left, Step(14.0, 0.0)),
            (1.0, Right, Air(2.0, 62.0, 28.0)),
            (2.0, Right, Step(-30.0, 0.0)),
            (3.0, Left, Swivel(14.0, 0.0, 0.0)),
        ],
        arms: &[(0.0, GUARD, GUARD), (1.0, PUNCH, PULLED), (2.0, GUARD, PUSH_OUT), (3.0, PUSH_OUT, GUARD)],
        hips: &[
            (0.0, [0.0; 4]),
            (1.0, [10.0, 0.0, 0.0, -3.0]),
            (2.0, [-10.0, -5.0, 0.0, 6.0]),
            (3.0, [10.0, 8.0, 0.0, 4.0]),
        ],
        chest: &[
            (0.0, [5.0, 0.0, 10.0]),
            (1.0, [-21.0, 0.0, -9.0]),
            (2.0, [-9.0, -12.0, 12.0]),
            (3.0, [9.0, 12.0, 9.0]),
        ],
        head: &[(1.0, [0.0; 3]), (2.0, [-28.0, 0.0, 0.0]), (3.0, [28.0, 0.0, 0.0])],
        ..PLAIN
    },
    Move {
        name: "jump",
        beats: 4.0,
        crouch: 1.0,
        bounce: 10.0,
        feet: &[
            (0.0, Left, Hop(14.0, 0.0)),
            (0.0, Right, Hop(-14.0, 0.0)),
            (1.0, Left, Hop(20.0, 0.0)),
            (1.0, Right, Hop(-8.0, 2.0)),
            (2.0, Left, Hop(26.0, 0.0)),
            (2.0, Right, Hop(-2.0, 4.0)),
            (3.0, Left, Hop(28.0, 0.0)),
            (3.0, Right, Hop(-22.0, 0.0)),
        ],
        arms: &[
            (0.0, PUNCH_UP, LOW),
            (0.5, COCKED, LOW),
            (1.0, PUNCH_UP, LOW),
            (1.5, COCKED, LOW),
            (2.0, PUNCH_UP, LOW),
            (3.0, GUARD, GUARD),
        ],
        hips: &[(1.0, [12.0, 0.0, 0.0, 0.0]), (3.0, [0.0, 0.0, 0.0, 4.0])],
        chest: &[(0.0, [-5.0, -8.0, -8.0]), (2.0, [5.0, -9.0, -8.0]), (3.0, [0.0, 0.0, 10.0])],
        head: &[(0.0, [6.0, 0.0, -6.0]), (3.0, [0.0; 3])],
        ..PLAIN
    },
    Move {
        name: "skater",
        crouch: 5.0,
        bounce: 6.5,
        sway: 1.5,
        travel: 1.7,
        feet: &[(0.0, Left, Hop(30.0, 0.0)), (0.0, Right, Tap(-22.0, -10.0)), (1.0, Right, Tap(36.0, -30.0))],
        arms: &[(1.0, SWUNG_BACK, ACROSS)],
        hips: &[(0.0, [4.0, 0.0, 0.0, 1.0]), (1.0, [-10.0, 0.0, 0.0, 5.0])],
        chest: &[(1.0, [28.0, 6.0, 21.0])],
        head: &[(1.0, [0.0, 4.0, -4.0])],
        ..PLAIN
    },
    Move {
        name: "lunge and reach",
        beats: 4.0,
        crouch: 3.0,
        bounce: 4.5,
        travel: 0.9,
        feet: &[
            (0.0, Left, Step(36.0, 0.0)),
            (0.0, Right, Swivel(-30.0, 0.0, 0.0)),
            (2.0, Right, Tap(-30.0, 0.0)),
            (3.0, Right, Tap(8.0, -6.0)),
        ],
        arms: &[
            (0.0, SWUNG_BACK, PUNCH_LOW),
            (1.0, FRONT, PULLED),
            (2.0, UP_OUT, OUT_LOW),
            (3.0, GUARD, GUARD),
        ],
        hips: &[
            (0.0, [16.0, 10.0, -4.0, 13.0]),
            (1.0, [-10.0, -10.0, -4.0, 12.0]),
            (2.0, [8.0, -3.0, 0.0, -2.0]),
            (3.0, [0.0; 4]),
        ],
        chest: &[
            (0.0, [37.0, 6.0, 31.0]),
            (1.0, [-23.0, -6.0, 23.0]),
            (2.0, [9.0, -6.0, -13.0]),
            (3.0, [0.0, 0.0, 8.0]),
        ],
        head: &[(0.0, [8.0, 0.0, 0.0]), (2.0, [22.0, 0.0, -14.0]), (3.0, [0.0; 3])],
        ..PLAIN
    },
];
