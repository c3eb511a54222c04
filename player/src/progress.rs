//! A bar for long work, on a terminal only.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use player_motion::package::Progress;

use crate::status_line::LiveLines;

/// Work that is over sooner shows nothing.
const FIRST_AFTER: Duration = Duration::from_millis(250);
const EVERY: Duration = Duration::from_millis(100);
const WIDTH: usize = 30;

/// The bar is gone again when this returns.
pub(crate) fn show<T>(doing: &str, work: impl FnOnce(Progress) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&mut |_, _| {});
    }
    let (mut lines, start) = (LiveLines::new(io::stderr()), Instant::now());
    let mut due = FIRST_AFTER;
    // A closed terminal must not stop the work.
    let result = work(&mut |done, total| {
        if start.elapsed() >= due {
            due = start.elapsed() + EVERY;
            let _ = lines.draw(&[bar(doing, done, total)]);
        }
    });
    if due > FIRST_AFTER {
        let _ = lines.draw(&[]);
    }
    result
}

fn bar(doing: &str, done: usize, total: usize) -> String {
    let share = |whole: usize| whole * done / total.max(1);
    format!("{doing} [{:WIDTH$}] {:3}%", "=".repeat(share(WIDTH)), share(100))
}
