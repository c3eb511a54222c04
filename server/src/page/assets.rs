//! The page's own files, which the binary carries.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

include!(concat!(env!("OUT_DIR"), "/page.rs"));

/// Why this player has no page, if it has none.
pub fn why_no_page() -> Option<String> {
    let way_out = "install Node.js 18 or later with npm, and build or install the player again";
    FILES.is_empty().then(|| format!("this player was built without its page ({WHY_NO_PAGE}); {way_out}"))
}

pub(super) async fn asset(uri: Uri) -> Response {
    let wanted = Some(&uri.path()[1..]).filter(|it| !it.is_empty()).unwrap_or("index.html");
    let Some((name, bytes)) = FILES.iter().find(|(name, _)| *name == wanted) else {
        return (StatusCode::NOT_FOUND, "there is no such page").into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], *bytes).into_response()
}
