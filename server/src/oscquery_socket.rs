//! OSCQuery's WebSocket: values as they change, and OSC controls the other way.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use player_engine::EngineHandle;
use rosc::OscType;
use serde_json::{Value, json};
use tokio::time::{interval, timeout};

use crate::tree::QueryNode;

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// A client that takes nothing for this long is dropped.
const TIMEOUT: Duration = Duration::from_secs(4);
const MOST_LISTENED: usize = 1024;

pub(crate) async fn serve_socket(
    mut socket: WebSocket,
    from: SocketAddr,
    engine: EngineHandle,
) -> Option<()> {
    // Each address with the value that was last sent for it.
    let (mut listened, mut layout, mut ticks) =
        (BTreeMap::<String, Value>::new(), None, interval(LOOK_EVERY));
    loop {
        tokio::select! {
            message = socket.recv() => match message?.ok()? {
                Message::Binary(packet) => engine.send_osc(&packet, from),
                Message::Text(text) => obey(&serde_json::from_str(&text).unwrap_or_default(), &mut listened),
                _ => {}
            },
            _ = ticks.tick() => {
                let Some(state) = engine.state() else { continue };
                // The names of sections and clips belong to a song, and a reload can change any address.
                let now = (state.song, state.revision);
                let changed = layout.replace(now).is_some_and(|before| before != now);
                let mut messages = Vec::from_iter(changed.then(|| Message::text(json!({"COMMAND": "PATH_CHANGED", "DATA": "/"}).to_string())));
                let root = (!listened.is_empty()).then(|| QueryNode::root(&state));
                for (address, sent) in &mut listened {
                    let method = root.as_ref().and_then(|it| it.find(address)?.method.as_ref());
                    if let Some(method) = method.filter(|it| it["VALUE"] != *sent) {
                        *sent = method["VALUE"].clone();
                        messages.push(Message::binary(player_osc::encode(address.clone(), arguments(method))));
                    }
                }
                for message in messages {
                    timeout(TIMEOUT, socket.send(message)).await.ok()?.ok()?;
                }
            }
        }
    }
}

fn obey(command: &Value, listened: &mut BTreeMap<String, Value>) {
    match (command["COMMAND"].as_str(), command["DATA"].as_str()) {
        (Some("LISTEN"), Some(address)) if listened.len() < MOST_LISTENED => {
            drop(listened.insert(address.into(), Value::Null))
        }
        (Some("IGNORE"), Some(address)) => drop(listened.remove(address)),
        _ => {}
    }
}

fn arguments(method: &Value) -> Vec<OscType> {
    let argument = |(tag, value): (char, &Value)| match tag {
        'i' => OscType::Int(value.as_i64().unwrap_or_default() as i32),
        's' => OscType::String(value.as_str().unwrap_or_default().into()),
        _ => OscType::Float(value.as_f64().unwrap_or_default() as f32),
    };
    let values = method["VALUE"].as_array().into_iter().flatten();
    method["TYPE"].as_str().unwrap_or_default().chars().zip(values).map(argument).collect()
}
