//! Starting the page's server, and giving it a show.

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use player_choreography::DanceRequest;
use player_engine::EngineHandle;
use player_net::{Endpoint, listen_tcp, look_up};
use player_show::edit::ShowEditor;
use player_transport::SampleRate;
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use super::access::{Access, Permission};
use super::session::{PendingDance, RunningShow, Session, locked};
use super::{assets, poses, routes};
use crate::http::{self, RequestSizes};

/// Where the page is served unless another place is given.
pub const WEB_ADDRESS: &str = "127.0.0.1:9642";

/// The server lasts as long as the process.
pub struct PageHandle {
    session: Arc<Session>,
    /// Whether the user asked for it, so that the show stays for a page that is yet to be opened.
    is_asked_for: bool,
}

impl PageHandle {
    /// Serves where the user has said, or else on this computer alone, at the usual port if that is free.
    pub fn serve(endpoint: Option<&Endpoint>) -> Result<Self> {
        if let Some(cause) = assets::why_no_page() {
            bail!(cause);
        }
        let typed = endpoint.map_or(WEB_ADDRESS.into(), ToString::to_string);
        let listener = match endpoint {
            Some(endpoint) => look_up(endpoint).and_then(listen_tcp).map(|(listener, _)| listener),
            None => TcpListener::bind(WEB_ADDRESS).or_else(|_| TcpListener::bind("127.0.0.1:0")),
        };
        let start = |listener: TcpListener| {
            let session = Arc::new(Session::new(Access::new(listener.local_addr()?, &typed)?));
            let fed = Arc::clone(&session);
            std::thread::Builder::new().name("page".into()).spawn(move || poses::feed(&fed))?;
            http::serve(listener, routes::router(Arc::clone(&session)), RequestSizes::Any)?;
            io::Result::Ok(Self { session, is_asked_for: endpoint.is_some() })
        };
        listener.and_then(start).map_err(|error| anyhow!("cannot serve the page on {typed}: {error}"))
    }

    /// The lines that tell the user where it is. With a token they have the links for each network, and a QR code.
    pub fn directions(&self, has_code: bool) -> Vec<String> {
        let access = &self.session.access;
        let links = |permission| access.addresses.iter().map(move |&it| access.link(it, permission));
        let mut lines = Vec::from_iter(links(Permission::Operate).map(|it| format!("page: {it}")));
        if access.tokens.is_some() {
            // The least correction keeps it within a terminal's 24 rows.
            let code = QrCode::with_error_correction_level(
                access.link(access.addresses[0], Permission::Operate),
                EcLevel::L,
            )
            .ok()
            .filter(|_| has_code);
            let code =
                code.map(|it| it.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build());
            lines.extend(code.iter().flat_map(|it| it.lines()).map(String::from));
            lines.extend(links(Permission::Watch).map(|it| format!("to watch: {it}")));
        }
        lines
    }

    /// Does nothing where there is no display.
    pub fn open_in_browser(&self) {
        let has_display = ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|it| std::env::var_os(it).is_some_and(|it| !it.is_empty()));
        if has_display || cfg!(any(windows, target_os = "macos")) {
            // The address has been printed, which is all that a failure would call for.
            let _ = open::that_detached(
                self.session.access.link(self.session.access.addresses[0], Permission::Operate),
            );
        }
    }

    /// Shows the empty page, and returns once a dance has been made there. `folder` is a new one.
    pub fn wait_for_dance(&self, folder: PathBuf, request: DanceRequest) {
        *locked(&self.session.pending) =
            Some(PendingDance { request, folder, songs: Vec::new(), is_done: false });
        while locked(&self.session.pending).as_ref().is_some_and(|it| !it.is_done) {
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// A show that `is_locked` cannot be edited until an operator unlocks it.
    pub fn attach(
        &self,
        engine: EngineHandle,
        file: Option<PathBuf>,
        format: (SampleRate, usize),
        is_locked: bool,
    ) {
        if self.is_asked_for {
            engine.serve_a_page();
        }
        self.session.is_locked.store(is_locked, Relaxed);
        let editor = file.clone().map(|it| ShowEditor::new(it).into());
        let _ = self.session.running.set(RunningShow { engine, format, editor, file });
    }
}
