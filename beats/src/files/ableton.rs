//! The tempo, time signatures and locators of an Ableton Live set's arrangement.

use std::collections::HashMap;

use player_documents::{Result, require};
use player_motion::{Beat, BeatMap};
use player_transport::Section;

use super::tempo_track::{TempoTrack, checked_bpm};
use super::xml::Element;
use crate::{FoundTempo, Origin};

/// Live does not slide along a ramp. It takes the envelope's tempo anew at each sixteenth note.
const STEP: f64 = 0.25;

/// A point of an envelope.
#[derive(Clone, Copy)]
struct Breakpoint {
    beat: f64,
    value: f64,
    /// The two handles of a Bézier curve to the next point, each as a share of the way across and up.
    curve: Option<[f64; 4]>,
}

/// The tempo, or the time signature.
#[derive(Default)]
struct MixerSetting {
    manual: Option<f64>,
    /// The id by which an envelope names it.
    target: String,
    /// Up to Live 9 the envelope is kept here.
    points: Vec<Breakpoint>,
}

/// What has been read of a set so far.
#[derive(Default)]
pub(super) struct LiveSet {
    tempo: MixerSetting,
    signature: MixerSetting,
    envelopes: HashMap<String, Vec<Breakpoint>>,
    /// What the envelope that is being read is for.
    target: String,
    locators: Vec<Section>,
    /// The beat at which the last clip ends.
    end: f64,
    /// Points, envelopes and locators.
    count: usize,
}

impl LiveSet {
    pub(super) fn take(&mut self, element: &Element) -> Result<()> {
        let Some((part, path)) =
            element.path.strip_prefix("/Ableton/LiveSet/").and_then(|it| it.split_once('/'))
        else {
            return Ok(());
        };
        match (part, path, self.locators.last_mut()) {
            ("MasterTrack" | "MainTrack", ..) => self.take_from_main_track(path, element)?,
            ("Locators", "Locators/Locator", _) => {
                self.count += 1;
                self.locators.push(Section { name: String::new(), beat: Beat(0.0) });
            }
            ("Locators", "Locators/Locator/Time", Some(it)) => it.beat = Beat(element.number("Value")?),
            ("Locators", "Locators/Locator/Name", Some(it)) => it.name = short(element.text("Value")?),
            ("Tracks", ..) if path.ends_with("Clip/CurrentEnd") && path.contains("/ArrangerAutomation/") => {
                self.end = self.end.max(element.number("Value").unwrap_or(0.0));
            }
            _ => {}
        }
        BeatMap::check_room(self.count)
    }

    fn take_from_main_track(&mut self, path: &str, element: &Element) -> Result<()> {
        let is_point = path.ends_with("/Events/FloatEvent") || path.ends_with("/Events/EnumEvent");
        self.count += usize::from(is_point);
        let (setting, path) = match path.split_once("Chain/Mixer/").and_then(|(_, rest)| rest.split_once('/'))
        {
            Some(("Tempo", path)) => (&mut self.tempo, path),
            Some(("TimeSignature", path)) => (&mut self.signature, path),
            _ if !path.starts_with("AutomationEnvelopes/") => return Ok(()),
            _ => {
                if path.ends_with("/PointeeId") {
                    self.target = short(element.text("Value")?);
                } else if is_point {
                    self.envelopes.entry(self.target.clone()).or_default().push(breakpoint(element)?);
                }
                return Ok(());
            }
        };
        match path {
            "Manual" => setting.manual = Some(element.number("Value")?),
            "AutomationTarget" => setting.target = element.text("Id")?,
            _ if is_point && path.starts_with("ArrangerAutomation/") => {
                setting.points.push(breakpoint(element)?)
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn into_tempo(mut self, origin: Origin) -> Result<FoundTempo> {
        let [tempi, signatures] = [self.tempo, self.signature].map(|setting| {
            let mut points = self.envelopes.remove(&setting.target).unwrap_or(setting.points);
            if points.is_empty() {
                points.extend(setting.manual.map(|value| Breakpoint { beat: 0.0, value, curve: None }));
            }
            points.sort_by(|a, b| a.beat.total_cmp(&b.beat));
            points
        });
        require!(!tempi.is_empty(), "this Ableton file has no tempo; give the set, which ends in .als");
        let mut track = TempoTrack { markers: self.locators, ..TempoTrack::default() };
        track.metre(0.0, 4.0)?;
        for Breakpoint { beat, value, .. } in signatures {
            // 99 numerators for each denominator from 1 to 16.
            require!((0.0..495.0).contains(&value), "{value} is not one of Live's time signatures");
            track.metre(beat.max(0.0), (value % 99.0 + 1.0) * 4.0 / (value / 99.0).floor().exp2())?;
        }
        let (mut beat, mut seconds, mut bpm) = (0.0, 0.0, 0.0);
        for steps in 0.. {
            BeatMap::check_room(steps)?;
            let next = tempi.partition_point(|point| point.beat <= beat + 1e-9);
            let (from, to) = (tempi[next.saturating_sub(1)], tempi.get(next));
            // The first point stands for all time before the set, so no ramp starts from it.
            let ramp = to.filter(|to| to.value != from.value && from.beat >= 0.0);
            let now = checked_bpm(ramp.map_or(from.value, |to| value_between(&from, to, beat)))?;
            if std::mem::replace(&mut bpm, now) != now {
                track.anchor(beat, seconds)?;
            }
            let Some(to) = to else { break };
            let until =
                if ramp.is_some() { beat } else { (to.beat / STEP - 1e-6).ceil() * STEP }.max(beat + STEP);
            (seconds, beat) = (seconds + (until - beat) * 60.0 / bpm, until);
        }
        track.end_at_tempo(bpm, self.end)?;
        track.drop_pickup();
        track.into_tempo("Ableton Live set", "Ableton Live set", origin)
    }
}

/// A set may hold a million names, so none may be long.
fn short(text: String) -> String {
    text.chars().take(100).collect()
}

fn breakpoint(element: &Element) -> Result<Breakpoint> {
    let handles = ["CurveControl1X", "CurveControl1Y", "CurveControl2X", "CurveControl2Y"];
    let handles: Option<Vec<_>> = handles.iter().map(|name| element.number(name).ok()).collect();
    let curve = handles.and_then(|handles| handles.try_into().ok());
    Ok(Breakpoint { beat: element.number("Time")?, value: element.number("Value")?, curve })
}

fn value_between(from: &Breakpoint, to: &Breakpoint, beat: f64) -> f64 {
    let across = ((beat - from.beat) / (to.beat - from.beat)).max(0.0);
    let up = from.curve.map_or(across, |[x1, y1, x2, y2]| {
        let bezier = |a: f64, b: f64, t: f64| 3.0 * t * (1.0 - t) * (a * (1.0 - t) + b * t) + t.powi(3);
        let halve = |t: f64, power: i32| {
            let further = t + 0.5f64.powi(power);
            if bezier(x1, x2, further) <= across { further } else { t }
        };
        bezier(y1, y2, (1..40).fold(0.0, halve))
    });
    from.value + up * (to.value - from.value)
}
