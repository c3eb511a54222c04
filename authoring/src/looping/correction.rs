//! Bending the end of a cut so that it arrives at its own first pose.
//!
//! A growing share of the difference between the two is added to each pose. Unlike a crossfade, that
//! keeps the detail of the movement and needs nothing from outside the cut. The last few poses are also bent aside and
//! back, so that they arrive at the first one's speed.

use glam::{DQuat, DVec3};
use player_profiles::rotation::{beside, gather, scatter, slerp};

use super::groups::{ChannelGroups, share_of_travel, within_half_turn};

/// The speed is changed over at most this many rows. More would turn a tremble of the capture into a swing.
const STEERED_ROWS: usize = 20;

pub(super) struct SeamCorrection {
    length: usize,
    blend: usize,
    /// How far the body went across the floor.
    pub(super) travel: DVec3,
    /// For each column, what is added evenly through the whole loop, and what over the blend.
    steady: Vec<f64>,
    eased: Vec<f64>,
    turns: Vec<DQuat>,
    /// The selectors that end in another state, and the state that they start in.
    switches: Vec<(usize, f64)>,
    /// What the last step lacks of the first, for each column and for each quaternion.
    pushes: Vec<f64>,
    spins: Vec<DVec3>,
}

impl SeamCorrection {
    /// `after` is the pose that would follow the last of `length` rows.
    pub(super) fn new(
        groups: &ChannelGroups,
        first: &[f64],
        after: &[f64],
        length: usize,
        blend: usize,
    ) -> Self {
        let (mut steady, mut eased) = (vec![0.0; first.len()], vec![0.0; first.len()]);
        let travel = groups.travel(first, after);
        for location in &groups.locations {
            let back = location.to_scene.inverse() * -share_of_travel(location.shift(first, after), travel);
            for (column, back) in location.columns.into_iter().zip(back.to_array()) {
                let Some(column) = column else { continue };
                (steady[column], eased[column]) = (back, first[column] - after[column] - back);
            }
        }
        groups
            .angles
            .iter()
            .for_each(|&(it, turn)| eased[it] = within_half_turn(first[it] - after[it], turn));
        groups.floats.iter().for_each(|&it| eased[it] = first[it] - after[it]);
        let turns =
            groups.quaternions.iter().map(|&it| gather(first, it) * gather(after, it).inverse()).collect();
        let switches = groups
            .selectors
            .iter()
            .filter(|&&it| first[it] != after[it])
            .map(|&it| (it, first[it]))
            .collect();
        let (pushes, spins) = (vec![0.0; first.len()], vec![DVec3::ZERO; groups.quaternions.len()]);
        Self { length, blend: blend.clamp(1, length), travel, steady, eased, turns, switches, pushes, spins }
    }

    /// Closes the speed too. `start` has the first three poses, and `end` the last two and the one after them.
    pub(super) fn match_speed(&mut self, groups: &ChannelGroups, start: &[Vec<f64>; 3], end: &[Vec<f64>; 3]) {
        // Of two steps the smaller is the speed, since the other may be a jump.
        let speed = |[a, b, c]: &[Vec<f64>; 3], it: usize| {
            std::cmp::min_by(b[it] - a[it], c[it] - b[it], |a, b| a.abs().total_cmp(&b.abs()))
        };
        let lack = |column: usize| speed(start, column) - speed(end, column);
        let locations = groups.locations.iter().flat_map(|it| it.columns).flatten();
        locations
            .chain(groups.floats.iter().copied())
            .chain(groups.angles.iter().map(|it| it.0))
            .for_each(|it| self.pushes[it] = lack(it));

        for ((spin, &columns), turn) in self.spins.iter_mut().zip(groups.quaternions).zip(&self.turns) {
            let step = |[from, to]: [&Vec<f64>; 2]| gather(to, columns) * gather(from, columns).inverse();
            let [first, last] = [[&start[0], &start[1]], [&end[1], &end[2]]]
                .map(|it| beside(step(it), DQuat::IDENTITY).to_scaled_axis());
            *spin = first - *turn * last;
        }
    }

    /// The pose with the travel taken out, and nothing else changed.
    pub(super) fn in_place(&self, row: usize, mut pose: Vec<f64>) -> Vec<f64> {
        pose.iter_mut()
            .zip(&self.steady)
            .for_each(|(value, steady)| *value += row as f64 / self.length as f64 * steady);
        pose
    }

    pub(super) fn apply(&self, groups: &ChannelGroups, row: usize, mut pose: Vec<f64>) -> Vec<f64> {
        let through = row as f64 / self.length as f64;
        let into_blend = (row + self.blend).saturating_sub(self.length) as f64 / self.blend as f64;
        let weight = into_blend * into_blend * (3.0 - 2.0 * into_blend);
        // It starts and ends at 0, and ends with a slope of 1.
        let steered = self.blend.min(STEERED_ROWS);
        let into_steering = (row + steered).saturating_sub(self.length) as f64 / steered as f64;
        let swerve = steered as f64 * into_steering * into_steering * (into_steering - 1.0);
        for (((value, steady), eased), push) in
            pose.iter_mut().zip(&self.steady).zip(&self.eased).zip(&self.pushes)
        {
            *value += through * steady + weight * eased + swerve * push;
        }
        for &(column, turn) in &groups.angles {
            // Otherwise the clamp below would hold it at the end of its range.
            pose[column] = groups.channels[column].wind_into_range(pose[column], turn);
        }
        for (value, channel) in pose.iter_mut().zip(groups.channels) {
            *value = value.clamp(channel.minimum, channel.maximum);
        }
        if weight > 0.0 {
            for ((&columns, &turn), spin) in groups.quaternions.iter().zip(&self.turns).zip(&self.spins) {
                let turn = DQuat::from_scaled_axis(spin * swerve) * slerp(DQuat::IDENTITY, turn, weight);
                scatter(turn * gather(&pose, columns), &mut pose, columns);
            }
        }
        if weight >= 0.5 {
            self.switches.iter().for_each(|&(column, state)| pose[column] = state);
        }
        pose
    }
}
