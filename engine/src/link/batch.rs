//! The datagrams of one frame, handed to the system together where it can take them so.

use std::io;
use std::net::UdpSocket;

/// A frame of the largest built-in rig has 11.
const MOST_DATAGRAMS: usize = 16;
/// UDP carries no longer datagram, so any fits an empty batch.
const MOST_BYTES: usize = 1 << 16;

/// Real-time safe once built.
pub(super) struct Batch {
    bytes: Vec<u8>,
    /// Where each datagram starts, and where the last ends.
    bounds: Vec<usize>,
}

impl Batch {
    pub(super) fn new() -> Self {
        let mut batch = Self { bytes: Vec::with_capacity(MOST_BYTES), bounds: vec![0; MOST_DATAGRAMS + 1] };
        batch.clear();
        batch
    }

    pub(super) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(super) fn has_room_for(&self, datagram: &[u8]) -> bool {
        self.len() < MOST_DATAGRAMS && self.bytes.len() + datagram.len() <= MOST_BYTES
    }

    pub(super) fn push(&mut self, datagram: &[u8]) {
        self.bytes.extend_from_slice(datagram);
        self.bounds.push(self.bytes.len());
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.bounds.truncate(1);
    }

    /// Sends the datagram at `place` and perhaps those after it, and says how many went.
    #[cfg(target_os = "linux")]
    pub(super) fn send_from(&self, place: usize, socket: &UdpSocket) -> io::Result<usize> {
        use rustix::net::{MMsgHdr, SendAncillaryBuffer, SendFlags, sendmmsg};
        use std::array::from_fn;

        let parts: [_; MOST_DATAGRAMS] = from_fn(|it| [io::IoSlice::new(self.datagram(place + it))]);
        let mut controls: [_; MOST_DATAGRAMS] = from_fn(|_| SendAncillaryBuffer::default());
        let mut pairs = parts.iter().zip(&mut controls);
        let mut messages: [_; MOST_DATAGRAMS] = from_fn(|_| {
            let (part, control) = pairs.next().expect("the arrays have one length");
            MMsgHdr::new(part, control)
        });
        Ok(sendmmsg(socket, &mut messages[..self.len() - place], SendFlags::empty())?)
    }

    /// Sends the datagram at `place`, and says that one went.
    #[cfg(not(target_os = "linux"))]
    pub(super) fn send_from(&self, place: usize, socket: &UdpSocket) -> io::Result<usize> {
        socket.send(self.datagram(place)).map(|_| 1)
    }

    /// Empty past the last.
    fn datagram(&self, place: usize) -> &[u8] {
        self.bounds.get(place..place + 2).map_or(&[], |it| &self.bytes[it[0]..it[1]])
    }
}
