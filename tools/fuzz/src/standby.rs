//! The heartbeats between a main and its standby.

use std::sync::LazyLock;

use player_engine::Control;
use player_transport::PlayState;

use crate::stage::{LoadedShow, look, play};

/// The OSC address, the type tags and the blob's length.
const HEAD: usize = 24;
/// Enough for the standby to take the main's place, and to play from there.
const EXCHANGES: usize = 8;

/// Few strings of bytes are a heartbeat that answers ours, so the input is damage to those of a real pair.
/// It is the main's typed commands, a zero, and patches. Each of those is the exchanges that it is for, as
/// bits, a place, how many bytes it takes out, how many it puts in, and those.
pub(crate) fn heartbeat(bytes: &[u8]) -> bool {
    static SHOW: LazyLock<LoadedShow> = LazyLock::new(|| LoadedShow::new(None));
    let Some(end) = bytes.iter().position(|&byte| byte == 0) else { return false };
    let mut players = [SHOW.player(false), SHOW.player(true)];
    let commands = String::from_utf8_lossy(&bytes[..end]);
    commands.lines().filter_map(|line| Control::parse(line).ok()).for_each(|it| players[0].obey(it));
    for exchange in 0..EXCHANGES {
        for from in 0..2 {
            play(&mut players[from], 1);
            let mut datagram = players[from].heartbeat();
            patch(&mut datagram, &bytes[end + 1..], exchange, from);
            players[1 - from].hear_heartbeat(&datagram);
        }
    }
    let has_followed = players[1].look().0.is_some_and(|it| it.play_state == PlayState::Playing);
    for player in &mut players {
        player.obey(Control::TakeOver);
        play(player, 4);
        look(player);
    }
    has_followed
}

/// The highest bit of the count that is taken out says whose heartbeats are meant.
fn patch(datagram: &mut Vec<u8>, mut patches: &[u8], exchange: usize, from: usize) {
    while let Some(([exchanges, place, out, count], rest)) = patches.split_first_chunk() {
        let new;
        (new, patches) = rest.split_at(rest.len().min(usize::from(count % 32)));
        if exchanges >> exchange & 1 == 1 && usize::from(out >> 7) == from {
            let start = datagram.len().min(HEAD + usize::from(*place));
            datagram.splice(start..datagram.len().min(start + usize::from(out % 32)), new.iter().copied());
        }
    }
}
