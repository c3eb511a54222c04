//! A tempo file, as a question names it.

use std::ffi::OsString;

use anyhow::Result;
use player_beats::{Origin, TempoOptions};
use player_documents::json::Choice;
use serde::Deserialize;

#[derive(Deserialize)]
pub(crate) struct TempoFile {
    pub path: OsString,
    origin: String,
}

impl TempoFile {
    pub(crate) fn options(&self) -> Result<TempoOptions> {
        Ok(TempoOptions {
            origin: Origin::from_json(self.origin.as_str().into())?,
            ..TempoOptions::default()
        })
    }
}
