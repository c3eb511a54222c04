//! The channels and the `source` of a skeletal profile, as the reference lays them out.

use player_documents::json::Value;
use player_documents::{Fingerprint, Result};
use player_profiles::{Channel, Interpolation, Name, Profile, Property, RotationMode, TypeUri};

/// Gathers the channels of a skeleton, a joint at a time.
pub struct SkeletalProfileBuilder {
    /// How far a location may be from its rest, in metres.
    pub reach: f64,
    name_length: usize,
    channels: Vec<Channel>,
    omitted: Vec<Value>,
}

impl SkeletalProfileBuilder {
    /// For a body of `size` metres. A channel's name has at most `name_length` letters of its bone's or property's.
    pub fn new(size: f64, name_length: usize) -> Self {
        let reach = 10f64.powf((40.0 * size).log10().ceil()).max(100.0);
        Self { reach, name_length, channels: Vec::new(), omitted: Vec::new() }
    }

    /// Adds a location if the joint `moves`, and then a quaternion.
    pub fn add_joint(&mut self, bone: &str, moves: bool) -> Result<()> {
        if moves {
            for index in 0..3 {
                let channel = self.channel(bone, Property::Location, index, self.reach)?;
                self.channels.push(Channel { unit: "blender_unit".into(), ..channel });
            }
        } else {
            self.omit(bone, &Property::Location, 0.0);
        }
        for index in 0..4 {
            self.channels.push(Channel {
                neutral: if index == 0 { 1.0 } else { 0.0 },
                interpolation: Interpolation::Quaternion,
                rotation_mode: RotationMode::Quaternion,
                ..self.channel(bone, Property::Quaternion, index, 1.0)?
            });
        }
        self.omit(bone, &Property::Scale, 1.0);
        Ok(())
    }

    /// Adds a face shape, as a custom property of a bone.
    pub(crate) fn add_shape(&mut self, bone: &str, shape: &str) -> Result<()> {
        let path = Value::list([shape]).to_canonical();
        let channel = self.channel(bone, (*String::from_utf8_lossy(&path)).into(), -1, 1.0)?;
        self.channels.push(Channel { minimum: 0.0, ..channel });
        Ok(())
    }

    /// `kind` is a part of the type URI, `axes` describes the coordinates, and `fields` end the `source`.
    pub fn finish(self, kind: &str, axes: &str, fields: Vec<(&str, Value)>) -> Result<Profile> {
        let shared = [
            ("adapter", "dancerudiments.skeletal-source-v1".into()),
            ("coordinate_system", axes.into()),
            ("scene_unit_scale_length", 1.0.into()),
            ("omitted_neutral_groups", Value::List(self.omitted)),
        ];
        let source = Value::object(shared.into_iter().chain(fields));
        let model = format!("skeleton_{:.16}", Fingerprint::of(&source).to_string());
        let type_uri = TypeUri::new(&format!("syn://type/danceflow/motion/skeletal/source/{kind}/{model}"))?;
        Profile::new(type_uri, model, 1, source, self.channels)
    }

    fn omit(&mut self, bone: &str, property: &Property, neutral: f64) {
        self.omitted.push(Value::object([
            ("bone", bone.into()),
            ("data_path", property.path().into()),
            ("values", Value::list([neutral; 3])),
        ]));
    }

    fn channel(&self, bone: &str, property: Property, index: i32, reach: f64) -> Result<Channel> {
        let (number, most) = (self.channels.len() + 1, self.name_length);
        let part = if index < 0 { String::new() } else { index.to_string() };
        let spelled = format!("c{number:06}_{bone:.most$}_{:.most$}_{part}", property.name());
        let words = spelled.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let name = Name::new(Vec::from_iter(words).join("_").to_ascii_lowercase())?;
        Ok(Channel::linear(name, bone, property, index, reach))
    }
}
