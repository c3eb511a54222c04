//! Finds BeatNet's weights, and reads them from the Python wheel that its makers publish. Nothing in it is run.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use etcetera::BaseStrategy;
use player_documents::{Error, Fingerprint, Result, file};
use zip::ZipArchive;

use super::beatnet::{BeatNetNetwork, TENSOR_SIZES};

const GET_IT: &str = "`pip download --no-deps BeatNet==1.1.3` gets the wheel";
/// Each of the three files of weights has 1.6 MB.
const MOST_BYTES: u64 = 4 << 20;

/// BeatNet's three networks.
pub struct BeatModel {
    pub(super) path: PathBuf,
    pub(super) fingerprint: Fingerprint,
    pub(super) networks: Vec<BeatNetNetwork>,
}

impl BeatModel {
    /// Where the user has said that it is, by a flag or by `PLAYER_BEAT_MODEL`. It may be `none`.
    pub fn named(flag: Option<&Path>) -> Option<PathBuf> {
        flag.map(Path::to_owned)
            .or(env::var_os("PLAYER_BEAT_MODEL").filter(|it| !it.is_empty()).map(PathBuf::from))
    }

    /// The wheel that is beside the program, or else in the user's data folder.
    pub fn installed() -> Option<PathBuf> {
        let beside = env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
        let data =
            etcetera::base_strategy::choose_native_strategy().ok().map(|it| it.data_dir().join("player"));
        beside.iter().chain(&data).find_map(|folder| wheel_in(folder))
    }

    /// `path` is the wheel or its folder.
    pub fn open(path: &Path) -> Result<Self> {
        let missing = || Error::malformed(format!("this folder has no BeatNet wheel; {GET_IT}"));
        let path = if path.is_dir() { wheel_in(path).ok_or_else(missing)? } else { path.to_owned() };
        let bytes = file::read(&path)?;
        let network = |number| tensors(&bytes, number).map(|tensors| BeatNetNetwork::new(&tensors));
        let networks = (1..=3).map(network).collect::<Option<_>>();
        let damaged = || Error::malformed(format!("this is not BeatNet's wheel, or it is damaged; {GET_IT}"));
        Ok(Self { networks: networks.ok_or_else(damaged)?, fingerprint: Fingerprint::of_bytes(&bytes), path })
    }
}

fn wheel_in(folder: &Path) -> Option<PathBuf> {
    let is_wheel = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        name.starts_with("beatnet-") && name.ends_with(".whl")
    };
    fs::read_dir(folder).ok()?.flatten().filter(is_wheel).map(|entry| entry.path()).max()
}

/// PyTorch saves a network as a ZIP too, with a file of little-endian floats for each tensor.
fn tensors(wheel: &[u8], number: u8) -> Option<Vec<Vec<f32>>> {
    let saved = unzipped(wheel, &format!("BeatNet/models/model_{number}_weights.pt"))?;
    let tensor = |(index, &size): (usize, &usize)| {
        let bytes = unzipped(&saved, &format!("archive/data/{index}"))?;
        let values = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes));
        (values.len() == size && values.iter().all(|value| value.is_finite())).then_some(values)
    };
    TENSOR_SIZES.iter().enumerate().map(tensor).collect()
}

fn unzipped(zip: &[u8], name: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    ZipArchive::new(Cursor::new(zip))
        .ok()?
        .by_name(name)
        .ok()?
        .take(MOST_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(bytes)
}
