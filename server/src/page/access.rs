//! Who may see the page, and who may do more than watch.

use std::io;
use std::net::{IpAddr, SocketAddr};

use axum::http::{HeaderMap, StatusCode, Uri};
use sha2::{Digest, Sha256};

use super::error::RequestError;
use crate::origin;

/// What a request may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Permission {
    Watch,
    Operate,
}

pub(super) struct Access {
    pub addresses: Vec<SocketAddr>,
    /// The name that the user gave the address by.
    name: String,
    /// The operator's and the watcher's. On loopback there are none.
    pub tokens: Option<[String; 2]>,
}

impl Access {
    pub(super) fn new(address: SocketAddr, typed: &str) -> io::Result<Self> {
        let token = || {
            let mut bytes = [0; 16];
            getrandom::fill(&mut bytes)
                .map_err(io::Error::other)
                .map(|()| format!("{:032x}", u128::from_le_bytes(bytes)))
        };
        let tokens = if address.ip().is_loopback() { None } else { Some([token()?, token()?]) };
        Ok(Self {
            addresses: player_net::reachable_at(address),
            name: origin::name_in(&typed.to_ascii_lowercase()).into(),
            tokens,
        })
    }

    pub(super) fn link(&self, address: SocketAddr, permission: Permission) -> String {
        let token = self
            .tokens
            .as_ref()
            .map(|it| format!("?token={}", it[usize::from(permission == Permission::Watch)]));
        format!("http://{address}/{}", token.unwrap_or_default())
    }

    /// Refuses a request that another site may be behind.
    pub(super) fn check_source(&self, headers: &HeaderMap, uri: &Uri) -> Result<(), RequestError> {
        let host = origin::host(headers).unwrap_or_default();
        let name = origin::name_in(&host);
        let is_known = name == self.name
            || match self.tokens {
                None => name == "localhost" || name.parse().is_ok_and(|it: IpAddr| it.is_loopback()),
                Some(_) => !name.is_empty() && !origin::could_be_another_site(name),
            };
        // A link from elsewhere may lead to the page, and to nothing else.
        let is_embedded = uri.path() != "/"
            && headers.get("sec-fetch-site").is_some_and(|it| it != "same-origin" && it != "none");
        let refusal = RequestError(
            StatusCode::FORBIDDEN,
            "the player answers only its own page, at the address that it printed".into(),
        );
        (is_known && !is_embedded && !origin::is_from_another_site(headers)).then_some(()).ok_or(refusal)
    }

    pub(super) fn permission(&self, uri: &Uri) -> Result<Permission, RequestError> {
        let Some(tokens) = &self.tokens else { return Ok(Permission::Operate) };
        let given = uri.query().unwrap_or_default().split('&').find_map(|it| it.strip_prefix("token="));
        // Hashes are compared, so that the time this takes tells nothing of a token.
        match tokens
            .iter()
            .position(|it| given.is_some_and(|given| Sha256::digest(given) == Sha256::digest(it)))
        {
            Some(0) => Ok(Permission::Operate),
            Some(_) => Ok(Permission::Watch),
            None => Err(RequestError(
                StatusCode::UNAUTHORIZED,
                "open the link that the player printed, with its token; each start has a new one".into(),
            )),
        }
    }
}
