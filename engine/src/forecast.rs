//! The poses that are about to be due, for a screen that keeps its own time. None of this is on a real-time thread.

use std::sync::Arc;

use player_animation::Poser;
use player_motion::{Pip, Seconds};
use player_show::Rig;
use player_transport::{Follower, HostTime, PlayState, Snapshot};

use crate::numbering::SetNumbering;
use crate::sender::SenderSettings;

/// While nothing plays, a pose is given this often, which is enough for a hold or a panic to ease.
const IDLE_STEP: Seconds = Seconds(1.0 / 30.0);
/// A pose is worked out this long after it is due, so that rounding cannot give the pip before.
const JUST_AFTER: Seconds = Seconds(2e-5);

/// All that the rigs' poses depend on, as it was at one moment. It keeps its songs in memory, so let go of it soon.
pub struct StageView {
    /// In the show's order.
    pub rigs: Vec<Rig>,
    /// It is greater after each reload.
    pub revision: u32,
    pub(crate) snapshot: Snapshot,
    pub(crate) settings: SenderSettings,
    pub(crate) numbering: SetNumbering,
}

/// Every rig at one pip.
#[derive(Clone, Debug)]
pub struct DuePoses {
    /// When it is heard.
    pub due: HostTime,
    /// The song's place in the set, from 0.
    pub song: usize,
    /// Where in the song.
    pub pip: Pip,
    /// The song's own time at `due`.
    pub seconds: Seconds,
    /// Whether that time moves.
    pub is_playing: bool,
    /// A row for each rig.
    pub poses: Vec<Vec<f32>>,
}

/// Walks the timeline ahead of the sound.
#[derive(Default)]
pub struct PoseForecast {
    posers: Vec<Poser>,
    /// Up to when poses have been given.
    reached: Option<HostTime>,
    /// The revision, the commands, the holds and the panic that they were given under.
    assumed: (u32, u64, Vec<Option<usize>>, bool),
}

impl PoseForecast {
    /// The next call starts from its `now` again.
    pub fn restart(&mut self) {
        self.reached = None;
    }

    /// The poses up to `ahead` of now that have not been given yet. After a command they start again from now, and
    /// take the place of those that were given.
    pub fn advance(&mut self, view: &StageView, now: HostTime, ahead: Seconds) -> Vec<DuePoses> {
        let StageView { rigs, revision, snapshot, settings, .. } = view;
        let assumed = (*revision, snapshot.commands_applied, settings.holds.clone(), settings.is_panicked);
        if self.assumed.0 != *revision || self.posers.is_empty() {
            let poser = |(number, rig): (usize, &Rig)| {
                Poser::new(Arc::clone(&rig.mixer), Arc::clone(&rig.registry), number)
            };
            self.posers = rigs.iter().enumerate().map(poser).collect();
        }
        for (poser, &held) in self.posers.iter_mut().zip(&settings.holds) {
            poser.set_panicked(settings.is_panicked, now);
            poser.hold(held, now);
        }
        self.reached.take_if(|reached| *reached < now || self.assumed != assumed);
        self.assumed = assumed;
        let (mut due, mut all) = (self.reached.unwrap_or(now), Vec::new());
        while due < now + ahead {
            let lead = due + JUST_AFTER - now;
            let mut follower = Follower::new(lead);
            let Some(moment) = follower.poll(snapshot, now) else { break };
            let pose = |(poser, rig): (&mut Poser, &Rig)| match poser.follow(&moment, &settings.arrangements)
            {
                Some(track) => poser.pose(&moment, track, due).to_vec(),
                None => rig.mixer.neutral().to_vec(),
            };
            all.push(DuePoses {
                due,
                song: view.numbering.place_of(moment.song),
                pip: moment.pip,
                seconds: moment.seconds(),
                is_playing: moment.state == PlayState::Playing,
                poses: self.posers.iter_mut().zip(rigs).map(pose).collect(),
            });
            due = (follower.next_change() + lead).max(due + Seconds(0.001)).min(due + IDLE_STEP);
        }
        self.reached = Some(due);
        all
    }
}
