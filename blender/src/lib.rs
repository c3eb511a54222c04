//! The binary's side of the Blender extension, in both directions.
//!
//! [`run`] finds Blender and has it carry out one of the extension's commands, with no window. [`answer`] serves
//! the extension when it needs a motion, a tempo file, or a song read, or a body recognised or retargeted, so
//! that it has only what needs Blender. Nothing here prints.
//!
//! ```
//! let question = br#"{"question": "preset", "name": "Basic.basic_human"}"#;
//! let mut reply = Vec::new();
//! player_blender::answer(player_blender::PROTOCOL, &question[..], &mut reply)?;
//!
//! let reply: serde_json::Value = serde_json::from_slice(&reply)?;
//! assert_eq!(reply["answer"]["model"], "Basic.basic_human");
//! # anyhow::Ok(())
//! ```

mod armature;
mod commands;
mod find;
mod questions;
mod retargeting;
mod run;
mod solved;
mod song;
mod tempo_file;

pub use commands::BlenderCommand;
pub use questions::{PROTOCOL, answer};
pub use run::{EXTENSION, run};
