//! An Ableton Link session. Link's library is GPL, so only a build with the feature `link` has one.

#[cfg(not(feature = "link"))]
pub(crate) use self::absent::LinkSession;
#[cfg(feature = "link")]
pub(crate) use self::present::LinkSession;

#[cfg(feature = "link")]
mod present {
    use player_motion::Seconds;
    use player_sync::{Lock, SourceLine};
    use rusty_link::{AblLink, SessionState};

    /// A leader leaves the session alone while it is within this many beats, and this share of its tempo.
    const NEAR_ENOUGH: f64 = 2e-4;

    pub(crate) struct LinkSession {
        link: AblLink,
        state: SessionState,
        has_had_peers: bool,
    }

    impl LinkSession {
        pub(crate) fn check() -> anyhow::Result<()> {
            Ok(())
        }

        pub(crate) fn join() -> anyhow::Result<Self> {
            let link = AblLink::new(120.0);
            link.enable(true);
            Ok(Self { link, state: SessionState::new(), has_had_peers: false })
        }

        /// `bar` is in beats.
        pub(crate) fn read(&mut self, bar: f64) -> (Lock, Option<SourceLine>) {
            let ((at, micros), has_peers) = (self.capture(), self.link.num_peers() > 0);
            self.has_had_peers |= has_peers;
            let line = SourceLine {
                at,
                position: self.state.beat_at_time(micros, bar),
                speed: self.state.tempo() / 60.0,
            };
            match (has_peers, self.has_had_peers) {
                (true, _) => (Lock::Locked, Some(line)),
                (false, true) => (Lock::Freewheeling, Some(line)),
                (false, false) => (Lock::Waiting, None),
            }
        }

        /// Puts the session on this line, whose beat 0 starts a bar.
        pub(crate) fn lead(&mut self, line: SourceLine, bar: f64) {
            let (now, micros) = self.capture();
            let (beat, bpm) = (line.position_at(now), (60.0 * line.speed).clamp(20.0, 999.0));
            let behind =
                (beat - self.state.phase_at_time(micros, bar) + bar / 2.0).rem_euclid(bar) - bar / 2.0;
            if behind.abs() > NEAR_ENOUGH || (self.state.tempo() / bpm - 1.0).abs() > NEAR_ENOUGH {
                self.state.set_tempo(bpm, micros);
                self.state.force_beat_at_time(beat, micros, bar);
                self.link.commit_app_session_state(&self.state);
            }
        }

        /// One instant, on our clock and on Link's. It is taken again if this thread was held up in between.
        fn capture(&mut self) -> (Seconds, i64) {
            self.link.capture_app_session_state(&mut self.state);
            let instant = |_| (player_audio::now(), self.link.clock_micros(), player_audio::now());
            let [first, second] = [(); 2].map(instant);
            let (at, micros, _) = if first.2 - first.0 < second.2 - second.0 { first } else { second };
            (Seconds(at.0), micros)
        }
    }
}

#[cfg(not(feature = "link"))]
mod absent {
    use player_sync::{Lock, SourceLine};

    pub(crate) enum LinkSession {}

    impl LinkSession {
        pub(crate) fn check() -> anyhow::Result<()> {
            Self::join().map(drop)
        }

        pub(crate) fn join() -> anyhow::Result<Self> {
            anyhow::bail!(
                "this player was built without Link, whose library is GPL; build it with --features link"
            )
        }

        pub(crate) fn read(&mut self, _: f64) -> (Lock, Option<SourceLine>) {
            match *self {}
        }

        pub(crate) fn lead(&mut self, _: SourceLine, _: f64) {
            match *self {}
        }
    }
}
