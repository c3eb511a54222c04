//! The player's HTTP side: the page, and OSCQuery, which describes the controls as JSON for other tools to build
//! theirs from.
//!
//! Each is a front end like the terminal. It reads the engine's latest state on a thread of its own, so no client
//! can hold up the show.
//!
//! ```no_run
//! # fn serve(engine: player_engine::EngineHandle, control: std::net::SocketAddr) -> std::io::Result<()> {
//! let listener = std::net::TcpListener::bind("127.0.0.1:9001")?;
//! let _advert = player_server::Advert::start(listener.local_addr()?);
//! player_server::serve_oscquery(listener, control, engine)
//! # }
//! ```

mod advert;
mod http;
mod origin;
mod oscquery;
mod oscquery_socket;
mod page;
mod tree;

pub use advert::Advert;
pub use oscquery::serve_oscquery;
pub use page::{PageHandle, WEB_ADDRESS, why_no_page};
