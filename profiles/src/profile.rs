//! A rig's numbered channels, and the rules that span several of them.

use std::collections::{BTreeMap, HashMap};

use crate::channel::{check_length, shrink};
use crate::json::{Choice, Value};
use crate::{
    Channel, Error, Fingerprint, Interpolation, Kind, Result, RotationMode, TypeUri, ValueType, Within,
    require,
};

const QUATERNION_NORM_TOLERANCE: f64 = 1e-5;

/// Valid by construction.
#[derive(Clone, Debug)]
pub struct Profile {
    type_uri: TypeUri,
    model: String,
    version: i64,
    source: Value,
    channels: Vec<Channel>,
    quaternions: Vec<[usize; 4]>,
    discrete: Vec<usize>,
    /// Each channel's minimum and maximum, packed so that a row is worked through several at a time.
    ranges: Vec<[f64; 2]>,
    fingerprint: Fingerprint,
}

impl Profile {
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
        let mut profile = Self {
            type_uri,
            model,
            version,
            source: source.into_object().within(|| "source")?,
            quaternions: find_quaternions(&channels)?,
            discrete: (0..channels.len())
                .filter(|&column| channels[column].value_type != ValueType::Float)
                .collect(),
            ranges: channels.iter().map(|channel| [channel.minimum, channel.maximum]).collect(),
            channels,
            fingerprint: Fingerprint::of_bytes(&[]),
        };
        profile.fingerprint = Fingerprint::of(&profile.to_json());
        Ok(profile)
    }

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

    pub fn to_json(&self) -> Value {
        Kind::Profile.document([
            ("type_uri", self.type_uri.as_str().into()),
            ("model", self.model.as_str().into()),
            ("version", self.version.into()),
            ("channels", Value::list(self.channels.iter().zip(1..).map(|(it, number)| it.to_json(number)))),
            ("source", self.source.clone()),
        ])
    }

    pub fn type_uri(&self) -> &TypeUri {
        &self.type_uri
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    pub fn version(&self) -> i64 {
        self.version
    }

    /// Free-form notes on where the channels came from, such as the skeleton.
    pub fn source(&self) -> &Value {
        &self.source
    }

    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// The columns of each quaternion's w, x, y and z. They need not be adjacent.
    pub fn quaternions(&self) -> &[[usize; 4]] {
        &self.quaternions
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// How errors name a column: `channel 206 (hand_ik.L rotation)`.
    pub fn place(&self, column: usize) -> String {
        place(&self.channels, column)
    }

    /// Checks that a row of samples in -1..1, one for each channel, is a pose.
    pub fn check_encoded(&self, row: &[f64]) -> Result<()> {
        let physical = |column: usize| self.channels[column].stretch(row[column]);
        for &column in &self.discrete {
            self.channels[column].check_discrete(physical(column)).within(|| self.place(column))?;
        }
        // A quaternion's parts span -1..1, so this is their physical value.
        self.check_quaternions(|column| (row[column] + 1.0) - 1.0)
    }

    /// Checks that a row of physical values, one for each channel, is a pose.
    pub fn check_physical(&self, row: &[f64]) -> Result<()> {
        self.check_ranges(row)?;
        for &column in &self.discrete {
            let value = row[column];
            if value.fract() != 0.0 {
                return Err(
                    Error::malformed(format!("{value} is not a whole number")).within(self.place(column))
                );
            }
            self.channels[column].check_discrete(value).within(|| self.place(column))?;
        }
        self.check_quaternions(|column| row[column])
    }

    /// Turns a row of physical values into samples, which a recording then rounds. A value out of range is
    /// an error, never clamped.
    pub fn encode(&self, row: &mut [f64]) -> Result<()> {
        self.check_ranges(row)?;
        row.iter_mut().zip(&self.ranges).for_each(|(value, &range)| *value = shrink(*value, range));
        Ok(())
    }

    fn check_ranges(&self, row: &[f64]) -> Result<()> {
        let pairs = row.iter().zip(&self.ranges);
        if !pairs.fold(true, |all, (value, [least, most])| all & (least <= value) & (value <= most)) {
            for (column, (channel, &value)) in self.channels.iter().zip(row).enumerate() {
                channel.check_range(value).within(|| self.place(column))?;
            }
        }
        Ok(())
    }

    fn check_quaternions(&self, physical: impl Fn(usize) -> f64) -> Result<()> {
        for columns in &self.quaternions {
            let norm = columns.iter().map(|&column| physical(column).powi(2)).sum::<f64>().sqrt();
            if (norm - 1.0).abs() > QUATERNION_NORM_TOLERANCE {
                // Enough digits to show that it is not 1.
                let digits = if (norm - 1.0).abs() < 0.05 { 6 } else { 2 };
                let cause = format!("not a unit quaternion, norm {norm:.digits$}");
                return Err(Error::malformed(cause).within(self.place(columns[0])));
            }
        }
        Ok(())
    }
}

fn place(channels: &[Channel], column: usize) -> String {
    match channels.get(column) {
        Some(channel) => format!("channel {} ({})", column + 1, channel.binding()),
        None => format!("channel {}", column + 1),
    }
}

fn check_channels(channels: &[Channel]) -> Result<()> {
    let (mut names, mut bindings, mut modes) = (HashMap::new(), HashMap::new(), HashMap::new());
    let mut check = |column: usize| {
        let channel = &channels[column];
        channel.validate()?;
        let first = *names.entry(&channel.name).or_insert(column);
        require!(first == column, "channel {} has the same name, {}", first + 1, channel.name);
        let first =
            *bindings.entry((&channel.bone, &channel.data_path, channel.array_index)).or_insert(column);
        require!(first == column, "channel {} has the same bone, data_path and array_index", first + 1);
        if channel.rotation_mode != RotationMode::Unstated {
            let mode = *modes.entry(&channel.bone).or_insert(channel.rotation_mode);
            require!(
                mode == channel.rotation_mode,
                "rotation_mode is {}, but an earlier channel of this bone has {}",
                channel.rotation_mode.word(),
                mode.word()
            );
        }
        Ok(())
    };
    (0..channels.len()).try_for_each(|column| check(column).within(|| place(channels, column)))
}

fn find_quaternions(channels: &[Channel]) -> Result<Vec<[usize; 4]>> {
    let mut by_bone = BTreeMap::<&str, Vec<usize>>::new();
    for (column, channel) in channels.iter().enumerate() {
        if channel.interpolation == Interpolation::Quaternion {
            by_bone.entry(&channel.bone).or_default().push(column);
        }
    }
    let complete = |mut columns: Vec<usize>| {
        columns.sort_by_key(|&column| channels[column].array_index);
        <[usize; 4]>::try_from(columns).map_err(|columns| {
            let cause =
                format!("a quaternion needs w, x, y and z, and this bone has {} of them", columns.len());
            Error::malformed(cause).within(place(channels, columns[0]))
        })
    };
    let mut quaternions = by_bone.into_values().map(complete).collect::<Result<Vec<_>>>()?;
    quaternions.sort_unstable();
    Ok(quaternions)
}
