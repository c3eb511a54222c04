//! The keys of an entry in an output's `map`.

use std::ops::RangeInclusive;

use player_documents::nearest;
use player_mapping::{
    Behaviour, Curve, DmxProtocol, Error, MessageRule, Selection, Selector, SlotContent, SlotRule, Span,
    Template, When, is_same_name,
};
use player_motion::Seconds;
use toml::de::DeValue;

use super::cursor::Cursor;
use super::lights;
use super::value::{choice, expected, list, number, numbers, text, whole};
use crate::{At, SongPlan};

const ANY: RangeInclusive<f64> = -1e12..=1e12;
const TIMES_MS: RangeInclusive<f64> = 0.0..=60_000.0;

/// What the entries of one output share.
pub(super) struct MapContext<'a> {
    songs: &'a [SongPlan],
    fade: Seconds,
}

impl<'a> MapContext<'a> {
    pub(super) fn new(output: &Cursor, songs: &'a [SongPlan]) -> Self {
        Self { songs, fade: output.get("fade_ms", duration).unwrap_or_default() }
    }

    /// `level` reads a level of this entry. A blackout gives it the level `dark`, unless it says otherwise.
    fn behaviour(
        &self,
        rule: &Cursor,
        level: impl Fn(&DeValue) -> Result<f64, String>,
        dark: Option<f64>,
    ) -> Behaviour {
        let level_or_keep =
            |value: &DeValue| choice(value, &[(None, "keep")]).or_else(|_| level(value).map(Some));
        let songs = rule.get_either(["song", "songs"], |value| list(value, |it| self.song_name(it)));
        let sections =
            rule.get_either(["section", "sections"], |value| list(value, |it| Ok(text(it)?.trim().into())));
        Behaviour {
            when: When { songs: songs.unwrap_or_default(), sections: sections.unwrap_or_default() },
            smoothing: rule.get("smooth_ms", duration).unwrap_or_default(),
            fade: rule.get("fade_ms", duration).unwrap_or(self.fade),
            idle: rule.get("idle", level_or_keep).flatten(),
            blackout: rule.get("blackout", level_or_keep).unwrap_or(dark),
            safe: rule.get("safe", level_or_keep).unwrap_or(dark),
        }
    }

    fn song_name(&self, value: &DeValue) -> Result<String, String> {
        let names = || self.songs.iter().map(|it| it.name.as_str());
        let Some(wanted) = value.as_str().map(str::trim) else {
            let number = whole(value, 1..=self.songs.len().max(1) as u32)?;
            return Ok(names().nth(number as usize - 1).unwrap_or_default().into());
        };
        names().find(|name| is_same_name(name, wanted)).map(Into::into).ok_or_else(|| {
            let fix = nearest(wanted, names()).map(|name| format!("; did you mean {name:?}?"));
            format!("no song is called {wanted:?}{}", fix.unwrap_or_default())
        })
    }
}

pub(super) fn message(rule: &Cursor, context: &MapContext) -> Option<At<MessageRule>> {
    let template = |parse: fn(&str) -> Result<Template, Error>| {
        move |value: &DeValue| parse(&text(value)?).map_err(cause)
    };
    let address = rule.need("address", "\"/{bone}/{property}\"", template(Template::address));
    let (text, selection) = (rule.get("text", template(Template::text)), selection(rule, &ANY));
    let is_integer =
        rule.get("type", |value| choice(value, &[(false, "float"), (true, "int")])).unwrap_or(false);
    let behaviour = context.behaviour(rule, |value| number(value, &ANY), None);
    rule.finish("a map entry");
    let selection = required(selection, rule)?;
    let value = MessageRule { address: address?.value, text, selection, is_integer, behaviour };
    Some(At { line: rule.line, value })
}

/// `universe` is the output's, for a rule without one of its own.
pub(super) fn slots(
    rule: &Cursor,
    (protocol, universe): (DmxProtocol, Option<u16>),
    context: &MapContext,
) -> Option<At<(u16, SlotRule)>> {
    let universe = rule.get("universe", |value| whole(value, protocol.universes())).or(universe);
    let slot_number = |value: &DeValue| whole(value, 1..=512u16).map(usize::from);
    let (slot, fine_slot) = (rule.need("slot", "1", slot_number), rule.get("fine_slot", slot_number));
    let bits = rule.get("bits", |value| match whole(value, 0..=u8::MAX) {
        Ok(bits @ (8 | 16)) => Ok(bits),
        _ => Err("must be 8 or 16".into()),
    });
    let aims = rule.has("aim");
    let is_16_bit = bits.map_or(aims || fine_slot.is_some(), |bits| bits == 16);
    if fine_slot.is_some() && (!is_16_bit || fine_slot == slot.as_ref().map(|it| it.value)) {
        rule.fault(rule.line, "fine_slot is another slot than `slot`, for an entry of 16 bits");
    }
    let top = if is_16_bit { u16::MAX } else { u8::MAX.into() };
    // A head that is dark should stay on the dancer, to be there when the light comes back.
    let behaviour =
        context.behaviour(rule, |value| whole(value, 0..=top).map(f64::from), (!aims).then_some(0.0));
    let row = lights::row(rule);
    let content = if aims {
        let head = lights::moving_head(rule);
        rule.finish("an entry that aims");
        SlotContent::Aim(head?)
    } else {
        plain_content(rule, top)?
    };
    let value = (universe?, SlotRule { slot: slot?.value, is_16_bit, fine_slot, content, row, behaviour });
    (!rule.has_fault()).then_some(At { line: rule.line, value })
}

fn plain_content(rule: &Cursor, top: u16) -> Option<SlotContent> {
    let (selection, fixed) =
        (selection(rule, &(0.0..=top.into())), rule.get("value", |value| whole(value, 0..=top)));
    // Asking for the key lets `finish` suggest it for a misspelling.
    rule.get("aim", text);
    rule.finish("a map entry");
    let Some(level) = fixed else { return required(selection, rule).map(SlotContent::Selection) };
    if selection.is_some() || ["from", "to", "curve"].iter().any(|key| rule.has(key)) {
        rule.fault(rule.line, "a slot has either a fixed value, or channels and their ranges; remove one");
    }
    Some(SlotContent::Fixed(level))
}

/// `levels` bounds `to`.
fn selection(rule: &Cursor, levels: &RangeInclusive<f64>) -> Option<Selection> {
    let selectors = rule.get_either(["channel", "channels"], |value| list(value, selector));
    let from = rule.get("from", |value| match value {
        DeValue::String(_) => choice(value, &[(None, "auto")]),
        _ => span(value, &ANY).map(Some),
    });
    let curve = rule.get("curve", |value| match value {
        DeValue::String(_) => choice(value, &[(Curve::Power(2.0), "square"), (Curve::Ease, "ease")]),
        _ => number(value, &(0.1..=10.0)).map(Curve::Power),
    });
    let to = rule.get("to", |value| span(value, levels));
    Some(Selection { selectors: selectors?, from: from.flatten(), to, is_auto: from == Some(None), curve })
}

fn required(selection: Option<Selection>, rule: &Cursor) -> Option<Selection> {
    if selection.is_none() && !rule.has_fault() {
        rule.fault(
            rule.line,
            "channels is missing; add one such as channels = [267, \"hand_ik.L/location\"]",
        );
    }
    selection.filter(|_| !rule.has_fault())
}

fn selector(value: &DeValue) -> Result<Selector, String> {
    match value {
        DeValue::String(_) => text(value)?.parse().map_err(cause),
        DeValue::Integer(_) | DeValue::Float(_) => {
            whole(value, 1..=u32::MAX)?.to_string().parse().map_err(cause)
        }
        _ => Err(expected("a channel's number or name", value)),
    }
}

fn span(value: &DeValue, range: &RangeInclusive<f64>) -> Result<Span, String> {
    numbers(value, range, "[0, 1.5]")
}

fn duration(value: &DeValue) -> Result<Seconds, String> {
    number(value, &TIMES_MS).map(|ms| Seconds(ms / 1e3))
}

fn cause(error: Error) -> String {
    error.to_string()
}
