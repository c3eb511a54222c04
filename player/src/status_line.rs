//! Lines that are redrawn in place on a terminal.

use std::io::{self, Write};

use crossterm::cursor::{MoveToColumn, MoveUp};
use crossterm::queue;
use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};

use crate::report::printable;

pub(crate) struct LiveLines<W: Write> {
    out: W,
    drawn: u16,
}

impl<W: Write> LiveLines<W> {
    pub(crate) fn new(out: W) -> Self {
        Self { out, drawn: 0 }
    }

    /// Replaces what was drawn before. With no lines it clears the way for ordinary output.
    pub(crate) fn draw(&mut self, lines: &[String]) -> io::Result<()> {
        let height = terminal::size().map_or(24, |(_, rows)| rows).max(2) - 1;
        let mut frame = Vec::new();
        if self.drawn > 0 {
            queue!(frame, MoveUp(self.drawn))?;
        }
        queue!(frame, MoveToColumn(0), DisableLineWrap)?;
        self.drawn = 0;
        for line in lines.iter().take(height.into()) {
            queue!(frame, Clear(ClearType::CurrentLine))?;
            writeln!(frame, "{}", printable(line))?;
            self.drawn += 1;
        }
        queue!(frame, EnableLineWrap, Clear(ClearType::FromCursorDown))?;
        self.out.write_all(&frame)?;
        self.out.flush()
    }
}
