//! Which request goes where, and who may make it.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post, put};
use axum::{Extension, Json, Router};
use qrcode::{Color, QrCode};
use serde_json::{Value, json};

use super::access::Permission;
use super::error::{RequestError, RequestResult};
use super::session::Session;
use super::{assets, bodies, channels, editing, library, props, scene, socket, songs, start, uploads};

/// The most JSON that a request may have, which is enough for the beats of a song of some hours.
const LARGEST_JSON: usize = 4 << 20;
/// Nothing is loaded from anywhere else, no name can become a script, and no other site can frame the page.
const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; connect-src 'self' ws: blob: data:; frame-ancestors 'none'; base-uri 'none'";

pub(super) fn router(session: Arc<Session>) -> Router {
    let for_operators = Router::new()
        .route("/show", get(editing::document).post(editing::edit))
        .route("/song/{number}", get(songs::timeline))
        .route("/glb/{song}/{rig}", get(songs::glb))
        .route("/library", get(library::list))
        .route("/preview", get(library::preview))
        .route("/upload", put(uploads::upload))
        .route("/forget", post(start::forget))
        .route("/dance", post(start::make))
        .route("/links", get(links))
        .layer(from_fn(operators_only));
    let api = Router::new()
        .route("/socket", get(socket::open))
        .route("/model/{rig}", get(bodies::model))
        .route("/scene/{rig}", get(scene::scene))
        .route("/props/{rig}", get(props::list))
        .route("/props/{rig}/{pose}", get(props::file))
        .route("/channels/{rig}", get(channels::names))
        .route("/values/{rig}", get(channels::values))
        .merge(for_operators);
    Router::new()
        .nest("/api", api)
        .fallback(get(assets::asset))
        .layer(DefaultBodyLimit::max(LARGEST_JSON))
        .layer(from_fn_with_state(Arc::clone(&session), guard))
        .with_state(session)
}

async fn guard(State(session): State<Arc<Session>>, mut request: Request, next: Next) -> Response {
    // The scripts and styles are the same in every player, and a browser asks for them with no token.
    let is_public =
        request.uri().path().strip_prefix('/').is_some_and(|it| !it.contains('/') && it.contains('.'));
    let admitted =
        session.access.check_source(request.headers(), request.uri()).and_then(|()| match is_public {
            true => Ok(Permission::Watch),
            false => session.access.permission(request.uri()),
        });
    let mut response = match admitted.map(|it| request.extensions_mut().insert(it)) {
        Ok(_) => next.run(request).await,
        Err(error) => error.into_response(),
    };
    let closes =
        (response.status() != StatusCode::SWITCHING_PROTOCOLS).then_some((header::CONNECTION, "close"));
    let always = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(
        always.into_iter().chain(closes).map(|(name, value)| (name, HeaderValue::from_static(value))),
    );
    response
}

async fn operators_only(
    Extension(permission): Extension<Permission>,
    request: Request,
    next: Next,
) -> RequestResult<Response> {
    match permission {
        Permission::Operate => Ok(next.run(request).await),
        Permission::Watch => Err(RequestError(StatusCode::FORBIDDEN, "this link can only watch".into())),
    }
}

/// The operator's link and the watcher's, each with the dark squares of its QR code in rows.
async fn links(State(session): State<Arc<Session>>) -> Json<Value> {
    let link = |permission| {
        let link = session.access.link(session.access.addresses[0], permission);
        let squares = QrCode::new(&link).map_or(Vec::new(), QrCode::into_colors);
        json!({"link": link, "squares": Value::from_iter(squares.into_iter().map(|it| it == Color::Dark))})
    };
    Json([Permission::Operate, Permission::Watch].map(link).into())
}
