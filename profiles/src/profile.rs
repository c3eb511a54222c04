//! A rig's numbered channels.

use std::sync::OnceLock;

use derive_getters::Getters;
use player_documents::json::{self, Value};
use player_documents::{Fingerprint, Kind, Result, Within, require};
use serde::{Deserialize, Serialize};

use crate::rules::{check_channels, check_length, find_quaternions, place};
use crate::{Bone, Channel, Name, TransformColumns, TypeUri, ValueType, bones, transform};

/// What each column of a rig's poses drives. One that exists has passed all the rules of the format.
/// Serde is for the cache, and checks none of them.
#[derive(Clone, Debug, Getters, Serialize, Deserialize)]
pub struct Profile {
    /// Which kind of rig this is.
    type_uri: TypeUri,
    /// The name of the rig, for people.
    model: String,
    /// The maker's own count of revisions, from 1.
    #[getter(copy)]
    version: i64,
    /// Free-form notes on where the channels came from, such as the skeleton.
    #[serde(with = "json::embedded")]
    source: Value,
    /// In the order of the columns. There is at least one.
    channels: Vec<Channel>,
    /// The transform channels of each bone that has any channel, in the order of the channels.
    transforms: Vec<TransformColumns>,
    /// The columns of each quaternion's w, x, y and z. They need not be adjacent.
    quaternions: Vec<[usize; 4]>,
    #[getter(skip)]
    #[serde(skip)]
    bones: OnceLock<Vec<Bone>>,
    /// The columns of the integer and Boolean channels.
    #[getter(skip)]
    pub(crate) discrete: Vec<usize>,
    /// Each channel's minimum and maximum, packed so that a row is worked through several at a time.
    #[getter(skip)]
    pub(crate) ranges: Vec<[f64; 2]>,
    /// The identity that motions, packages and the pose stream know this profile by.
    #[getter(copy)]
    fingerprint: Fingerprint,
}

impl Profile {
    /// Checks the channels, alone and together, and builds the model. `source` may be any object.
    pub fn new(
        type_uri: TypeUri,
        model: String,
        version: i64,
        source: Value,
        channels: Vec<Channel>,
    ) -> Result<Self> {
        check_length(&model, 1024).within(|| "model")?;
        require!(version >= 1, "the version, {version}, must be 1 or more");
        require!(!channels.is_empty(), "a profile needs at least one channel");
        check_channels(&channels)?;
        let transforms = transform::group(&channels);
        let mut profile = Self {
            type_uri,
            model,
            version,
            source: source.into_object().within(|| "source")?,
            quaternions: find_quaternions(&channels, &transforms)?,
            transforms,
            bones: OnceLock::new(),
            discrete: (0..channels.len()).filter(|&it| channels[it].value_type != ValueType::Float).collect(),
            ranges: channels.iter().map(|channel| [channel.minimum, channel.maximum]).collect(),
            channels,
            fingerprint: Fingerprint::of_bytes(&[]),
        };
        profile.fingerprint = Fingerprint::of(&profile.to_json());
        Ok(profile)
    }

    /// Reads a `rig-profile` document.
    pub fn from_json(document: Value) -> Result<Self> {
        let mut fields = Kind::Profile.open(document)?;
        let type_uri = fields.read("type_uri", TypeUri::from_json)?;
        let model = fields.read("model", Value::into_text)?;
        let version = fields.read("version", Value::into_integer)?;
        let source = fields.read("source", Ok)?;
        let channels = (fields.read("channels", Value::into_list)?.into_iter().zip(1..))
            .map(|(channel, number)| {
                Channel::from_json(channel, number).within(|| format!("channel {number}"))
            })
            .collect::<Result<_>>()?;
        fields.finish()?;
        Self::new(type_uri, model, version, source, channels)
    }

    /// The document, with every default filled in.
    pub fn to_json(&self) -> Value {
        Kind::Profile.document([
            ("type_uri", self.type_uri.as_str().into()),
            ("model", self.model.as_str().into()),
            ("version", self.version.into()),
            ("channels", Value::list(self.channels.iter().zip(1..).map(|(it, number)| it.to_json(number)))),
            ("source", self.source.clone()),
        ])
    }

    /// The hierarchy, which is empty if the source lists none. The formats allow anything in a source, so a
    /// profile with a malformed bone opens and plays, and the error comes here, when the bones are needed.
    pub fn bones(&self) -> Result<&[Bone]> {
        if let Some(bones) = self.bones.get() {
            return Ok(bones);
        }
        let bones = bones::read(&self.source).within(|| "profile, source, skeleton")?;
        Ok(self.bones.get_or_init(|| bones))
    }

    /// The channels' names, which a recording for this profile has as its dimensions.
    pub fn dimensions(&self) -> impl Iterator<Item = &Name> {
        self.channels.iter().map(|channel| &channel.name)
    }

    /// How errors name a column: `channel 206 (hand_ik.L rotation)`.
    pub fn place(&self, column: usize) -> String {
        place(&self.channels, column)
    }
}
