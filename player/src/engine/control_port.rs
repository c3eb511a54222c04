//! Listens for controls, and keeps a flood from one sender away from the others.

use std::collections::HashMap;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::mpsc::SyncSender;

use player_motion::Seconds;
use player_osc::{Control, MAX_CONTROL_DATAGRAM};
use player_transport::HostTime;

use super::live::Input;

/// From each sender. A bank of faders sends a few hundred.
const MESSAGES_PER_SECOND: f64 = 2000.0;
const BURST: f64 = 500.0;
/// Senders beyond these share one allowance.
const MAX_SENDERS: usize = 64;
const MAX_REPLIES: usize = 16;
const REPLY_FOR: Seconds = Seconds(60.0);

pub(super) struct ControlPort {
    socket: UdpSocket,
    /// Who has sent a command lately, the latest last.
    controllers: Vec<(SocketAddr, HostTime)>,
}

impl ControlPort {
    pub(super) fn start(socket: UdpSocket, inputs: SyncSender<Input>) -> io::Result<Self> {
        let listener = socket.try_clone()?;
        let _ = socket2::SockRef::from(&socket).set_recv_buffer_size(1 << 20);
        // A reply must never hold up the show.
        socket.set_write_timeout(Some(std::time::Duration::from_millis(1)))?;
        std::thread::Builder::new().name("control".into()).spawn(move || listen(&listener, &inputs))?;
        Ok(Self { socket, controllers: Vec::new() })
    }

    pub(super) fn remember(&mut self, controller: SocketAddr, now: HostTime) {
        self.controllers.retain(|&(known, _)| known != controller);
        self.controllers.push((controller, now));
        self.controllers.drain(..self.controllers.len().saturating_sub(MAX_REPLIES));
    }

    pub(super) fn reply(&mut self, status: &[u8], now: HostTime) {
        self.controllers.retain(|&(_, heard)| now - heard < REPLY_FOR);
        for (controller, _) in &self.controllers {
            let _ = self.socket.send_to(status, controller);
        }
    }
}

fn listen(socket: &UdpSocket, inputs: &SyncSender<Input>) {
    // One byte more shows that a datagram was too long.
    let (mut datagram, mut limiter) = ([0; MAX_CONTROL_DATAGRAM + 1], Limiter::default());
    loop {
        let Ok((length, from)) = socket.recv_from(&mut datagram) else { continue };
        let decoded = Control::decode(&datagram[..length]);
        let cost = decoded.as_ref().map_or(1, |controls| controls.len().max(1));
        // A fader that floods must not cost its own desk the panic button.
        let is_vital = decoded.as_ref().is_ok_and(|controls| controls[..] == [Control::Panic]);
        let input = match (limiter.admit(from, cost, player_audio::now()), decoded) {
            (Verdict::Drop, _) if !is_vital => continue,
            (Verdict::Warn, _) if !is_vital => Input::Refused(format!(
                "{from} sends more than {MESSAGES_PER_SECOND} messages a second; the rest are dropped"
            )),
            (_, Ok(controls)) => Input::Controls(controls, Some(from)),
            (_, Err(error)) => Input::Refused(format!("{error} (from {from})")),
        };
        if inputs.send(input).is_err() {
            return;
        }
    }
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
    fn ever_new_senders_take_bounded_memory_and_share_an_allowance() {
        let mut limiter = Limiter::default();
        let admitted = (1..10_000)
            .filter(|&port| limiter.admit(sender(port), 1, HostTime(0.0)) == Verdict::Admit)
            .count();
        assert!(admitted < 600 && limiter.0.len() <= MAX_SENDERS + 1);
    }
}
