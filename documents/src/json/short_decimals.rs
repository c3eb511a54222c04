//! Reading numbers like `-0.123456789012`, as samples are nearly always written, eight digits at a time.

const ZEROS: u64 = u64::from_le_bytes(*b"00000000");

/// Reads them for as long as each is followed by a comma, until there are `most` cells. Gives the bytes read.
pub(super) fn read_run(text: &[u8], most: usize, cells: &mut Vec<f64>) -> usize {
    let mut rest = text;
    while cells.len() < most
        && let Some((cell, length)) = rest.first_chunk().and_then(read)
    {
        cells.push(cell);
        rest = &rest[length..];
    }
    text.len() - rest.len()
}

/// With at most 15 digits both operands are exact, so the one division rounds correctly.
#[inline]
fn read(text: &[u8; 19]) -> Option<(f64, usize)> {
    if text.starts_with(b"0.0,") {
        return Some((0.0, 4));
    }
    let sign = usize::from(text[0] == b'-');
    let [unit @ b'0'..=b'9', b'.', fraction @ ..] = text[sign..].first_chunk::<18>()? else { return None };
    let unit = i64::from(unit - b'0');
    let (size, count) = match fraction {
        // A channel at rest.
        [tenths @ b'0'..=b'9', b',', ..] => ((10 * unit + i64::from(tenths - b'0')) as f64 / 10.0, 1),
        // The usual length has an arm of its own, so that the processor can start on the next number at once.
        [digits @ .., b',', _, _, _] if eights(digits).map(non_digits) == [0, 0] => {
            let [high, low] = eights(digits).map(number);
            ((unit * 1_000_000_000_000 + high * 100_000_000 + low) as f64 / 1e12, 12)
        }
        _ => {
            let (high, count) = leading_digits(*fraction.first_chunk()?);
            let (low, more) = if count == 8 { leading_digits(*fraction.last_chunk()?) } else { (0, 0) };
            if count == 0 || more > 6 || fraction[count + more] != b',' {
                return None;
            }
            (((unit * 100_000_000 + high) * 1_000_000 + low / 100) as f64 / 1e14, count + more)
        }
    };
    Some((if sign == 1 { -size } else { size }, sign + count + 3))
}

/// The digits at the start as a number, with zeros after them to make eight, and how many there are.
#[inline]
fn leading_digits(text: [u8; 8]) -> (i64, usize) {
    let bytes = u64::from_le_bytes(text) ^ ZEROS;
    let others = non_digits(bytes);
    let digits = bytes & ((others & others.wrapping_neg()) >> 7).wrapping_sub(1);
    (number(digits), others.trailing_zeros() as usize / 8)
}

/// Twelve digits as two groups of eight, with zeros before them.
#[inline]
fn eights(text: &[u8; 12]) -> [u64; 2] {
    let group = |bytes: Option<&[u8; 8]>| bytes.map_or(0, |it| u64::from_le_bytes(*it)) ^ ZEROS;
    [group(text.first_chunk()) << 32, group(text.last_chunk())]
}

/// The top bit of each byte above 9. A carry can spoil only those after the first.
#[inline]
fn non_digits(bytes: u64) -> u64 {
    (bytes | bytes.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080
}

/// From one digit to a byte, the first in the lowest. Each step joins neighbouring groups.
#[inline]
fn number(digits: u64) -> i64 {
    let twos = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_FFFF_0000_FFFF;
    ((fours & 0xFFFF) * 10_000 + (fours >> 32)) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_what_the_standard_library_does_and_leaves_all_else() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300_000 {
            let count = random.usize(0..18);
            let mut text: Vec<_> = (0..count + 2).map(|_| random.u8(b'0'..=b'9')).collect();
            text[1] = b'.';
            let spoiled = random.bool().then(|| random.usize(..text.len()));
            spoiled.iter().for_each(|&place| text[place] = *random.choice(b"/:e-] \0\xB5\xFF").unwrap());
            let number = [&b"-"[..random.usize(0..2)], &text].concat();
            let mut cells = Vec::new();
            let length = read_run(&[&number, &b",]]]]]]]]]]]]]]]]]]]"[..]].concat(), 9, &mut cells);
            if spoiled.is_some() || !(1..=14).contains(&count) {
                assert_eq!((length, cells.len()), (0, 0), "{}", number.escape_ascii());
            } else {
                let expected: f64 = str::from_utf8(&number).unwrap().parse().unwrap();
                assert_eq!((length, cells[0].to_bits()), (number.len() + 1, expected.to_bits()));
            }
        }
    }
}
