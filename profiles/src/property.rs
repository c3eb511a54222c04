//! What a channel drives, read once from its `data_path`.

use player_documents::json::{self, Value};
use serde::{Deserialize, Serialize};

/// A property of a bone, in Blender's terms. Transforms are relative to the bone's rest pose.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Property {
    /// x, y and z, along the bone's own axes.
    Location,
    /// x, y and z, each 1 at rest.
    Scale,
    /// A rotation as w, x, y and z.
    Quaternion,
    /// Angles about x, y and z, in the order of the channel's rotation mode.
    Euler,
    /// An angle, and then the x, y and z of its axis.
    AxisAngle,
    /// A property that the rig's maker added, such as an IK switch.
    Custom {
        /// As Blender shows it: `Größe`.
        name: String,
        /// As the profile spells it, which its fingerprint depends on: `["Gr\u00f6\u00dfe"]`.
        path: String,
    },
    /// Any other path. The formats allow it, and it plays as a plain value.
    Other(String),
}

impl Property {
    /// The `data_path`, exactly as it was read.
    pub fn path(&self) -> &str {
        match self {
            Self::Location => "location",
            Self::Scale => "scale",
            Self::Quaternion => "rotation_quaternion",
            Self::Euler => "rotation_euler",
            Self::AxisAngle => "rotation_axis_angle",
            Self::Custom { path, .. } | Self::Other(path) => path,
        }
    }

    /// What a user calls it: a custom property's own name, or else the path.
    pub fn name(&self) -> &str {
        if let Self::Custom { name, .. } = self { name } else { self.path() }
    }

    /// The name with the path's escapes left in. Users may type this too, and OSC addresses can hold it.
    pub fn escaped_name(&self) -> &str {
        between_brackets(self.path()).unwrap_or(self.path())
    }

    /// The letters of a transform's parts, by array index. Other properties have none.
    pub fn axes(&self) -> &'static [&'static str] {
        match self {
            Self::Location | Self::Scale | Self::Euler => &["x", "y", "z"],
            Self::Quaternion | Self::AxisAngle => &["w", "x", "y", "z"],
            Self::Custom { .. } | Self::Other(_) => &[],
        }
    }

    /// Whether it is one of the three ways to state a rotation.
    pub fn is_rotation(&self) -> bool {
        matches!(self, Self::Quaternion | Self::Euler | Self::AxisAngle)
    }
}

impl From<&str> for Property {
    fn from(path: &str) -> Self {
        let Some(escaped) = between_brackets(path) else {
            let transforms = [Self::Location, Self::Scale, Self::Quaternion, Self::Euler, Self::AxisAngle];
            return transforms
                .into_iter()
                .find(|it| it.path() == path)
                .unwrap_or_else(|| Self::Other(path.into()));
        };
        // The path of a custom property is a JSON list of one string.
        let parsed = json::parse(path.as_bytes()).and_then(Value::into_list).unwrap_or_default();
        let name = if let [Value::Text(name)] = &parsed[..] { name } else { escaped };
        Self::Custom { name: name.into(), path: path.into() }
    }
}

fn between_brackets(path: &str) -> Option<&str> {
    path.strip_prefix("[\"")?.strip_suffix("\"]")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_custom_property_has_its_own_name_and_keeps_its_spelling() {
        for (path, name) in [
            (r#"["Gr\u00f6\u00dfe"]"#, "Größe"),
            (r#"["Größe"]"#, "Größe"),
            (r#"["\ud83d\udc83 \"a\\b\""]"#, r#"💃 "a\b""#),
            (r#"["not\json"]"#, r"not\json"),
            (r#"["location"]"#, "location"),
        ] {
            assert_eq!(Property::from(path), Property::Custom { name: name.into(), path: path.into() });
        }
        assert_eq!(Property::from("rotation_euler"), Property::Euler);
        assert_eq!(Property::from("color"), Property::Other("color".into()));
    }
}
