//! What a show's motions really do: for the maps that range themselves, and to find those that never move.

use std::sync::Arc;

use player_animation::Poser;
use player_mapping::{AimCheck, RigExtents, When, is_same_name};
use player_motion::Pip;
use player_transport::Frame;

use crate::{Destination, Findings, OutputPlan, Payload, Plan, PreparedSong, Rig};

/// Gathers the movement of the rigs that have a map, a song at a time.
#[derive(Default)]
pub struct Survey {
    /// In the order of the rigs. Each is made with the first song that moves it.
    extents_of_rigs: Vec<Option<RigExtents>>,
    /// Each entry that aims, with its rig and its line.
    aim_checks: Vec<(usize, usize, AimCheck)>,
    sections: Vec<String>,
    songs: usize,
}

impl Survey {
    /// Plays the song's clips as they are written, and then each that can be launched.
    pub fn add<'a>(
        &mut self,
        plan: &Plan,
        rig_of: impl Fn(usize) -> Option<&'a Rig>,
        prepared: &PreparedSong,
    ) {
        let (PreparedSong { song, arrangement }, grid) = (prepared, &prepared.song.grid);
        self.songs += 1;
        self.sections.extend(grid.sections.iter().map(|it| it.name.clone()));
        self.extents_of_rigs.resize_with(plan.rigs.len(), || None);
        for (number, track) in arrangement.tracks.iter().enumerate() {
            let is_mapped =
                plan.outputs.iter().any(|it| it.rig == number && it.behaviours().next().is_some());
            let Some(rig) = rig_of(number).filter(|_| is_mapped) else { continue };
            let extents = self.extents_of_rigs[number].get_or_insert_with(|| {
                let rules =
                    plan.outputs.iter().filter(|it| it.rig == number).flat_map(OutputPlan::slot_rules);
                let always = rules.filter(|(_, rule)| rule.behaviour.when == When::default());
                self.aim_checks.extend(
                    always.filter_map(|(line, rule)| Some((number, line, rule.aim_check(&rig.profile)?))),
                );
                RigExtents::new(&rig.profile)
            });
            let (mut poser, time) =
                (Poser::new(Arc::clone(&rig.mixer), Arc::default(), number), |pip: Pip| {
                    grid.tempo.seconds_at(pip.beat())
                });
            if !track.clips().is_empty() && song.end != Frame::NEVER {
                extents.cut();
                let pips = (grid.pip_at(song.start).0..=grid.pip_at(song.last_frame()).0).map(Pip);
                for pip in pips {
                    let Some(joints) = extents.add(poser.written_pose(track, pip), time(pip)) else {
                        continue;
                    };
                    self.aim_checks.iter_mut().filter(|it| it.0 == number).for_each(|it| it.2.follow(joints));
                }
            }
            let is_placed = |name: &str| track.clips().iter().any(|it| it.name == name);
            for clip in track.launchable().iter().filter(|it| !is_placed(&it.name)) {
                extents.cut();
                let pips = (clip.poses.pips().start.0..clip.poses.pips().end.0).map(Pip);
                pips.for_each(|pip| _ = extents.add(clip.pose(pip), time(pip)));
            }
        }
    }

    /// Gives each `from = "auto"` its range.
    pub(crate) fn fit(&self, destination: &mut Destination) {
        match (&mut destination.payload, self.extents(destination.rig)) {
            (Payload::Messages(messages), Some(extents)) => messages.fit(extents),
            (Payload::Dmx { patch, .. }, Some(extents)) => patch.fit(extents),
            _ => {}
        }
    }

    /// Warns of entries that never move or never apply, and of heads that lose the dancer. It can tell only if every song has been added.
    pub fn review<'a>(
        &self,
        plan: &Plan,
        rig_of: impl Fn(usize) -> Option<&'a Rig>,
        findings: &mut Findings,
    ) {
        for (_, line, AimCheck { swings, is_out_of_reach, .. }) in &self.aim_checks {
            if *is_out_of_reach {
                findings.warn(
                    *line,
                    "the dancer goes where this head cannot point; check its place, mount and turn",
                );
            } else if *swings > 0 {
                let fix = "hang it further from above the dancer, or turn it";
                findings.warn(
                    *line,
                    format_args!(
                        "this head comes to the end of its pan, and swings round ({swings} in all); {fix}"
                    ),
                );
            }
        }
        for output in plan.outputs.iter().filter(|_| self.songs == plan.songs.len()) {
            for (line, selection) in output.selections() {
                let body = rig_of(output.rig).zip(self.extents(output.rig));
                if body.is_some_and(|(rig, extents)| selection.is_still(&rig.profile, extents)) {
                    let fix = "`player channels MOTION --moving` lists those that do";
                    findings.warn(line, format_args!("this entry's channels never move in this show; {fix}"));
                }
            }
            for (line, name) in
                output.behaviours().flat_map(|(line, it)| it.when.sections.iter().map(move |it| (line, it)))
            {
                if !self.sections.iter().any(|it| is_same_name(it, name)) {
                    findings.warn(line, format_args!("no song has a section {name:?}"));
                }
            }
        }
    }

    fn extents(&self, rig: usize) -> Option<&RigExtents> {
        self.extents_of_rigs.get(rig)?.as_ref()
    }
}
