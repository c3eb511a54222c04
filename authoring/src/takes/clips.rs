//! Choosing one of a file's clips.

use player_documents::{Error, Result, nearest, quoted};

/// How much a clip does to the skeleton and the face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Content {
    Empty,
    OnePose,
    Movement,
}

/// One of a file's animations, as it is listed.
#[derive(Clone, Debug)]
pub struct ListedClip {
    /// What `--clip` calls it. An unnamed clip goes by its number, from 1.
    pub name: String,
    /// From its first key to its last.
    pub seconds: f64,
    pub(crate) content: Content,
}

impl ListedClip {
    /// Whether it holds more than one pose.
    pub fn moves(&self) -> bool {
        self.content == Content::Movement
    }

    pub(crate) fn new(index: usize, name: &str, seconds: f64, content: Content) -> Self {
        let name = if name.trim().is_empty() { (index + 1).to_string() } else { name.to_owned() };
        Self { name, seconds, content }
    }
}

/// As in `"walk" (1.3 s)`.
impl std::fmt::Display for ListedClip {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.content {
            Content::Empty => write!(f, "{} (empty)", quoted(&self.name)),
            Content::OnePose => write!(f, "{} (one pose)", quoted(&self.name)),
            Content::Movement => write!(f, "{} ({:.1} s)", quoted(&self.name), self.seconds),
        }
    }
}

/// The clip with the wanted name or number, or else the first that moves.
pub(crate) fn choose(clips: &[ListedClip], wanted: Option<&str>) -> Result<usize> {
    let first = |content| clips.iter().position(|clip| clip.content == content);
    let Some(fallback) = first(Content::Movement).or_else(|| first(Content::OnePose)) else {
        return Err(Error::malformed(
            "it has no animation of a skeleton; if it is a character, give it as --character",
        ));
    };
    let Some(wanted) = wanted else { return Ok(fallback) };
    let all = || clips.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < clips.len());
    match clips.iter().position(|clip| clip.name == wanted).or_else(by_number) {
        Some(index) if clips[index].content != Content::Empty => Ok(index),
        Some(_) => Err(Error::malformed(format!("the clip {} is empty; it has {}", quoted(wanted), all()))),
        None => {
            let near = nearest(wanted, clips.iter().map(|clip| clip.name.as_str()));
            let hint = near.map_or(String::new(), |name| format!(" (did you mean {}?)", quoted(name)));
            Err(Error::malformed(format!("it has no clip {}{hint}; it has {}", quoted(wanted), all())))
        }
    }
}
