//! Listens for controls, and keeps a flood from one sender away from the others.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::JoinHandle;

use crossbeam::channel::Sender;
use player_motion::Seconds;
use player_net::Listener;
use player_osc::has_address;
use player_transport::HostTime;

use super::TargetNames;
use crate::handle::{HeartbeatOrigin, Input, Latest};
use crate::heartbeat::Heartbeat;
use crate::{Control, Refusal};

/// From each sender. A bank of faders sends a few hundred.
const MESSAGES_PER_SECOND: f64 = 2000.0;
const BURST: f64 = 500.0;
/// Senders beyond these share one allowance.
const MAX_SENDERS: usize = 64;
/// The longest that UDP carries, so that a panic is found in any datagram.
const RECEIVE_BYTES: usize = 1 << 16;
const MOST_HEARTBEATS_QUEUED: usize = 512;
const PANIC: &str = "/player/panic";

/// The thread lasts until the engine has gone.
pub(crate) fn listen(
    mut listener: Listener,
    targets: Arc<Latest<TargetNames>>,
    inputs: Sender<Input>,
) -> io::Result<JoinHandle<()>> {
    std::thread::Builder::new().name("control".into()).spawn(move || {
        let (mut datagram, mut limiter) = (vec![0; RECEIVE_BYTES], Limiter::default());
        loop {
            let Some((length, from)) = listener.receive(&mut datagram) else { continue };
            if let Some(heartbeat) = Heartbeat::decode(&datagram[..length]) {
                let origin =
                    HeartbeatOrigin { address: from, at: player_audio::now(), is_at_control_port: true };
                // A flood of them must leave room for the controls.
                if inputs.len() < MOST_HEARTBEATS_QUEUED {
                    let _ = inputs.try_send(Input::Heartbeat(heartbeat.into(), origin));
                }
            } else if limiter
                .read(&datagram[..length], &targets.get().unwrap_or_default(), from, player_audio::now())
                .any(|it| inputs.send(it).is_err())
            {
                return;
            }
        }
    })
}

#[derive(Debug, PartialEq, Eq)]
enum Verdict {
    Admit,
    /// Dropped, and the first for a second.
    Warn,
    Drop,
}

/// For each sender, when its allowance will be whole again and when it was last warned of.
#[derive(Default)]
struct Limiter(HashMap<Option<SocketAddr>, (HostTime, HostTime)>);

impl Limiter {
    /// What the engine is to hear of a datagram.
    fn read(
        &mut self,
        datagram: &[u8],
        targets: &TargetNames,
        from: SocketAddr,
        now: HostTime,
    ) -> impl Iterator<Item = Input> + use<> {
        let decoded = targets.decode(datagram);
        let has_panic =
            decoded.as_ref().map_or_else(|_| has_address(datagram, PANIC), |it| it.contains(&Control::Panic));
        let refusal = match (self.admit(from, decoded.as_ref().map_or(1, |it| it.len().max(1)), now), decoded)
        {
            (Verdict::Admit, Ok(controls)) => {
                return Some(Input::Controls(controls, Some(from))).into_iter().chain(None);
            }
            (Verdict::Admit, Err(error)) => Some(Refusal::Unreadable(error, from)),
            (Verdict::Warn, _) => Some(Refusal::TooManyMessages(from, MESSAGES_PER_SECOND)),
            (Verdict::Drop, _) => None,
        };
        // Neither a fader that floods nor a wrong message beside it may cost a desk its panic button.
        let panic = has_panic.then(|| Input::Controls(vec![Control::Panic], Some(from)));
        panic.into_iter().chain(refusal.map(Input::Refused))
    }

    fn admit(&mut self, from: SocketAddr, messages: usize, now: HostTime) -> Verdict {
        if self.0.len() >= MAX_SENDERS {
            self.0.retain(|_, (whole_at, _)| *whole_at > now);
        }
        let key = Some(from).filter(|_| self.0.len() < MAX_SENDERS || self.0.contains_key(&Some(from)));
        let (whole_at, warned_at) = self.0.entry(key).or_insert((now, HostTime::LONG_AGO));
        let then = whole_at.max(now) + Seconds(messages as f64 / MESSAGES_PER_SECOND);
        if (then - now).0 <= BURST / MESSAGES_PER_SECOND {
            *whole_at = then;
            Verdict::Admit
        } else if now - *warned_at >= Seconds(1.0) {
            *warned_at = now;
            Verdict::Warn
        } else {
            Verdict::Drop
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sender(port: u16) -> SocketAddr {
        ([127, 0, 0, 1], port).into()
    }

    #[test]
    fn a_flood_is_cut_to_the_limit_and_costs_another_sender_nothing() {
        let (mut limiter, mut admitted) = (Limiter::default(), 0);
        for tick in 0..100_000 {
            let now = HostTime(f64::from(tick) / 10_000.0);
            admitted += usize::from(limiter.admit(sender(1), 1, now) == Verdict::Admit);
            assert!(tick % 10 != 0 || limiter.admit(sender(2), 1, now) == Verdict::Admit);
        }
        assert!((20_000..20_600).contains(&admitted), "{admitted}");
    }

    #[test]
    fn a_panic_in_a_bundle_gets_through_when_the_rest_of_the_bundle_is_over_the_limit() {
        let element = |address: &str, args| {
            let message = player_osc::encode(address.into(), args);
            [&(message.len() as u32).to_be_bytes()[..], &message].concat()
        };
        let fader = element("/player/volume", vec![0.5f32.into()]);
        let bundle =
            [b"#bundle\0\0\0\0\0\0\0\0\x01".into(), fader, element("/player/panic", vec![])].concat();
        let mut limiter = Limiter::default();
        let heard =
            (0..1000).flat_map(|_| limiter.read(&bundle, &TargetNames::default(), sender(1), HostTime(0.0)));
        let controls =
            heard.flat_map(|input| if let Input::Controls(controls, _) = input { controls } else { vec![] });
        let (panics, faders): (Vec<_>, Vec<_>) = controls.partition(|control| *control == Control::Panic);
        assert!(panics.len() == 1000 && faders.len() <= 250, "{} and {}", panics.len(), faders.len());
    }

    #[test]
    fn ever_new_senders_take_bounded_memory_and_share_an_allowance() {
        let mut limiter = Limiter::default();
        let admitted = (1..10_000)
            .filter(|&port| limiter.admit(sender(port), 1, HostTime(0.0)) == Verdict::Admit)
            .count();
        assert!(admitted < 600 && limiter.0.len() <= MAX_SENDERS + 1);
    }
}
