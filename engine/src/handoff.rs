//! Gives values to a real-time thread, and takes the old ones back so that it never frees or closes anything.

use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

const CAPACITY: usize = 16;

pub(crate) fn handoff<T>() -> (HandoffSender<T>, HandoffReceiver<T>) {
    // The way back is emptied before each value is sent. It then has to hold those in the ring, the new one, and
    // the two that a receiver may have.
    let ((outgoing, incoming), (returning, returned)) =
        (HeapRb::new(CAPACITY).split(), HeapRb::new(CAPACITY + 3).split());
    (HandoffSender { outgoing, returned, waiting: None }, HandoffReceiver { incoming, returning })
}

pub(crate) struct HandoffSender<T> {
    outgoing: HeapProd<T>,
    returned: HeapCons<T>,
    /// The newest value, if there has been no room for it yet.
    waiting: Option<T>,
}

impl<T> HandoffSender<T> {
    pub(crate) fn send(&mut self, value: T) {
        self.waiting = Some(value);
        self.tend();
    }

    /// Drops the values that have come back, and says whether the receiver is still there.
    pub(crate) fn tend(&mut self) -> bool {
        self.returned.clear();
        self.waiting = self.waiting.take().and_then(|value| self.outgoing.try_push(value).err());
        self.outgoing.read_is_held()
    }

    pub(crate) fn is_delivered(&self) -> bool {
        self.outgoing.is_empty()
    }
}

/// Real-time safe.
pub(crate) struct HandoffReceiver<T> {
    incoming: HeapCons<T>,
    returning: HeapProd<T>,
}

impl<T> HandoffReceiver<T> {
    /// Puts the newest value in place of `current`, and says whether there was one.
    pub(crate) fn update(&mut self, current: &mut T) -> bool {
        let replace = |value| _ = self.returning.try_push(std::mem::replace(current, value));
        self.incoming.pop_iter().map(replace).count() > 0
    }

    /// The oldest value that has not been taken.
    pub(crate) fn take(&mut self) -> Option<T> {
        self.incoming.try_pop()
    }

    pub(crate) fn give_back(&mut self, value: T) {
        let _ = self.returning.try_push(value);
    }
}
