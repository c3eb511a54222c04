//! A bar for long work, on a terminal only.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use player_motion::OnProgress;

/// Work that is over sooner shows nothing.
const FIRST_AFTER: Duration = Duration::from_millis(250);

/// The bar is gone again when this returns.
pub(crate) fn show<T>(doing: &'static str, work: impl FnOnce(OnProgress) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&mut |_, _| {});
    }
    let style =
        ProgressStyle::with_template("{msg} [{bar:30}] {percent:>3}%").expect("the template is valid");
    let bar = ProgressBar::hidden().with_style(style.progress_chars("= ")).with_message(doing);
    // Named outright, because indicatif's own choice shows nothing where TERM is not set.
    let terminal = || ProgressDrawTarget::term_like_with_hz(Box::new(::console::Term::buffered_stderr()), 10);
    work(&mut |done, total| {
        if bar.is_hidden() && bar.elapsed() >= FIRST_AFTER {
            bar.set_draw_target(terminal());
        }
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    })
}
