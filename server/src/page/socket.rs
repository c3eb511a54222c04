//! A page's WebSocket: the state and the poses one way, and commands the other.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use player_engine::Control;
use player_motion::typed::LEAD_MS;
use serde_json::{Map, Value, json};
use tokio::time::timeout;

use super::access::Permission;
use super::error::{RequestError, RequestResult};
use super::messages::PageMessage;
use super::session::{Session, locked};
use crate::http::with_short_messages;

/// A page that takes nothing for this long is dropped.
const TIMEOUT: Duration = Duration::from_secs(3);
/// A command that the network has held for longer than this many seconds is no longer what the operator wants.
const OLDEST_COMMAND: f64 = 1.0;

pub(super) async fn open(
    State(session): State<Arc<Session>>,
    Extension(permission): Extension<Permission>,
    upgrade: WebSocketUpgrade,
) -> RequestResult<Response> {
    let full = |_| RequestError(StatusCode::SERVICE_UNAVAILABLE, "too many pages are open".into());
    let permit = Arc::clone(&session.permits).try_acquire_owned().map_err(full)?;
    let upgrade = with_short_messages(upgrade);
    Ok(upgrade
        .on_upgrade(async move |socket| drop((serve_socket(socket, &session, permission).await, permit))))
}

async fn serve_socket(mut socket: WebSocket, session: &Session, permission: Permission) -> Option<()> {
    let (mut states, mut poses, lead) =
        (session.state.subscribe(), session.poses.subscribe(), Arc::new(Mutex::new(0.0)));
    locked(&session.leads).push(Arc::downgrade(&lead));
    session.wants_restart.store(true, Relaxed);
    let mut sent = Arc::<Map<String, Value>>::default();
    let mut reply = Some(Message::text(
        json!({"mayOperate": permission == Permission::Operate, "isShared": session.access.tokens.is_some()})
            .to_string(),
    ));
    loop {
        if let Some(reply) = reply {
            timeout(TIMEOUT, socket.send(reply)).await.ok()?.ok()?;
        }
        session.running.get().inspect(|it| it.engine.serve_a_page());
        reply = tokio::select! {
            message = socket.recv() => match message?.ok()? {
                Message::Text(text) => obey(serde_json::from_str(&text).ok()?, session, permission, &lead).map(|it| Message::text(it.to_string())),
                _ => None,
            },
            batch = poses.recv() => batch.ok().map(Message::Binary),
            _ = states.changed() => {
                let before = std::mem::replace(&mut sent, states.borrow_and_update().clone());
                let changes = Map::from_iter(sent.iter().filter(|(key, value)| before.get(*key) != Some(value)).map(|(key, value)| (key.clone(), value.clone())));
                Some(Message::text(json!({"state": changes}).to_string()))
            }
        };
        // A page that floods must not starve the others, which share this thread.
        tokio::task::yield_now().await;
    }
}

fn obey(message: PageMessage, session: &Session, permission: Permission, lead: &Mutex<f64>) -> Option<Value> {
    let now = player_audio::now().0;
    let refusal = match message {
        PageMessage::Ping(theirs) => return Some(json!({"pong": [theirs, now]})),
        PageMessage::Lead(ms) => {
            *locked(lead) = ms.clamp(*LEAD_MS.start(), *LEAD_MS.end()) / 1e3;
            return None;
        }
        _ if permission == Permission::Watch => "this link can only watch".into(),
        PageMessage::Lock(is_locked) => {
            session.is_locked.store(is_locked, Relaxed);
            return None;
        }
        PageMessage::Command(line, given) => match (Control::parse(&line), session.running.get()) {
            (Ok(control), _) if control != Control::Panic && now - given > OLDEST_COMMAND => {
                format!("{line} came too late, and was dropped")
            }
            (Ok(control), Some(running)) => {
                running.engine.send(control);
                return None;
            }
            (Ok(_), None) => "no show is running yet".into(),
            (Err(cause), _) => cause.unwrap_or(format!("{line} is no command")),
        },
    };
    Some(json!({"refused": refusal}))
}
