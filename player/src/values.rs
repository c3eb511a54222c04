//! Parsers of the values of flags.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use player_documents::json::Choice;
pub(crate) use player_motion::typed::*;

/// One of the words that documents use, which `--help` then lists.
pub(crate) fn choice<T: Choice + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::WORDS.iter().map(|(_, word)| word))
        .try_map(|word| T::from_json(word.to_lowercase().into()))
}

/// Any path, where a folder that has a `show.toml` stands for that file.
pub(crate) fn show_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new()
        .map(|path| Some(path.join(player_show::SHOW_FILE)).filter(|it| it.is_file()).unwrap_or(path))
}

/// A tempo that can be listened for.
pub(crate) fn tempo_hint(text: &str) -> Result<f64, String> {
    in_range(exact(text)?.to_f64(), &player_beats::sound::HEARD_TEMPI)
}

/// A width and a depth, as in `4x3`.
pub(crate) fn stage(text: &str) -> Result<player_skeleton::Stage, String> {
    let (width, depth) =
        text.split_once(['x', 'X', '×']).ok_or("write its width and depth in metres, as 4x3")?;
    let metres = |text: &str| in_range(finite(text.trim())?, &player_show::STAGE_SIZES);
    Ok(player_skeleton::Stage { width: metres(width)?, depth: metres(depth)? })
}
