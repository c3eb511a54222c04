/// Rounds a value in -1..1 to 12 decimals: its exact binary value, ties to even, keeping a zero's sign.
#[inline]
pub fn round_sample(value: f64) -> f64 {
    const SCALE: f64 = 1e12;
    // Doubles this large have no fraction, so adding it rounds to even without a call into libm.
    const WHOLE: f64 = (3u64 << 51) as f64;
    let scaled = value * SCALE;
    let mut nearest = (scaled + WHOLE) - WHOLE;
    if (scaled - nearest).abs() == 0.5 {
        // The product was rounded too, and that alone may have made the tie.
        let lost = value.mul_add(SCALE, -scaled);
        if lost != 0.0 {
            nearest = scaled + 0.5f64.copysign(lost);
        }
    }
    (nearest / SCALE).copysign(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_exact_decimal_formatting_at_and_around_ties() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let reach = 10i64.pow(random.u32(0..=12));
            let tie = (random.i64(-reach..reach) as f64 + 0.5) / 1e12;
            let exact_tie = f64::from(random.i32(-8192..8192)) / 8192.0;
            for value in [tie, tie.next_up(), tie.next_down(), exact_tie, random.f64()] {
                let expected: f64 = format!("{value:.12}").parse().unwrap();
                assert_eq!(round_sample(value).to_bits(), expected.to_bits(), "{value:e}");
            }
        }
    }
}
