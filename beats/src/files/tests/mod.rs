//! The readers' tests, which write their own files.

mod charts;
mod damage;
mod json;
mod lists;
mod midi;
mod projects;
mod reading;
mod sheets;
mod songs;
