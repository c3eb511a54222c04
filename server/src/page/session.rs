//! What all the open pages share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::{Context, anyhow};
use axum::body::Bytes;
use axum::http::StatusCode;
use player_choreography::DanceRequest;
use player_engine::{DuePoses, EngineHandle, StageView};
use player_motion::OnProgress;
use player_show::Rig;
use player_show::edit::ShowEditor;
use player_transport::SampleRate;
use serde_json::{Map, Value};
use tokio::sync::{Semaphore, broadcast, watch};

use super::access::Access;
use super::error::{RequestError, RequestResult};

const MOST_PAGES: usize = 64;
/// A page that falls this many batches of poses behind skips to the newest.
const POSE_QUEUE: usize = 64;

/// The show, once there is one.
pub(super) struct RunningShow {
    pub engine: EngineHandle,
    /// The rate and the channels of its sound.
    pub format: (SampleRate, usize),
    /// `None` if it has no file.
    pub editor: Option<Mutex<ShowEditor>>,
    pub file: Option<std::path::PathBuf>,
}

/// A dance that is yet to be made, from what is dropped on the page.
pub(super) struct PendingDance {
    pub request: DanceRequest,
    pub folder: std::path::PathBuf,
    pub songs: Vec<std::path::PathBuf>,
    pub is_done: bool,
}

pub(super) struct Session {
    pub access: Access,
    pub running: OnceLock<RunningShow>,
    pub pending: Mutex<Option<PendingDance>>,
    pub is_locked: AtomicBool,
    /// It goes up with each save, so that other pages read the show again.
    pub saves: AtomicU64,
    pub uploaded_bytes: AtomicU64,
    /// The slow work that is going on, and how far it has got.
    pub job: Mutex<Option<(&'static str, f64)>>,
    pub state: watch::Sender<Arc<Map<String, Value>>>,
    pub poses: broadcast::Sender<Bytes>,
    pub latest_poses: Mutex<Option<DuePoses>>,
    /// Each page's lead in seconds, for as long as it is open.
    pub leads: Mutex<Vec<std::sync::Weak<Mutex<f64>>>>,
    /// Whether a page needs the poses from now on again.
    pub wants_restart: AtomicBool,
    pub permits: Arc<Semaphore>,
    /// One slow thing is done at a time, which bounds the memory and leaves a core to the show.
    job_permit: Arc<Semaphore>,
}

/// Ignores poisoning, since a request that panicked leaves nothing half done that matters to the next.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    pub(super) fn new(access: Access) -> Self {
        Self {
            access,
            running: OnceLock::new(),
            pending: Mutex::default(),
            is_locked: false.into(),
            saves: 0.into(),
            uploaded_bytes: 0.into(),
            job: Mutex::default(),
            state: watch::Sender::default(),
            poses: broadcast::Sender::new(POSE_QUEUE),
            latest_poses: Mutex::default(),
            leads: Mutex::default(),
            wants_restart: false.into(),
            permits: Semaphore::new(MOST_PAGES).into(),
            job_permit: Semaphore::new(1).into(),
        }
    }

    pub(super) fn running(&self) -> anyhow::Result<&RunningShow> {
        self.running.get().context("no show is running yet")
    }

    pub(super) fn view(&self) -> anyhow::Result<Arc<StageView>> {
        self.running()?.engine.view().context("the show is still starting")
    }

    pub(super) fn rig(&self, number: usize) -> anyhow::Result<Rig> {
        self.view()?.rigs.get(number).cloned().context("there is no such rig")
    }

    pub(super) fn editor(&self) -> anyhow::Result<MutexGuard<'_, ShowEditor>> {
        self.running()?.editor.as_ref().map(locked).context("this is one motion, and has no show file")
    }

    pub(super) fn require_unlocked(&self) -> RequestResult<()> {
        let refusal = || RequestError(StatusCode::LOCKED, "the show is locked; unlock it to edit".into());
        (!self.is_locked.load(Relaxed)).then_some(()).ok_or_else(refusal)
    }

    /// Does work that touches the disk away from the thread that answers the pages.
    pub(super) async fn run_blocking<T: Send + 'static>(
        self: Arc<Self>,
        work: impl FnOnce(&Self) -> anyhow::Result<T> + Send + 'static,
    ) -> RequestResult<T> {
        Ok(tokio::task::spawn_blocking(move || work(&self))
            .await
            .map_err(|_| anyhow!("the player has a fault here; the show goes on"))??)
    }

    /// As [`Self::run_blocking`], after any other slow work. With words for what it is `doing`, the pages show its progress.
    pub(super) async fn run_job<T: Send + 'static>(
        self: Arc<Self>,
        doing: Option<&'static str>,
        work: impl FnOnce(&Self, OnProgress) -> anyhow::Result<T> + Send + 'static,
    ) -> RequestResult<T> {
        let job_permit = Arc::clone(&self.job_permit).acquire_owned().await;
        self.run_blocking(move |session| {
            let mut progress = |done: usize, of: usize| {
                *locked(&session.job) = doing.map(|it| (it, done as f64 / of.max(1) as f64))
            };
            progress(0, 1);
            let outcome = work(session, &mut progress);
            *locked(&session.job) = None;
            drop(job_permit);
            outcome
        })
        .await
    }
}
