//! The thread on which a dance is made while it plays.

use std::thread::{Builder, JoinHandle};

use anyhow::Result;
use crossbeam::channel::{Receiver, Sender, bounded};
use player_animation::Track;
use player_show::{Improviser, MusicNow};

use crate::Event;
use crate::conductor::Conductor;

pub(crate) struct ImproviserThread {
    music: Sender<MusicNow>,
    tracks: Receiver<Result<Track>>,
}

impl ImproviserThread {
    pub(crate) fn start(mut improviser: Box<dyn Improviser>) -> std::io::Result<(Self, JoinHandle<()>)> {
        // The channel holds nothing, so a busy thread never gets stale values.
        let ((music, received), (deliver, tracks)) = (bounded(0), bounded(1));
        let thread = Builder::new().name("choreographer".into()).spawn(move || {
            received
                .iter()
                .filter_map(|music| improviser.advance(music).transpose())
                .all(|it| deliver.send(it).is_ok());
        })?;
        Ok((Self { music, tracks }, thread))
    }

    pub(crate) fn tend(&self, conductor: &mut Conductor) {
        match self.tracks.try_recv() {
            Ok(Ok(track)) => conductor.cache.rearrange(vec![track]),
            Ok(Err(error)) => {
                conductor.events.push(Event::Warning(format!("the dance cannot go on: {error:#}")))
            }
            Err(_) => {}
        }
        let energy = conductor.followed.as_ref().and_then(|clock| clock.energy());
        let Some(planned) = conductor.playhead.latest().planned() else { return };
        let (pip, grid_bpm) = (planned.pip, planned.bpm());
        let bpm = conductor.followed.as_ref().and_then(|clock| clock.bpm()).unwrap_or(grid_bpm);
        let _ = self.music.try_send(MusicNow { pip, bpm, energy });
    }
}
