//! The thread on which a dance is made while it plays.

use std::thread::{Builder, JoinHandle};

use anyhow::Result;
use crossbeam::channel::{Receiver, Sender, bounded};
use player_animation::Track;
use player_show::{Improviser, MusicNow};

use crate::Event;
use crate::conductor::Conductor;

pub(crate) struct Improvising {
    news: Sender<MusicNow>,
    tracks: Receiver<Result<Track>>,
}

impl Improvising {
    pub(crate) fn start(mut improviser: Box<dyn Improviser>) -> std::io::Result<(Self, JoinHandle<()>)> {
        // With no room in it, the thread is told only of the present.
        let ((news, told), (deliver, tracks)) = (bounded(0), bounded(1));
        let thread = Builder::new().name("choreographer".into()).spawn(move || {
            told.iter()
                .filter_map(|music| improviser.advance(music).transpose())
                .all(|it| deliver.send(it).is_ok());
        })?;
        Ok((Self { news, tracks }, thread))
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
        let _ = self.news.try_send(MusicNow { pip, bpm, energy });
    }
}
