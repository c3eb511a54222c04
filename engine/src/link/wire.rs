//! The sender's end of a link.

/// Where an output's packets go. Every method must be real-time safe, and deal with its own failures.
pub(crate) trait Wire: Send {
    fn send(&mut self, packet: &[u8]);

    /// Called after each batch of packets, which may wait until then.
    fn flush(&mut self) {}

    /// Whether the receiver is known to have missed something since this was last asked.
    fn take_loss(&mut self) -> bool {
        false
    }
}
