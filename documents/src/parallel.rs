//! Sharing work with one more thread, which ends with the work.
//!
//! A pool would outlive it, and a read that hangs would take one of the pool's threads from every later song.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::mpsc::sync_channel;
use std::thread;

/// Does two jobs at once, or in turn if the system has no thread to spare. The one that makes many small
/// values belongs `here`: under a cap on memory, glibc may give another thread a whole page for each.
pub fn both<A, B: Send>(here: impl FnOnce() -> A, beside: impl FnOnce() -> B + Send) -> (A, B) {
    let job = Mutex::new(Some(beside));
    let work = || job.lock().ok().and_then(|mut job| job.take()).expect("it is done only once")();
    thread::scope(|scope| {
        let (helper, first) = (thread::Builder::new().spawn_scoped(scope, work), here());
        (first, helper.map_or_else(|_| work(), |it| it.join().unwrap_or_else(|panic| resume_unwind(panic))))
    })
}

/// Makes something of each item on two threads, and gives those to `take` in order, on this one. Each thread
/// gets a maker of its own.
pub fn in_order<T, Made: Send, Maker: FnMut(T) -> Made, E>(
    items: impl ExactSizeIterator<Item = T> + Clone + Send,
    new_maker: impl Fn() -> Maker + Sync,
    mut take: impl FnMut(Made) -> Result<(), E>,
) -> Result<(), E> {
    // This thread also has the taking to do, so it makes only one in three.
    let is_helpers = |place: usize| !place.is_multiple_of(3);
    thread::scope(|scope| {
        let ((done, made), all, new_maker) = (sync_channel(4), items.clone(), &new_maker);
        let help = move || {
            let share = all.enumerate().filter_map(|(place, item)| is_helpers(place).then_some(item));
            share.map(new_maker()).try_for_each(|it| done.send(it))
        };
        // Without a helper the channel is closed, and all is made here.
        let _ =
            Some(help).filter(|_| items.len() > 1).map(|it| thread::Builder::new().spawn_scoped(scope, it));
        let mut make = new_maker();
        items.enumerate().try_for_each(|(place, item)| {
            take(is_helpers(place).then(|| made.recv().ok()).flatten().unwrap_or_else(|| make(item)))
        })
    })
}

/// Works through the items on two threads. An error is that of the earliest item, as it would be on one.
pub(crate) fn try_each<T, E: Send>(
    mut items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    if items.size_hint().1.is_some_and(|most| most < 2) {
        return items.try_for_each(work);
    }
    let queue = Mutex::new(Some(items.fuse().enumerate()));
    let first_error = || {
        let mut taken = std::iter::from_fn(|| queue.lock().ok()?.as_mut()?.next());
        let error = taken.find_map(|(place, item)| Some((place, work(item).err()?)))?;
        let _ = queue.lock().map(|mut items| *items = None);
        Some(error)
    };
    let (own, other) = both(first_error, first_error);
    own.into_iter().chain(other).min_by_key(|(place, _)| *place).map_or(Ok(()), |(_, error)| Err(error))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn every_item_is_done_once() {
        for count in [0, 1, 2, 1000] {
            let sum = AtomicUsize::new(0);
            let add = |it| {
                sum.fetch_add(it, SeqCst);
                Ok(())
            };
            assert_eq!(try_each(1..=count, add), Ok::<_, ()>(()));
            assert_eq!(sum.into_inner(), count * (count + 1) / 2);
        }
    }

    #[test]
    fn what_is_made_is_taken_in_order_until_an_error() {
        let mut taken = Vec::new();
        let take = |made| (made < 1000).then(|| taken.push(made)).ok_or(made);
        assert_eq!(in_order(0..i32::MAX, || |item| 2 * item, take), Err(1000));
        assert_eq!(taken, Vec::from_iter((0..1000).step_by(2)));
    }

    #[test]
    fn the_earliest_error_wins_even_if_it_is_found_last() {
        let has_later_error = AtomicBool::new(false);
        let work = |item| {
            while item == 0 && !has_later_error.load(SeqCst) {
                thread::yield_now();
            }
            has_later_error.store(true, SeqCst);
            Err(item)
        };
        assert_eq!(try_each(0.., work), Err(0));
    }
}
