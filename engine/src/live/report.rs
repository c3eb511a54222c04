//! Tells the front ends and the OSC controllers what a running show is doing.

use player_motion::Seconds;
use player_transport::HostTime;

use super::Engine;
use crate::{Alarm, Event, ShowState};

const STATE_EVERY: Seconds = Seconds(0.05);

impl Engine {
    /// Says whether the subscribers were sent a status, and so are due the position too.
    pub(super) fn announce(&mut self, now: HostTime) -> bool {
        let (Some(number), Some(moment)) = (self.conductor.heard_song(now), self.conductor.heard(now)) else {
            return false;
        };
        let wants_position = self.feedback.as_mut().is_some_and(|(feedback, announcer)| {
            let status = announcer.due(&moment, self.device.fault().is_some(), now);
            status.inspect(|status| feedback.send_status(status, now)).is_some() && feedback.has_subscribers()
        });
        let (state, time, has_ended) = (moment.state, moment.seconds(), moment.has_ended());
        if self.announced.replace((number, state)) != Some((number, state)) {
            let song = self.conductor.title(number);
            self.conductor.events.push(if has_ended {
                Event::Ended(song, time)
            } else {
                Event::Transport(song, state, time)
            });
        }
        wants_position
    }

    /// Renews the state when that is due, or when the subscribers are to be sent the position.
    pub(super) fn report(&mut self, wants_position: bool, now: HostTime) {
        if !wants_position && now - self.reported_at < STATE_EVERY {
            return;
        }
        let (links, alarms) =
            (Vec::from_iter(self.links.0.iter().map(|it| it.reported.clone())), self.alarms());
        let Some(state) = self.conductor.report(&links, alarms, now) else { return };
        if let Some((feedback, _)) = self.feedback.as_ref().filter(|_| wants_position) {
            feedback.send_position(&state);
        }
        self.handle.state.set(ShowState {
            device: self.device.id().into(),
            xruns: self.device.xruns(),
            lost_events: self.log.lost,
            pair: self.connection.pair.state,
            log: self.log.latest.clone(),
            file_has_changed: self.reloader.has_changed,
            is_reloading: state.is_reloading || self.reloader.is_busy(),
            ..state
        });
        self.reported_at = now;
    }

    fn alarms(&self) -> Vec<Alarm> {
        let single = [
            self.no_audio(),
            self.conductor.disk_alarm(),
            self.conductor.failure(),
            self.reloader.failure.clone(),
            self.connection.pair.alarm(),
        ];
        let others = self.peripherals.alarms(&self.conductor).chain(self.threads.dead.clone());
        single.into_iter().flatten().chain(others).collect()
    }

    pub(super) fn no_audio(&self) -> Option<Alarm> {
        Some(Alarm::NoAudio(
            self.device.id().into(),
            self.device.fault()?.clone(),
            self.conductor.on_audio_loss,
        ))
    }
}
