//! Rows of numbers, kept as plain doubles.

use std::sync::Arc;

use crate::{memory, parallel};

/// The formats' limit on rows times channels.
pub const MAX_CELLS: usize = 1 << 23;

/// A thread takes about this many at a time.
const BLOCK_CELLS: usize = 1 << 14;

/// Rows of equal width.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    width: usize,
    cells: Vec<f64>,
}

impl Table {
    /// `cells` holds one row after another.
    ///
    /// # Panics
    /// If `cells` is not a whole number of rows.
    pub fn new(width: usize, cells: Vec<f64>) -> Self {
        assert!(cells.len().is_multiple_of(width), "rows must be whole");
        Self { width, cells }
    }

    /// Rows to be filled.
    pub fn zeros(width: usize, rows: usize) -> Self {
        Self { width, cells: memory::zeros(width * rows) }
    }

    /// Gives each row and its index to `fill`, in order and on this thread.
    pub fn filled<E>(
        width: usize,
        rows: usize,
        mut fill: impl FnMut(usize, &mut [f64]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut table, early_rows) = (Self::zeros(width, rows), rows / 3);
        let mut fill_from = |first: usize, cells: &mut [f64]| {
            (first..).zip(cells.chunks_exact_mut(width.max(1))).try_for_each(|(index, row)| fill(index, row))
        };
        let (early, late) = table.cells.split_at_mut(early_rows * width);
        // The system takes about as long to hand memory over as it takes to fill it.
        parallel::both(|| fill_from(0, early), || memory::touch(late)).0?;
        fill_from(early_rows, late).map(|()| table)
    }

    /// How many cells a row has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The rows in order. Going to the nth takes constant time.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.cells.chunks_exact(self.width.max(1))
    }

    /// The rows in order, to be filled or changed.
    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        self.cells.chunks_exact_mut(self.width.max(1))
    }

    /// The rows in runs that are worth a thread's while, each with the index of its first.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = (usize, std::slice::ChunksExact<'_, f64>)> + Clone {
        let (width, rows) = self.block_size();
        let blocks = self.cells.chunks(width * rows).enumerate();
        blocks.map(move |(block, cells)| (block * rows, cells.chunks_exact(width)))
    }

    /// Gives each row and its index to `check`, on two threads. An error is that of the earliest row.
    pub fn check_rows<E: Send>(
        &self,
        check: impl Fn(usize, &[f64]) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        parallel::try_each(self.blocks(), |(first, rows)| {
            (first..).zip(rows).try_for_each(|(index, row)| check(index, row))
        })
    }

    /// As [`Self::check_rows`], for work that changes them.
    pub fn change_rows<E: Send>(
        &mut self,
        change: impl Fn(usize, &mut [f64]) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let (width, rows) = self.block_size();
        parallel::try_each(self.cells.chunks_mut(width * rows).enumerate(), |(block, cells)| {
            (block * rows..)
                .zip(cells.chunks_exact_mut(width))
                .try_for_each(|(index, row)| change(index, row))
        })
    }

    fn block_size(&self) -> (usize, usize) {
        (self.width.max(1), BLOCK_CELLS.div_ceil(self.width.max(1)))
    }
}

/// Rows, or their fault. That is kept until the document's reader can name the row and the column.
pub type ParsedTable = std::result::Result<Arc<Table>, TableFault>;

/// Why a list is not rows of numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum TableFault {
    /// At this row and column, counted from 0, is something other than a finite number. The text says what.
    Cell(usize, usize, String),
    /// This row is not a list.
    NotARow(usize),
    /// This row is the first whose width differs from that of row 0. The widths are row 0's and its own.
    Uneven(usize, [usize; 2]),
}
