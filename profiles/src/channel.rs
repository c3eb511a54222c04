//! One numbered channel of a rig, and the mapping between its physical and encoded values.

use std::ops::RangeInclusive;

use player_documents::json::{Choice, Value};
use player_documents::{Error, Result, choice, quoted, require};
use serde::{Deserialize, Serialize};

use crate::rounding::round_sample;
use crate::{Name, Property};

choice! {
    /// Which values a channel may take.
    pub enum ValueType {
        /// Any in its range.
        Float = "float",
        /// Whole numbers, perhaps only those of a list.
        Integer = "integer",
        /// 0 or 1.
        Boolean = "boolean",
    }
}

choice! {
    /// How a channel goes from one value to the next.
    pub enum Interpolation {
        /// In a straight line.
        Linear = "linear",
        /// At once, with nothing between.
        Step = "step",
        /// Along an arc, together with the other three parts of its rotation.
        Quaternion = "quaternion",
    }
}

choice! {
    /// How a bone states its rotation. Euler orders are Blender's: about the parent's axes, first letter first.
    pub enum RotationMode {
        /// The channel does not say, as is usual for one that is no rotation.
        Unstated = "",
        /// By [`Property::Quaternion`].
        Quaternion = "QUATERNION",
        /// By [`Property::AxisAngle`].
        AxisAngle = "AXIS_ANGLE",
        /// Euler angles about x, then y, then z.
        Xyz = "XYZ",
        /// Euler angles about x, then z, then y.
        Xzy = "XZY",
        /// Euler angles about y, then x, then z.
        Yxz = "YXZ",
        /// Euler angles about y, then z, then x.
        Yzx = "YZX",
        /// Euler angles about z, then x, then y.
        Zxy = "ZXY",
        /// Euler angles about z, then y, then x.
        Zyx = "ZYX",
    }
}

/// One value of a pose. Its number is its place in a [`Profile`](crate::Profile), from 1, and the profile
/// checks its rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    /// Unique in the profile. A recording's dimensions repeat it.
    pub name: Name,
    /// The name of the bone that it drives.
    pub bone: String,
    /// Which property of that bone. The document calls it `data_path`.
    pub property: Property,
    /// Which part of the property, or -1 for one that is a single value.
    pub array_index: i32,
    /// Free text, such as `radian`.
    pub unit: String,
    /// The physical value of the sample -1.
    pub minimum: f64,
    /// The physical value of the sample 1.
    pub maximum: f64,
    /// The physical value when the rig is at rest.
    pub neutral: f64,
    /// Whether values between whole numbers are allowed.
    pub value_type: ValueType,
    /// How compiling and fading treat it.
    pub interpolation: Interpolation,
    /// The same for all channels of a bone that state one.
    pub rotation_mode: RotationMode,
    /// The values that an integer channel may take, with their labels. Empty allows all in the range.
    pub enum_items: Vec<(i64, String)>,
}

impl Channel {
    /// A float with no unit from `-reach` to `reach`, which rests at 0 and is interpolated in a straight line.
    pub fn linear(name: Name, bone: &str, property: Property, array_index: i32, reach: f64) -> Self {
        Self {
            name,
            bone: bone.into(),
            property,
            array_index,
            unit: "unitless".into(),
            minimum: -reach,
            maximum: reach,
            neutral: 0.0,
            value_type: ValueType::Float,
            interpolation: Interpolation::Linear,
            rotation_mode: RotationMode::Unstated,
            enum_items: Vec::new(),
        }
    }

    /// The physical values that it may take.
    pub fn range(&self) -> RangeInclusive<f64> {
        self.minimum..=self.maximum
    }

    /// `angle`, or else the same angle a full `turn` less or more if that is in the range.
    pub fn wind_into_range(&self, angle: f64, turn: f64) -> f64 {
        [angle, angle - turn, angle + turn].into_iter().find(|it| self.range().contains(it)).unwrap_or(angle)
    }

    /// The physical value of a sample, made whole if the channel is discrete.
    #[inline]
    pub fn decode(&self, encoded: f64) -> f64 {
        let physical = self.to_physical(encoded);
        // Adding zero drops the sign that rounding a tiny negative value leaves.
        if self.value_type == ValueType::Float { physical } else { physical.round() + 0.0 }
    }

    /// The sample for a physical value. A value out of range is an error, never clamped.
    #[inline]
    pub fn encode(&self, physical: f64) -> Result<f64> {
        self.check_range(physical)?;
        Ok(round_sample(to_sample(physical, [self.minimum, self.maximum])))
    }

    #[inline]
    pub(crate) fn check_range(&self, physical: f64) -> Result<()> {
        let Self { minimum, maximum, .. } = *self;
        require!(self.range().contains(&physical), "{physical} is outside its range, {minimum}..{maximum}");
        Ok(())
    }

    #[inline]
    pub(crate) fn to_physical(&self, encoded: f64) -> f64 {
        self.minimum + (encoded + 1.0) * 0.5 * (self.maximum - self.minimum)
    }

    pub(crate) fn check_discrete(&self, physical: f64, tolerance: f64) -> Result<()> {
        let whole = physical.round();
        require!((physical - whole).abs() <= tolerance, "{physical} is not a whole number");
        require!(self.allows_choice(whole), "{whole} is not one of the channel's choices");
        Ok(())
    }

    pub(crate) fn allows_choice(&self, whole: f64) -> bool {
        self.enum_items.is_empty() || self.enum_items.iter().any(|(choice, _)| *choice as f64 == whole)
    }

    /// The bone and property, as an animator knows them: `hand_ik.L rotation`.
    pub(crate) fn binding(&self) -> String {
        match &self.property {
            Property::Custom { name, .. } => format!("{:.72} [{}]", self.bone, quoted(name)),
            property if property.is_rotation() => format!("{:.72} rotation", self.bone),
            property => format!("{:.72} {:.72}", self.bone, property.path()),
        }
    }

    pub(crate) fn from_json(value: Value, number: usize) -> Result<Self> {
        let mut fields = value.into_fields()?;
        fields.constant("number", number)?;
        let channel = Self {
            name: fields.read("name", Name::from_json)?,
            bone: fields.read("bone", Value::into_text)?,
            property: fields.read("data_path", Value::into_text)?.as_str().into(),
            array_index: fields.read("array_index", |index| index.into_integer_in(i32::MIN..=i32::MAX))?,
            unit: fields.read("unit", Value::into_text)?,
            minimum: fields.read("minimum", Value::into_float)?,
            maximum: fields.read("maximum", Value::into_float)?,
            neutral: fields.read("neutral", Value::into_float)?,
            value_type: fields.choice("value_type")?,
            interpolation: fields.choice("interpolation")?,
            rotation_mode: fields.choice("rotation_mode")?,
            enum_items: fields
                .optional("enum_items", |all| all.into_each("item", enum_item))?
                .unwrap_or(vec![]),
        };
        fields.finish().map(|()| channel)
    }

    pub(crate) fn to_json(&self, number: usize) -> Value {
        let enum_item =
            |(choice, label): &(i64, String)| Value::List(vec![(*choice).into(), label.clone().into()]);
        Value::object([
            ("number", number.into()),
            ("name", self.name.as_str().into()),
            ("bone", self.bone.as_str().into()),
            ("data_path", self.property.path().into()),
            ("array_index", self.array_index.into()),
            ("unit", self.unit.as_str().into()),
            ("minimum", self.minimum.into()),
            ("maximum", self.maximum.into()),
            ("neutral", self.neutral.into()),
            ("value_type", self.value_type.word().into()),
            ("interpolation", self.interpolation.word().into()),
            ("rotation_mode", self.rotation_mode.word().into()),
            ("enum_items", Value::list(self.enum_items.iter().map(enum_item))),
        ])
    }
}

/// Not yet rounded.
#[inline]
pub(crate) fn to_sample(physical: f64, [minimum, maximum]: [f64; 2]) -> f64 {
    2.0 * ((physical - minimum) / (maximum - minimum)) - 1.0
}

fn enum_item(value: Value) -> Result<(i64, String)> {
    let [choice, label] = <[Value; 2]>::try_from(value.into_list()?)
        .map_err(|_| Error::malformed("expected a pair, [integer, label]"))?;
    Ok((choice.into_integer()?, label.into_text()?))
}
