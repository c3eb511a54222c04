//! The thread that works out the state and the coming poses once, for all the pages.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use player_engine::{DuePoses, PoseForecast};
use player_motion::Seconds;
use player_transport::HostTime;

use super::batch::{StagedRig, batch};
use super::session::{Session, locked};
use super::state::state;

const TICK: Duration = Duration::from_millis(40);
/// Poses are sent this long before a page shows them, which rides out a busy page or a slow network.
const BUFFER: f64 = 0.25;
/// A larger rig, or a faster song, is sent at every second or third pip, and the page blends between them.
const BYTES_A_SECOND: f64 = 72_000.0;

pub(super) fn feed(session: &Arc<Session>) {
    let (mut forecast, mut rigs, mut revision) = (PoseForecast::default(), Vec::new(), None);
    let (mut kept, mut least_gap) = (None::<(HostTime, i32)>, 0.0);
    for tick in 0u64.. {
        std::thread::sleep(TICK);
        let lead = {
            let mut leads = locked(&session.leads);
            leads.retain(|it| it.strong_count() > 0);
            leads.iter().filter_map(|it| Some(*locked(&*it.upgrade()?))).reduce(f64::max)
        };
        let Some(lead) = lead else { continue };
        if session.wants_restart.swap(false, Relaxed) {
            forecast.restart();
        } else if tick % 2 == 0 {
            session.state.send_replace(state(session).into());
        }
        let Ok(view) = session.view() else { continue };
        if revision.replace(view.revision) != Some(view.revision) {
            rigs = view.rigs.iter().map(StagedRig::of).collect();
        }
        let mut frames = forecast.advance(&view, player_audio::now(), Seconds(lead.max(0.0) + BUFFER));
        frames.retain(|DuePoses { due, pip, .. }| {
            let is_soon = |&(before, its_pip): &(HostTime, i32)| {
                (0.0..least_gap).contains(&(*due - before).0)
                    && (0..16).contains(&pip.0.wrapping_sub(its_pip))
            };
            kept.take_if(|it| !is_soon(it));
            kept.is_none() && kept.replace((*due, pip.0)).is_none()
        });
        if !frames.is_empty() {
            let (bytes, widest) = batch(view.revision, &frames, &mut rigs);
            least_gap = widest as f64 / BYTES_A_SECOND;
            let _ = session.poses.send(bytes.into());
            *locked(&session.latest_poses) = frames.pop();
        }
    }
}
