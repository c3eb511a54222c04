//! OSCQuery: the control addresses as JSON over HTTP, for other tools to build their controls from.

mod advert;
mod http;
mod tree;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};

use player_osc::Run;
use serde_json::{Value, json};

use self::advert::Advert;
use self::http::{Reply, Request};
use crate::engine::View;

const OPTIONAL_ATTRIBUTES: [&str; 5] = ["ACCESS", "DESCRIPTION", "RANGE", "UNIT", "VALUE"];

pub(crate) struct Port {
    pub listener: TcpListener,
    /// Where the OSC that it describes is taken.
    pub control: SocketAddr,
}

pub(crate) struct Server {
    view: Arc<Mutex<Option<Arc<View>>>>,
    _advert: Option<Advert>,
}

impl Server {
    pub(crate) fn start(Port { listener, control }: Port, run: Run) -> io::Result<Self> {
        let (view, advert) =
            (Arc::<Mutex<Option<Arc<View>>>>::default(), Advert::start(listener.local_addr()?));
        let latest = Arc::clone(&view);
        http::serve(listener, move |request| {
            // The lock is let go at once, since the thread that runs the show takes it too.
            let view = latest.lock().ok().and_then(|view| view.clone());
            answer(request, view.map(|view| tree::of(&view, run)), control)
        })?;
        Ok(Self { view, _advert: advert })
    }

    pub(crate) fn publish(&self, view: View) {
        if let Ok(mut latest) = self.view.lock() {
            *latest = Some(Arc::new(view));
        }
    }
}

fn answer(Request { path, query, reached_at }: &Request, tree: Option<Value>, control: SocketAddr) -> Reply {
    let attribute = query.split(['=', '&']).next().unwrap_or_default();
    if attribute == "HOST_INFO" {
        let address = if control.ip().is_unspecified() { reached_at.ip() } else { control.ip() };
        let extensions: serde_json::Map<_, _> =
            OPTIONAL_ATTRIBUTES.map(|it| (it.into(), true.into())).into_iter().collect();
        return Reply::Json(json!({
            "NAME": "player",
            "EXTENSIONS": extensions,
            "OSC_IP": address,
            "OSC_PORT": control.port(),
            "OSC_TRANSPORT": "UDP",
        }));
    }
    let Some(tree) = tree else { return Reply::NotYet };
    let mut levels = path.split('/').filter(|level| !level.is_empty());
    let Some(node) = levels.try_fold(&tree, |node, level| node.get("CONTENTS")?.get(level)) else {
        return Reply::NotFound;
    };
    let is_known =
        OPTIONAL_ATTRIBUTES.contains(&attribute) || ["FULL_PATH", "CONTENTS", "TYPE"].contains(&attribute);
    match node.get(attribute) {
        _ if attribute.is_empty() => Reply::Json(node.clone()),
        Some(value) => Reply::Json(json!({ attribute: value })),
        None if is_known => Reply::NoContent,
        None => Reply::BadRequest,
    }
}
