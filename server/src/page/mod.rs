//! The page: the stage, the operator's controls and the editor, in a browser. Its source is in `web/`.

mod access;
mod assets;
mod batch;
mod bodies;
mod channels;
mod editing;
mod error;
mod handle;
mod library;
mod messages;
mod poses;
mod props;
mod routes;
mod scene;
mod session;
mod socket;
mod songs;
mod start;
mod state;
mod uploads;

pub use assets::why_no_page;
pub use handle::{PageHandle, WEB_ADDRESS};
