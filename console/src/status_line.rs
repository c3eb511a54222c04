//! Lines that are redrawn in place on a terminal.

use std::io::{self, Write};

use crossterm::cursor::{MoveToColumn, MoveUp};
use crossterm::queue;
use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};

use player_documents::printable;

/// They follow whatever was written before them.
pub struct LiveLines<W: Write> {
    out: W,
    drawn: u16,
}

impl<W: Write> LiveLines<W> {
    /// With nothing drawn yet.
    pub fn new(out: W) -> Self {
        Self { out, drawn: 0 }
    }

    /// Replaces what was drawn before. With no lines it clears the way for ordinary output.
    pub fn draw(&mut self, lines: &[String]) -> io::Result<()> {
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
