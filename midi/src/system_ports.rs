//! The ports of ALSA's sequencer, Core MIDI and Windows, through midir.

use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, sleep};
use std::time::Duration;

use midir::{Ignore, MidiIO, MidiInput, MidiOutput, MidiOutputConnection};
use player_motion::Seconds;
use ringbuf::traits::Consumer;

use crate::Direction;
use crate::queue::{PortStatus, PortTask, choose};

const CLIENT: &str = "player";
const LOOK_EVERY: Duration = Duration::from_millis(500);
/// The queue is looked at this often, and what is due by the next look is waited for.
const POLL: Seconds = Seconds(0.004);

pub(crate) fn names(direction: Direction) -> Vec<String> {
    // This keeps ALSA from printing, on this thread, that there is no sequencer.
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
    match direction {
        Direction::In => MidiInput::new(CLIENT).map(|it| names_of(&it)),
        Direction::Out => MidiOutput::new(CLIENT).map(|it| names_of(&it)),
    }
    .unwrap_or_default()
}

fn names_of(client: &impl MidiIO) -> Vec<String> {
    let all = client.ports().into_iter().filter_map(|port| client.port_name(&port).ok());
    all.filter(|name| !name.starts_with(&format!("{CLIENT}:"))).collect()
}

fn find<T: MidiIO>(client: &T, name: &str) -> Option<T::Port> {
    client.ports().into_iter().find(|port| client.port_name(port).is_ok_and(|it| it == name))
}

/// Returns at once if there is no such port, and otherwise when it has gone.
pub(crate) fn serve(wanted: &str, task: &PortTask, status: &PortStatus, promote: fn()) -> Option<()> {
    let name = choose(&names(task.direction()), wanted)?.clone();
    let wait_until_gone = || {
        while !status.is_closed.load(Relaxed)
            && status.is_connected.load(Relaxed)
            && names(task.direction()).contains(&name)
        {
            sleep(LOOK_EVERY);
        }
        status.is_connected.store(false, Relaxed);
    };
    if let PortTask::In(take) = task {
        let (mut client, take) = (MidiInput::new(CLIENT).ok()?, take.clone());
        client.ignore(Ignore::ActiveSense);
        let receive = move |_, bytes: &[u8], _: &mut ()| {
            _ = take.lock().map(|mut take| take(player_audio::now(), bytes))
        };
        let port = find(&client, &name)?;
        let _connection = client.connect(&port, "in", receive, ()).ok()?;
        status.connected(Seconds(0.0));
        wait_until_gone();
    } else {
        let client = MidiOutput::new(CLIENT).ok()?;
        let port = find(&client, &name)?;
        let connection = client.connect(&port, "out").ok()?;
        task.discard();
        status.connected(POLL);
        thread::scope(|scope| {
            scope.spawn(|| {
                promote();
                send_on_time(connection, task, status);
                status.is_connected.store(false, Relaxed);
            });
            wait_until_gone();
        });
    }
    Some(())
}

fn send_on_time(mut connection: MidiOutputConnection, task: &PortTask, status: &PortStatus) -> Option<()> {
    let PortTask::Out(queue) = task else { return None };
    let mut queue = queue.lock().ok()?;
    while status.is_connected.load(Relaxed) {
        let next_look = player_audio::now() + POLL;
        let due = queue.first().copied().filter(|message| message.time <= next_look);
        player_audio::sleep_until(due.map_or(next_look, |message| message.time));
        if let Some(message) = due {
            queue.skip(1);
            connection.send(message.bytes()).ok()?;
        }
    }
    Some(())
}
