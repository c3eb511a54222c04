//! The engine on real threads and the silent clock.

use std::sync::Mutex;
use std::time::Duration;

use player_audio::DeviceRequest;

use super::*;
use crate::link::{SharedLinkState, Wire};
use crate::links::{Links, WatchedLink};

/// Keeps its packets, and panics once at the hundredth.
struct FaultyWire(Arc<Mutex<Vec<Vec<u8>>>>);

impl Wire for FaultyWire {
    fn send(&mut self, packet: &[u8]) {
        self.0.lock().unwrap().push(packet.into());
        let count = self.0.lock().unwrap().len();
        assert_ne!(count, 100);
    }
}

fn setup() -> Setup {
    let request = DeviceRequest { device: Some("none".into()), ..DeviceRequest::default() };
    let device = DeviceSupervisor::open(&request).unwrap();
    Setup {
        device,
        control: None,
        starts_at_once: true,
        has_operator: true,
        is_resumed: false,
        standby_for: None,
        improviser: None,
    }
}

fn wait_for_state(handle: &EngineHandle, holds: impl Fn(&ShowState) -> bool) -> Arc<ShowState> {
    let states = (0..3000).filter_map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        handle.state()
    });
    states.into_iter().find(|state| holds(state)).unwrap()
}

#[test]
fn a_dead_sender_ends_its_streams_raises_an_alarm_and_fails_the_run_while_the_song_plays_on() {
    let packets = Arc::default();
    let wires: Vec<Box<dyn Wire>> = vec![Box::new(FaultyWire(Arc::clone(&packets)))];
    let programme = programme(&[false], 6400, &[0.0]);
    let (engine, handle, events) = Engine::start_with(
        programme,
        setup(),
        wires,
        Links(vec![WatchedLink {
            state: SharedLinkState::default(),
            reported: LinkState::Sending,
            thread: None,
        }]),
    )
    .unwrap();
    let (running, alarm) =
        (std::thread::spawn(|| engine.run(|| false)), Alarm::ThreadStopped("sender".into()));
    let noticed = wait_for_state(&handle, |state| state.alarms == [alarm.clone()]);
    wait_for_state(&handle, |state| state.status.pip > noticed.status.pip);
    handle.send(Control::Quit);
    assert_eq!(running.join().unwrap().unwrap_err().downcast_ref(), Some(&alarm));
    assert!(events.iter().any(|event| event == Event::Alarm(alarm.clone())));
    let last = Incoming::decode(packets.lock().unwrap().last().unwrap());
    assert!(matches!(last, Some(Incoming::Status { status, .. }) if status.state == StatusState::Stopped));
}

#[test]
fn an_alarm_is_in_the_state_even_if_its_event_was_lost_from_a_full_queue() {
    let load: Load = Arc::new(|number| match number {
        1 => Ok((song(1, 6400), vec!["a warning".into(); 1000])),
        _ => anyhow::bail!("no such file"),
    });
    let (engine, handle, events) =
        Engine::start(Programme { load, ..programme(&[false; 3], 6400, &[]) }, setup()).unwrap();
    let running = std::thread::spawn(|| engine.run(|| false));
    wait_for_state(&handle, |state| state.lost_events > 0);
    handle.send(Control::Go);
    let state = wait_for_state(&handle, |state| !state.alarms.is_empty());
    assert_eq!(state.alarms[0].to_string(), "song 3 (song3) did not load: no such file");
    handle.send(Control::Quit);
    running.join().unwrap().unwrap();
    assert!(!events.iter().any(|event| matches!(event, Event::Alarm(_))));
}
