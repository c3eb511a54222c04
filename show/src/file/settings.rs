//! The keys that stand for flags: the audio output, and where the player listens.

use std::num::NonZeroU16;

use player_net::Endpoint;
use toml::de::DeValue;

use super::cursor::Cursor;
use super::value::{address, text, whole};
use crate::StageSettings;

pub(super) fn read(show: &Cursor) -> StageSettings {
    let endpoint = |value: &DeValue| address(value)?.parse::<Endpoint>();
    let web = |value: &DeValue| match value.as_bool() {
        Some(is_on) => Ok(is_on.then_some(None)),
        None => endpoint(value).map(|it| Some(Some(it))),
    };
    StageSettings {
        device: show.get("device", text),
        device_channels: show
            .get("device_channels", |value| whole(value, 1..=u16::MAX))
            .and_then(NonZeroU16::new),
        control: show.get("control", endpoint),
        oscquery: show.get("oscquery", endpoint),
        web: show.get("web", web).flatten(),
        follow: show.get("follow", |value| text(value)?.parse()),
    }
}
