//! Drives the two real-time calls from a simulated sound card. Every call runs under a guard that
//! aborts on an allocation.

mod commands;
mod fixtures;
mod form;
mod handover;
mod stage;
mod sync;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
