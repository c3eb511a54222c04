//! TOML values as the types that a show needs. An error is the cause, without its place.

use std::ops::RangeInclusive;

use player_motion::Seconds;
use player_osc::RigName;
use toml::de::DeValue;

use player_motion::typed::{self, LEAD_MS};

/// Of a beat in a song.
pub(super) const POSITIONS: RangeInclusive<f64> = -1e6..=1e6;

pub(super) fn expected(what: &str, found: &DeValue) -> String {
    let fix = match found {
        DeValue::String(text)
            if typed::exact(&text.replace(',', ".")).is_ok() || ["true", "false"].contains(&&**text) =>
        {
            "; take the quotes off"
        }
        DeValue::Integer(_) | DeValue::Float(_) if what == "text" => "; put it in quotes",
        _ => "",
    };
    format!(
        "expected {what}, found {}{fix}",
        found.as_str().map_or(found.type_str().into(), |text| format!("{text:.60?}"))
    )
}

pub(super) fn text(value: &DeValue) -> Result<String, String> {
    let text = value.as_str().ok_or_else(|| expected("text", value))?;
    if text.trim().is_empty() { Err("must not be blank".into()) } else { Ok(text.into()) }
}

pub(super) fn boolean(value: &DeValue) -> Result<bool, String> {
    value.as_bool().ok_or_else(|| expected("true or false", value))
}

pub(super) fn number(value: &DeValue, range: &RangeInclusive<f64>) -> Result<f64, String> {
    let number = match value {
        DeValue::Integer(whole) => {
            i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
        }
        DeValue::Float(number) => number.as_str().parse().ok(),
        _ => return Err(expected("a number", value)),
    };
    typed::in_range(number.unwrap_or(f64::NAN), range)
}

/// Exactly so many numbers.
pub(super) fn numbers<const N: usize>(
    value: &DeValue,
    range: &RangeInclusive<f64>,
    example: &str,
) -> Result<[f64; N], String> {
    let items = value.as_array().filter(|items| items.len() == N);
    let count = if N == 2 { "two" } else { "three" };
    let items =
        items.ok_or_else(|| format!("expected {count} numbers with decimal points, as in {example}"))?;
    let all: Vec<_> = items.iter().map(|item| number(item.get_ref(), range)).collect::<Result<_, _>>()?;
    Ok(std::array::from_fn(|index| all[index]))
}

/// One value, or a list of them.
pub(super) fn list<T>(
    value: &DeValue,
    convert: impl Fn(&DeValue) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    match value {
        DeValue::Array(items) if items.is_empty() => Err("must not be empty".into()),
        DeValue::Array(items) => items.iter().map(|item| convert(item.get_ref())).collect(),
        _ => Ok(vec![convert(value)?]),
    }
}

/// A host and a port, or a bare port.
pub(super) fn address(value: &DeValue) -> Result<String, String> {
    value.as_integer().map_or_else(|| text(value), |port| Ok(port.as_str().into()))
}

pub(super) fn choice<T: Copy>(value: &DeValue, choices: &[(T, &str)]) -> Result<T, String> {
    let found = choices
        .iter()
        .find(|(_, word)| value.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(word)));
    let words: Vec<_> = choices.iter().map(|(_, word)| format!("{word:?}")).collect();
    found.map(|(choice, _)| *choice).ok_or_else(|| expected(&words.join(" or "), value))
}

pub(super) fn whole<T>(value: &DeValue, range: RangeInclusive<T>) -> Result<T, String>
where
    T: Copy + Into<f64> + TryFrom<i64>,
{
    let number = number(value, &((*range.start()).into()..=(*range.end()).into()))?;
    T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0).ok_or("must be a whole number".into())
}

pub(super) fn milliseconds(value: &DeValue) -> Result<Seconds, String> {
    number(value, &LEAD_MS).map(|ms| Seconds(ms / 1e3))
}

pub(super) fn rig_name(value: &DeValue) -> Result<RigName, String> {
    text(value)?.parse().map_err(|error: player_osc::BadRigName| error.to_string())
}
