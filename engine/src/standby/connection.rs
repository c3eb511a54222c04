//! Carries a pair's heartbeats.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::thread::{Builder, sleep};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use crossbeam::channel::{Receiver, Sender, bounded};
use player_documents::Fingerprint;
use player_net::{Endpoint, look_up};
use player_transport::HostTime;

use super::pair::Pair;
use crate::conductor::Conductor;
use crate::handle::{HeartbeatOrigin, Input};
use crate::heartbeat::Heartbeat;

/// A last heartbeat is sent so often, since its loss would look like a death.
const GOODBYES: u32 = 8;

pub(crate) struct PairConnection {
    pub pair: Pair,
    /// The control port's, and for a standby the one that it calls its main from.
    control: Option<UdpSocket>,
    to_main: Option<(UdpSocket, SocketAddr)>,
    /// Where the other player's heartbeats last came from.
    origin: Option<HeartbeatOrigin>,
    /// What the show file held when its files were last read, and where the result of that arrives.
    read_for: Option<(Option<Fingerprint>, Receiver<String>)>,
}

impl PairConnection {
    pub(crate) fn open(
        main: Option<&Endpoint>,
        control: Option<UdpSocket>,
        is_active: bool,
        inputs: Sender<Input>,
    ) -> Result<Self> {
        let call =
            |main: &Endpoint| call(main, inputs).with_context(|| format!("cannot stand by for {main}"));
        let (to_main, pair) =
            (main.map(call).transpose()?, Pair::new(fastrand::u64(..), main.is_some(), is_active));
        Ok(Self { pair, control, to_main, origin: None, read_for: None })
    }

    pub(crate) fn hear(&mut self, heartbeat: Heartbeat, origin: HeartbeatOrigin, conductor: &mut Conductor) {
        if conductor.identity.file.is_some() && self.pair.hear(heartbeat, origin.at, conductor) {
            self.origin = Some(origin);
        }
    }

    /// A standby that finds another show on its main is an error.
    pub(crate) fn tick(&mut self, now: HostTime, conductor: &mut Conductor) -> Result<()> {
        if !self.pair.is_paired() {
            return Ok(());
        }
        match &self.read_for {
            Some((content, result)) if *content == conductor.identity.content => {
                result.try_iter().for_each(|show| self.pair.set_show(Some(show)));
            }
            _ => {
                let ((deliver, result), show) = (bounded(1), conductor.identity.clone());
                // The place is counted in frames, of songs that have been fitted to the clock.
                let fitted =
                    (conductor.format.0, conductor.followed.as_ref().map(|it| it.choice.is_timecode()));
                self.read_for = Some((show.content, result));
                self.pair.set_show(None);
                Builder::new().name("loader".into()).spawn(move || {
                    deliver.send(format!("{} {fitted:?}", player_show::show_fingerprint(&show)))
                })?;
            }
        }
        let heartbeat = self.pair.tick(now, conductor);
        self.send(&heartbeat);
        ensure!(
            !self.pair.is_standby_for_another_show(),
            "the main player has another show; copy its folder here as it is, and give both players the same sample \
             rate and the same kind of --follow"
        );
        Ok(())
    }

    /// Tells the other player that this one is quitting on purpose.
    pub(crate) fn say_goodbye(&mut self, conductor: &mut Conductor) {
        for _ in 0..self.origin.map_or(0, |_| GOODBYES) {
            let heartbeat = self.pair.tick(player_audio::now(), conductor);
            self.send(&Heartbeat { is_leaving: true, offers: false, ..heartbeat });
            sleep(Duration::from_millis(2));
        }
    }

    fn send(&self, heartbeat: &Heartbeat) {
        let answered =
            self.control.as_ref().zip(self.origin.filter(|it| it.is_at_control_port).map(|it| it.address));
        for (socket, address) in
            answered.into_iter().chain(self.to_main.as_ref().map(|(socket, main)| (socket, *main)))
        {
            let _ = socket.send_to(&heartbeat.encode(), address);
        }
    }
}

fn call(main: &Endpoint, inputs: Sender<Input>) -> Result<(UdpSocket, SocketAddr)> {
    let main = look_up(main)?;
    ensure!(!main.ip().is_multicast() && !main.ip().is_unspecified(), "give the main computer's own address");
    let socket = match main {
        _ if main.ip().is_loopback() => UdpSocket::bind((main.ip(), 0)),
        SocketAddr::V4(_) => UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)),
        SocketAddr::V6(_) => UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0)),
    }?;
    socket.set_write_timeout(Some(Duration::from_millis(1)))?;
    let (answers, mut datagram) = (socket.try_clone()?, vec![0; 1 << 16]);
    Builder::new().name("standby".into()).spawn(move || {
        loop {
            // A computer with several addresses may answer from another of them.
            let Some((length, address)) =
                answers.recv_from(&mut datagram).ok().filter(|it| it.1.port() == main.port())
            else {
                continue;
            };
            let origin = HeartbeatOrigin { address, at: player_audio::now(), is_at_control_port: false };
            if Heartbeat::decode(&datagram[..length])
                .is_some_and(|it| inputs.send(Input::Heartbeat(it.into(), origin)).is_err())
            {
                return;
            }
        }
    })?;
    Ok((socket, main))
}
