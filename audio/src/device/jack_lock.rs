//! Keeps a JACK client from being used while another is opened.
//!
//! Once any client of a process has lost its server, JACK's library frees all of them as the next one opens.
//! It does not tell those that had not noticed yet.

use std::sync::{Mutex, MutexGuard, PoisonError};

static OPENINGS: Mutex<u64> = Mutex::new(0);

/// While one is held, no other thread opens a JACK client.
pub struct JackLock(MutexGuard<'static, u64>);

impl JackLock {
    /// For using a client that is open.
    pub fn to_use() -> Self {
        Self(OPENINGS.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// For any call that may open a client.
    pub fn to_open() -> Self {
        let mut lock = Self::to_use();
        *lock.0 += 1;
        lock
    }

    /// For opening the device with this id, if that is one of JACK's.
    pub(super) fn for_device(id: &str) -> Option<Self> {
        id.starts_with("jack:").then(Self::to_open)
    }

    /// How many openings there have been. While this stays the same, no client is freed.
    pub fn openings(&self) -> u64 {
        *self.0
    }
}
