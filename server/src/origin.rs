//! Telling a request that another site's page has made a browser send.

use std::net::IpAddr;

use axum::http::{HeaderMap, header};

/// The `Host` header, in lower case.
pub(crate) fn host(headers: &HeaderMap) -> Option<String> {
    Some(headers.get(header::HOST)?.to_str().ok()?.to_ascii_lowercase())
}

/// A host without its port, and without the brackets of an IPv6 address.
pub(crate) fn name_in(host: &str) -> &str {
    host.strip_prefix('[').map_or_else(|| host.split(':').next(), |it| it.split(']').next()).unwrap_or(host)
}

/// Whether a site on the internet could have this name, and point it at this computer.
pub(crate) fn could_be_another_site(name: &str) -> bool {
    name.parse::<IpAddr>().is_err() && name.contains('.') && !name.ends_with(".local")
}

/// Browsers say which site a request comes from. Other programs say nothing, and are let through.
pub(crate) fn is_from_another_site(headers: &HeaderMap) -> bool {
    let own = host(headers).map(|host| format!("http://{host}"));
    headers.get_all(header::ORIGIN).iter().any(|it| it.to_str().ok().map(str::to_ascii_lowercase) != own)
}
