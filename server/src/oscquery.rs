//! Answers OSCQuery's requests.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use axum::extract::ws::WebSocketUpgrade;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::IntoResponse;
use axum::{Extension, Json, Router};
use percent_encoding::percent_decode_str;
use player_engine::EngineHandle;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::http::{self, Peer, ReachedAt, RequestSizes, with_short_messages};
use crate::origin;
use crate::oscquery_socket::serve_socket;
use crate::tree::QueryNode;

const MOST_SOCKETS: usize = 16;
const REQUIRED_ATTRIBUTES: [&str; 3] = ["FULL_PATH", "CONTENTS", "TYPE"];
const OPTIONAL_ATTRIBUTES: [&str; 5] = ["ACCESS", "DESCRIPTION", "RANGE", "UNIT", "VALUE"];

/// Serves until the process ends. `control` is where the OSC that it describes is taken.
pub fn serve_oscquery(listener: TcpListener, control: SocketAddr, engine: EngineHandle) -> io::Result<()> {
    let permits = Arc::new(Semaphore::new(MOST_SOCKETS));
    let handler = async move |method: Method,
                              uri: Uri,
                              headers: HeaderMap,
                              Extension(ReachedAt(reached_at)),
                              Extension(Peer(from)),
                              upgrade: Result<WebSocketUpgrade, _>| {
        if let Ok::<_, WebSocketUpgradeRejection>(upgrade) = upgrade {
            // A WebSocket can operate the show, and any site's page may ask a browser for one.
            let is_renamed =
                origin::host(&headers).is_some_and(|it| origin::could_be_another_site(origin::name_in(&it)));
            if origin::is_from_another_site(&headers) || (is_renamed && headers.contains_key(header::ORIGIN))
            {
                return StatusCode::FORBIDDEN.into_response();
            }
            let Ok(permit) = permits.try_acquire_owned() else {
                return StatusCode::SERVICE_UNAVAILABLE.into_response();
            };
            let upgrade = with_short_messages(upgrade);
            return upgrade
                .on_upgrade(async move |socket| drop((serve_socket(socket, from, engine).await, permit)));
        }
        let answer = match uri.query().and_then(|query| query.split(['=', '&']).next()).unwrap_or_default() {
            _ if method != Method::GET => Err(StatusCode::BAD_REQUEST),
            "HOST_INFO" => Ok(host_info(control, reached_at)),
            attribute => describe(&percent_decode_str(uri.path()).decode_utf8_lossy(), attribute, &engine),
        };
        ([(header::CONTENT_TYPE, "application/json")], answer.map(Json)).into_response()
    };
    http::serve(listener, Router::new().fallback(handler), RequestSizes::Small)
}

fn host_info(control: SocketAddr, reached_at: SocketAddr) -> Value {
    json!({
        "NAME": "player",
        "EXTENSIONS": Value::from_iter(OPTIONAL_ATTRIBUTES.into_iter().chain(["LISTEN", "PATH_CHANGED"]).map(|name| (name, true))),
        "OSC_IP": if control.ip().is_unspecified() { reached_at.ip() } else { control.ip() },
        "OSC_PORT": control.port(),
        "OSC_TRANSPORT": "UDP",
    })
}

/// The node at a path, or one attribute of it.
fn describe(path: &str, attribute: &str, engine: &EngineHandle) -> Result<Value, StatusCode> {
    let root = QueryNode::root(&*engine.state().ok_or(StatusCode::SERVICE_UNAVAILABLE)?);
    let node = json!(root.find(path).ok_or(StatusCode::NOT_FOUND)?);
    match node.get(attribute) {
        _ if attribute.is_empty() => Ok(node),
        Some(value) => Ok(json!({ attribute: value })),
        None if REQUIRED_ATTRIBUTES.contains(&attribute) || OPTIONAL_ATTRIBUTES.contains(&attribute) => {
            Err(StatusCode::NO_CONTENT)
        }
        None => Err(StatusCode::BAD_REQUEST),
    }
}
