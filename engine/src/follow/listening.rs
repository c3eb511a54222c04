//! The thread that hears an audio input, as timecode or as music.

use std::thread::{Builder, JoinHandle, sleep};
use std::time::Duration;

use crossbeam::channel::Sender;
use player_audio::{Recorded, Resampling};
use player_beats::sound::{LIVE_RATE, LiveBeat, LiveTracker};
use player_motion::Seconds;
use player_sync::{Lock, LtcDecoder, SourceLine, TimecodeReading};
use player_transport::{Frame, SampleRate};

use super::clock::Arrival;

const REOPEN_EVERY: Duration = Duration::from_millis(500);

/// It opens the input again whenever that fails, and lasts until nothing takes what it hears.
pub(crate) fn listen(
    id: String,
    channel: Option<usize>,
    is_timecode: bool,
    arrivals: Sender<Arrival>,
) -> std::io::Result<JoinHandle<()>> {
    Builder::new().name("listener".into()).spawn(move || {
        loop {
            let mut decoder = None;
            let mut take = |block: Recorded| {
                let mut heard = Vec::from_iter(decoder.is_none().then_some(Arrival::InputFault(None)));
                decoder
                    .get_or_insert_with(|| InputDecoder::new(block.rate, is_timecode))
                    .hear(block, &mut heard);
                heard.into_iter().all(|it| arrivals.send(it).is_ok())
            };
            let Err(fault) = player_audio::record(&id, channel.or(is_timecode.then_some(0)), &mut take)
            else {
                return;
            };
            let silence = Arrival::Beats(Lock::Waiting, None, None);
            if [silence, Arrival::InputFault(Some(fault.to_string()))]
                .into_iter()
                .any(|it| arrivals.send(it).is_err())
            {
                return;
            }
            sleep(REOPEN_EVERY);
        }
    })
}

/// Its decoders count time from the first sample.
struct InputDecoder {
    heard: Frame,
    decoder: SoundDecoder,
}

enum SoundDecoder {
    Timecode(Box<LtcDecoder>),
    /// With whether a beat has ever been heard.
    Music(Box<(Option<Resampling>, LiveTracker, bool)>),
}

impl InputDecoder {
    fn new(rate: SampleRate, is_timecode: bool) -> Self {
        let music =
            || (Resampling::new(rate, SampleRate(LIVE_RATE), 1).ok(), LiveTracker::default(), false).into();
        let decoder = if is_timecode {
            SoundDecoder::Timecode(LtcDecoder::new(rate.0).into())
        } else {
            SoundDecoder::Music(music())
        };
        Self { heard: Frame(0), decoder }
    }

    fn hear(&mut self, Recorded { samples, rate, time }: Recorded, out: &mut Vec<Arrival>) {
        let first = time.0 - rate.seconds_at(self.heard).0;
        self.heard.0 += samples.len() as i64;
        match &mut self.decoder {
            SoundDecoder::Timecode(decoder) => {
                let readings = samples.iter().filter_map(|&it| decoder.push(it));
                out.extend(
                    readings.map(|it| Arrival::Ltc(TimecodeReading { at: Seconds(first + it.at.0), ..it })),
                );
            }
            SoundDecoder::Music(music) => {
                let ((resampling, tracker, has_heard), mut resampled) = (&mut **music, Vec::new());
                let _ = resampling.as_mut().map(|it| it.push(samples, &mut resampled));
                out.push(match tracker.push(&resampled) {
                    None => {
                        Arrival::Beats(if *has_heard { Lock::Stopped } else { Lock::Waiting }, None, None)
                    }
                    Some(LiveBeat { at, number, period, is_heard, energy }) => {
                        *has_heard = true;
                        let line = SourceLine {
                            at: Seconds(first + at.0),
                            position: number as f64,
                            speed: period.0.recip(),
                        };
                        Arrival::Beats(
                            if is_heard { Lock::Locked } else { Lock::Freewheeling },
                            Some(line),
                            Some(energy),
                        )
                    }
                });
            }
        }
    }
}
