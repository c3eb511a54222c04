//! Spelling floats. Rows of samples are nearly all of a motion's bytes, so they have a quicker way.

use std::io::{self, Write};
use std::slice::ChunksExact;

const DECIMALS: usize = 12;
const SCALE: i64 = 1_000_000_000_000;
/// The length of the longest double, with the comma after it.
const LONGEST: usize = 32;

/// The shortest spelling that reads back as the same double, in the notation that Python chooses.
pub(super) fn write_float(value: f64, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
    // Ryu breaks ties between equally short spellings as Python does; Rust's own formatter does not.
    let mut buffer = ryu::Buffer::new();
    let shortest = buffer.format(value);
    if value == 0.0 || (1e-4..1e16).contains(&value.abs()) || !value.is_finite() {
        return out.write_all(shortest.as_bytes());
    }
    if let Some((digits, exponent)) = shortest.split_once('e') {
        let (sign, size) = exponent.strip_prefix('-').map_or(('+', exponent), |size| ('-', size));
        return write!(out, "{digits}e{sign}{size:0>2}");
    }
    // Ryu keeps plain notation one power of ten further down than Python.
    let (sign, digits) = shortest.split_once("0.0000").unwrap_or(("", shortest));
    let (first, rest) = digits.split_at(1);
    write!(out, "{sign}{first}{}{rest}e-05", if rest.is_empty() { "" } else { "." })
}

/// Keeps the text of each column's last value, since most of a rig's channels stand still.
pub(super) struct RowWriter {
    cells: Vec<CellText>,
    text: Vec<u8>,
}

#[derive(Clone, Copy)]
struct CellText {
    bits: u64,
    text: [u8; LONGEST],
    length: usize,
}

impl RowWriter {
    pub(super) fn new(width: usize) -> Self {
        let mut zero = CellText { bits: 0, text: [0; LONGEST], length: 0 };
        zero.set(0.0);
        Self { cells: vec![zero; width], text: vec![b'['; 1 + width * LONGEST] }
    }

    /// The canonical text of rows, with commas between them.
    pub(super) fn spell_all(&mut self, rows: ChunksExact<f64>) -> Vec<u8> {
        // A sample takes at most 16 bytes.
        let mut text = Vec::with_capacity(rows.len() * (self.cells.len() * 16 + 2));
        for row in rows {
            text.extend_from_slice(self.spell(row));
            text.push(b',');
        }
        text.pop();
        text
    }

    /// The canonical text of a row, which is not empty.
    fn spell(&mut self, row: &[f64]) -> &[u8] {
        // Spelling is a separate pass so that the processor can work on several cells at once.
        for (cell, &value) in self.cells.iter_mut().zip(row).filter(|(cell, it)| cell.bits != it.to_bits()) {
            cell.set(value);
        }
        let (text, mut end) = (&mut self.text[..], 1);
        for cell in &self.cells {
            text[end..end + LONGEST].copy_from_slice(&cell.text);
            end += cell.length;
        }
        text[end - 1] = b']';
        &text[..end]
    }
}

impl CellText {
    #[inline]
    fn set(&mut self, value: f64) {
        self.bits = value.to_bits();
        match spell(value) {
            Some((text, length)) => {
                self.text[..16]
                    .copy_from_slice(&(text ^ u128::from(b'0' ^ b',') << (8 * length)).to_le_bytes());
                self.length = length + 1;
            }
            None => {
                let mut rest = &mut self.text[..];
                let written = write_float(value, &mut rest).and_then(|()| rest.write_all(b","));
                written.expect("any double fits");
                self.length = LONGEST - rest.len();
            }
        }
    }
}

/// The canonical text of a value like `-0.123456789012`, padded with zeros, and its length. A decimal
/// of so few digits is the only one that short to read as its double, so it is the shortest.
#[inline]
fn spell(value: f64) -> Option<(u128, usize)> {
    let size = value.abs();
    // Below 1e-4 the canonical form has an exponent.
    if !(1e-4..10.0).contains(&size) && size != 0.0 {
        return None;
    }
    let scaled = (size * SCALE as f64 + 0.5) as i64;
    if scaled as f64 / SCALE as f64 != size {
        return None;
    }
    let (unit, fraction) = ((scaled / SCALE) as u8, (scaled % SCALE) as u64);
    let (high, low) = (eight_digits(fraction / 100_000_000) >> 32, eight_digits(fraction % 100_000_000));
    let digits = u128::from(high) | u128::from(low) << 32;
    let kept = (16 - digits.leading_zeros() as usize / 8).clamp(1, DECIMALS);
    let text = (digits << 16 | u128::from(unit)) + u128::from_le_bytes(*b"0.00000000000000");
    Some(if value.is_sign_negative() { (text << 8 | u128::from(b'-'), kept + 3) } else { (text, kept + 2) })
}

/// One digit to a byte, the first in the lowest. Each step halves every group at once, dividing by
/// multiplication.
#[inline]
fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | (twos - 10 * tens) << 8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::Value;

    #[test]
    fn it_spells_every_sample_as_the_general_writer_does() {
        let mut random = fastrand::Rng::with_seed(2);
        let drawn = (0..200_000).map(|_| {
            let step = 10f64.powi(random.i32(0..=12));
            format!("{:.12}", ((random.f64() * 2.0 - 1.0) * step).round() / step).parse().unwrap()
        });
        let edges =
            [0.0, -0.0, 1.0, -1.0, 1e-4, -9.999999999999, 0.1 + 0.2, 9.9e-5, 10.0, -f64::MIN_POSITIVE];
        let mut writer = RowWriter::new(3);
        for value in edges.into_iter().chain(drawn) {
            let row = [value, 0.25, -value];
            assert_eq!(writer.spell(&row), Value::list(row).to_canonical());
        }
    }
}
