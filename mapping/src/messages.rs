//! Mapped OSC. It keeps to what every tool reads: `i`, `f` and `s`, and flat bundles tagged "immediately".

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use player_motion::Seconds;
use player_osc::{Bundler, MAX_DATAGRAM, RigName};
use player_profiles::Profile;
use rosc::OscType;

use crate::error::{MAX_MESSAGES, MAX_VALUES};
use crate::lane::{Lane, LevelSource};
use crate::{Behaviour, Error, JointUse, Reading, RigExtents, Selection, Template, When};

const WORD: usize = 4;

/// One entry of a mapped output.
#[derive(Clone, Debug, PartialEq)]
pub struct MessageRule {
    /// Filled in for each chosen value.
    pub address: Template,
    /// A string that goes before the values.
    pub text: Option<Template>,
    /// The values to send.
    pub selection: Selection,
    /// Whether they go as OSC ints and not as floats.
    pub is_integer: bool,
    /// When it applies, and its other values.
    pub behaviour: Behaviour,
}

/// How a frame's messages become datagrams.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Packing {
    /// Whether they share datagrams, in immediate bundles.
    pub bundle: bool,
    /// If set, a message goes only when it changes, and all go this often.
    pub refresh: Option<Seconds>,
}

/// A value, and whether it goes as an integer.
type Argument = (Lane, bool);

#[derive(Clone, Debug)]
struct Message {
    address: String,
    /// The address before its names were made safe for OSC.
    spelling: String,
    text: Option<String>,
    values: Vec<Argument>,
    /// How many values it has been given for each choice of songs and sections.
    counts: Vec<(When, usize)>,
}

impl Message {
    /// The nth value for some songs or sections takes the place of the nth for all.
    fn add(
        &mut self,
        source: LevelSource,
        is_integer: bool,
        behaviour: &Arc<Behaviour>,
    ) -> Result<(), Error> {
        let known = self.counts.iter().position(|it| it.0 == behaviour.when).unwrap_or(self.counts.len());
        self.counts.extend((known == self.counts.len()).then(|| (behaviour.when.clone(), 0)));
        let nth = self.counts[known].1;
        self.counts[known].1 += 1;
        self.values.extend((nth == self.values.len()).then(|| (Lane::default(), is_integer)));
        let (lane, has_integers) = &mut self.values[nth];
        let fits = *has_integers == is_integer && lane.add(source, behaviour).is_ok();
        fits.then_some(()).ok_or_else(|| Error::Conflict(self.address.clone()))
    }

    fn encode(&self) -> Vec<u8> {
        let zero = |&(_, is_integer): &_| if is_integer { OscType::Int(0) } else { OscType::Float(0.0) };
        let text = self.text.iter().cloned().map(OscType::String);
        player_osc::encode(self.address.clone(), text.chain(self.values.iter().map(zero)).collect())
    }

    /// Of what `encode` gives. It is asked for after every value that is added.
    fn length(&self) -> usize {
        // A string ends with a NUL and is padded to a word. The type tags are one, after a comma.
        let string = |length: usize| (length + 1).next_multiple_of(WORD);
        let tags = 1 + self.text.iter().len() + self.values.len();
        let text = self.text.as_ref().map_or(0, |text| string(text.len()));
        string(self.address.len()) + string(tags) + text + WORD * self.values.len()
    }
}

/// What one output sends. Values with the same address and text share a message, in the order they were chosen.
#[derive(Clone, Debug, Default)]
pub struct Messages {
    packing: Packing,
    messages: Vec<Message>,
    places: HashMap<(String, Option<String>), usize>,
    value_count: usize,
}

impl Messages {
    /// With no messages yet.
    pub fn new(packing: Packing) -> Self {
        Self { packing, ..Self::default() }
    }

    /// Refuses a rule that chooses nothing in the profile, or that passes a limit.
    pub fn add(&mut self, rule: &MessageRule, rig: &RigName, profile: &Profile) -> Result<(), Error> {
        let signals = rule.selection.signals(profile, MAX_VALUES - self.value_count)?;
        self.value_count += signals.len();
        let room = if self.packing.bundle { Bundler::ROOM } else { MAX_DATAGRAM };
        let behaviour = Arc::new(rule.behaviour.clone());
        for signal in signals {
            let (names, rig) = (signal.source.names(profile), rig.as_str());
            let (address, spelling) =
                (rule.address.fill_address(rig, &names), rule.address.fill(rig, &names));
            let text = rule.text.as_ref().map(|text| text.fill(rig, &names));
            let place = *self.places.entry((address.clone(), text.clone())).or_insert(self.messages.len());
            if place == self.messages.len() {
                self.messages.push(Message {
                    address,
                    spelling: spelling.clone(),
                    text,
                    values: Vec::new(),
                    counts: Vec::new(),
                });
            }
            let message = &mut self.messages[place];
            message.add(LevelSource::Signal(signal), rule.is_integer, &behaviour)?;
            if message.spelling.trim_end_matches('/') != spelling.trim_end_matches('/') {
                return Err(Error::Ambiguous(message.address.clone()));
            } else if message.length() > room {
                return Err(Error::TooLong(message.address.chars().take(80).collect()));
            } else if place >= MAX_MESSAGES && !self.packing.bundle {
                return Err(Error::TooManyMessages);
            }
        }
        Ok(())
    }

    /// How much of the rig's body its values need.
    pub fn joint_use(&self) -> JointUse {
        self.messages
            .iter()
            .flat_map(|it| &it.values)
            .map(|(lane, _)| lane.joint_use())
            .max()
            .unwrap_or_default()
    }

    /// Gives each `from = "auto"` its range.
    pub fn fit(&mut self, extents: &RigExtents) {
        self.messages.iter_mut().flat_map(|it| &mut it.values).for_each(|(lane, _)| lane.fit(extents));
    }

    /// Lays out the messages' bytes once, for the sender.
    pub fn encoder(&self) -> MessageEncoder {
        MessageEncoder {
            packing: self.packing,
            messages: self
                .messages
                .iter()
                .map(|message| (message.values.clone(), message.encode()))
                .collect(),
            bundler: Bundler::default(),
            refresh_at: None,
        }
    }
}

/// The first few addresses, each with its type tags.
impl fmt::Display for Messages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 3;
        let signature = |message: &Message| {
            let tags = message.values.iter().map(|&(_, is_integer)| if is_integer { 'i' } else { 'f' });
            let tags: String = message.text.iter().map(|_| 's').chain(tags).collect();
            format!("{} {tags}", message.address)
        };
        f.write_str(&self.messages.iter().take(SHOWN).map(signature).collect::<Vec<_>>().join(", "))?;
        match self.messages.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

/// Writes each frame's values into prepared messages. Real-time safe.
pub struct MessageEncoder {
    packing: Packing,
    /// Each message's values, and its bytes as last sent.
    messages: Vec<(Vec<Argument>, Vec<u8>)>,
    bundler: Bundler,
    refresh_at: Option<Seconds>,
}

impl MessageEncoder {
    /// Whether a frame can differ from the last while the pose stands still.
    pub fn follows_clock(&self) -> bool {
        self.messages.iter().flat_map(|(values, _)| values).any(|(lane, _)| lane.follows_clock())
    }

    /// Whether any value has a level for when no song plays.
    pub fn has_idle_level(&self) -> bool {
        self.messages.iter().flat_map(|(values, _)| values).any(|(lane, _)| lane.has_idle_level())
    }

    /// Makes the next frame whole, for a receiver that has missed something.
    pub fn refresh(&mut self) {
        self.refresh_at = None;
    }

    /// Hands each datagram of the frame to `send`.
    pub fn frame(&mut self, reading: &Reading, mut send: impl FnMut(&[u8])) {
        let now = reading.now;
        let sends_all = self.refresh_at.is_none_or(|at| now >= at);
        if sends_all {
            self.refresh_at = self.packing.refresh.map(|period| Seconds(now.0 + period.0));
        }
        for (values, bytes) in &mut self.messages {
            match patch(bytes, values, reading).is_some_and(|has_changed| has_changed || sends_all) {
                true if self.packing.bundle => self.bundler.add(bytes, &mut send),
                true => send(bytes),
                false => {}
            }
        }
        self.bundler.finish(send);
    }
}

/// Writes the values over a message's last words, and says whether any differs. `None` if no entry applies.
fn patch(message: &mut [u8], values: &mut [Argument], reading: &Reading) -> Option<bool> {
    let tail = message.len() - WORD * values.len();
    let (mut has_changed, mut applies) = (false, false);
    for (word, (lane, is_integer)) in message[tail..].as_chunks_mut().0.iter_mut().zip(values) {
        let level = lane.level(reading);
        let value =
            if *is_integer { level.whole().to_be_bytes() } else { (level.value as f32).to_be_bytes() };
        applies |= level.applies;
        has_changed |= std::mem::replace(word, value) != value;
    }
    applies.then_some(has_changed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_knows_its_length_whatever_its_padding() {
        for address in ["/", "/a", "/ab", "/abc", "/abcd"] {
            for text in [None, Some(""), Some("é"), Some("abc"), Some("abcd")] {
                for count in 1..=8 {
                    let (text, values) = (text.map(Into::into), vec![(Lane::default(), false); count]);
                    let message = Message {
                        address: address.into(),
                        spelling: String::new(),
                        text,
                        values,
                        counts: Vec::new(),
                    };
                    assert_eq!(message.length(), message.encode().len(), "{message:?}");
                }
            }
        }
    }
}
