//! Reading rows of numbers. They are nearly all of a motion's bytes, so they go straight into doubles.

use std::io::BufRead;

use super::short_decimals::read_run;
use super::{MAX_CELLS, Table, TableFault, Value};
use crate::{Error, Result, memory, parallel};

/// A thread takes about this much text at a time, which the allocator has at hand.
const BLOCK_BYTES: usize = 48 << 10;

/// Reads any value at an offset in the text, and gives the offset after it. It is for cells that are not
/// short decimals.
pub(super) type ReadCell = fn(&[u8], usize) -> Result<(Value, usize)>;

/// Reads the list that starts at `start`, and gives the offset after it.
pub(super) fn scan(text: &[u8], start: usize, read_cell: ReadCell) -> Scanned<(Table, usize)> {
    let mut scanner = RowScanner { text, at: start + 1, cells: Vec::new(), read_cell };
    let width = scanner.rows()?;
    Ok((Table::new(width, scanner.cells), scanner.at))
}

/// Reads the rest of a list whose opening bracket has been read, from a file of `size` bytes. `None` unless it
/// is sound rows.
pub(super) fn scan_stream(
    source: &mut (impl BufRead + Send),
    size: usize,
    read_cell: ReadCell,
) -> Option<Table> {
    let mut first = Vec::new();
    source.read_until(b']', &mut first).ok()?;
    let width = 1 + first.iter().filter(|&&byte| byte == b',').count();
    // A float and its comma take four bytes at least. Rows of bare digits may be left to the plain parser.
    let mut cells = memory::zeros((size / 4).min(MAX_CELLS));
    let (first_row, mut free) = cells.split_at_mut_checked(width)?;
    scan_block(&[b",", &first[..]].concat(), width, first_row, read_cell)?;
    let (mut filled, mut has_ended) = (width, false);
    let blocks = std::iter::from_fn(|| {
        let (mut text, mut count) = (Vec::with_capacity(2 * BLOCK_BYTES), 0);
        while text.len() < BLOCK_BYTES && !has_ended {
            let start = text.len();
            source.read_until(b']', &mut text).ok().filter(|&length| length > 0)?;
            has_ended = text[start..].iter().find(|&&byte| !is_space(byte)) == Some(&b']');
            count += if has_ended { 0 } else { width };
        }
        filled += count;
        (count > 0).then(|| (text, free.split_off_mut(..count)))
    });
    let scan = |(text, cells): (Vec<u8>, Option<_>)| scan_block(&text, width, cells?, read_cell);
    parallel::try_each(blocks, |block| scan(block).ok_or(())).ok().filter(|()| has_ended)?;
    cells.truncate(filled);
    cells.shrink_to_fit();
    Some(Table::new(width, cells))
}

/// Fills `cells` from rows that each have a comma before them.
fn scan_block(text: &[u8], width: usize, cells: &mut [f64], read_cell: ReadCell) -> Option<()> {
    let mut scanner = RowScanner { text, at: 0, cells: Vec::with_capacity(width), read_cell };
    cells.chunks_exact_mut(width).try_for_each(|row| {
        scanner.cells.clear();
        let is_sound = scanner.eat(b',') && scanner.eat(b'[') && scanner.row(0).is_ok_and(|it| it == width);
        is_sound.then(|| row.copy_from_slice(&scanner.cells))
    })
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b'\t')
}

type Scanned<T> = std::result::Result<T, ScanStop>;

pub(super) enum ScanStop {
    /// The text may be sound JSON, but it is not rows of numbers.
    Fault(TableFault),
    /// The whole document is refused.
    Refused(Error),
}

struct RowScanner<'a> {
    text: &'a [u8],
    at: usize,
    cells: Vec<f64>,
    read_cell: ReadCell,
}

impl RowScanner<'_> {
    fn rows(&mut self) -> Scanned<usize> {
        let (mut row, mut first_width) = (0, 0);
        while !self.eat(b']') {
            if !((row == 0 || self.eat(b',')) && self.eat(b'[')) {
                return Err(ScanStop::Fault(TableFault::NotARow(row)));
            }
            let width = self.row(row)?;
            if row == 0 {
                first_width = width;
            } else if width != first_width {
                return Err(ScanStop::Fault(TableFault::Uneven(row, [first_width, width])));
            }
            row += 1;
        }
        Ok(first_width)
    }

    fn row(&mut self, row: usize) -> Scanned<usize> {
        let before = self.cells.len();
        if self.eat(b']') {
            return Ok(0);
        }
        loop {
            self.at += read_run(&self.text[self.at..], MAX_CELLS, &mut self.cells);
            if self.cells.len() == MAX_CELLS {
                let limit = format!(
                    "more than the {MAX_CELLS} values (rows times channels) that a document may hold"
                );
                return Err(ScanStop::Refused(Error::TooLarge(limit)));
            }
            let cell = self.any_number(row, self.cells.len() - before)?;
            self.cells.push(cell);
            if self.eat(b',') {
                continue;
            }
            if self.eat(b']') {
                return Ok(self.cells.len() - before);
            }
            return Err(ScanStop::Fault(TableFault::NotARow(row)));
        }
    }

    fn any_number(&mut self, row: usize, column: usize) -> Scanned<f64> {
        let (value, end) = (self.read_cell)(self.text, self.at).map_err(ScanStop::Refused)?;
        self.at = end;
        let cause = match value.into_float() {
            Ok(cell) if cell.is_finite() => return Ok(cell),
            Ok(_) => "not a finite number".into(),
            Err(error) => error.to_string(),
        };
        Err(ScanStop::Fault(TableFault::Cell(row, column, cause)))
    }

    #[inline]
    fn eat(&mut self, wanted: u8) -> bool {
        while let Some(&byte) = self.text.get(self.at) {
            if byte == wanted {
                self.at += 1;
                return true;
            }
            if !is_space(byte) {
                break;
            }
            self.at += 1;
        }
        false
    }
}
