//! The files that a fuzzed show may name, and a small show that plays them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{env, fs, process};

use player_authoring::character::Character;
use player_documents::json::{Table, Value};
use player_engine::VirtualPlayer;
use player_motion::{Clock, Recording};
use player_profiles::Name;
use player_show::{DEFAULT_FORMAT, Programme, SongLoader};
use player_skeleton::Take;

/// It has something for every control to act on.
pub(crate) const SHOW: &str = include_str!("stage.toml");

/// `show_seeds.py` has these names too.
pub(crate) static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = env::temp_dir().join(format!("player-fuzz-{}", process::id()));
    let (name, rows) =
        (Name::new("level").expect("a name"), (0..16).map(|pip| f64::from(pip) / 16.0).collect());
    let (clock, nothing) = (Clock::exact(120.0, "fuzz"), || Value::object([]));
    let level =
        Recording::new(name.clone(), vec![name], clock, nothing(), Table::new(1, rows)).expect("a recording");
    let skeleton = Character::mannequin().skeleton;
    let take = Take { poses: vec![skeleton.rest_pose(); 16], times: Vec::new(), skeleton };
    let body = take.to_motion(&level, nothing()).expect("a motion");
    let files = [
        ("level.json", level.to_json().to_canonical()),
        ("body.json", body.to_json().to_canonical()),
        ("beats.txt", "0.0\t1\n0.5\t2\n1.0\t3\n1.4\t1\n".into()),
        ("song.wav", silent_wav(4800)),
    ];
    fs::create_dir_all(&folder).expect("a scratch folder");
    files.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).expect("a scratch file"));
    folder
});

/// 16 bits, mono, at 48 kHz.
fn silent_wav(frames: u32) -> Vec<u8> {
    let [whole, data] = [36 + 2 * frames, 2 * frames].map(u32::to_le_bytes);
    let layout = [16, 0x1_0001, 48_000, 96_000, 0x10_0002].map(u32::to_le_bytes);
    [b"RIFF", &whole[..], b"WAVEfmt ", layout.as_flattened(), b"data", &data, &vec![0; 2 * frames as usize]]
        .concat()
}

pub(crate) fn write(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.join(name);
    fs::write(&path, bytes).expect("a scratch file");
    path
}

/// [`SHOW`] with every song loaded, so that a player of it is quick to make.
pub(crate) struct LoadedShow(Programme);

impl LoadedShow {
    pub(crate) fn new(follow: Option<&str>) -> Self {
        let (mut plan, mut findings) =
            player_show::read(Path::new(&write("stage.toml", SHOW.as_bytes()))).expect("a show");
        plan.follow(follow.map(|it| it.parse().expect("a source")), &mut findings);
        findings.verdict().expect("a sound show");
        let (programme, _) =
            SongLoader::new(plan).start(|| DEFAULT_FORMAT, &mut |_, _| {}).expect("it loads");
        let songs =
            Vec::from_iter((0..programme.entries.len()).map(|it| (programme.load)(it).expect("it loads")));
        Self(Programme { load: Arc::new(move |number| Ok(songs[number].clone())), ..programme })
    }

    pub(crate) fn player(&self, is_standby: bool) -> VirtualPlayer {
        let Programme { identity, entries, rigs, destinations, first, sync, load, .. } = &self.0;
        let programme = Programme {
            identity: identity.clone(),
            entries: entries.clone(),
            rigs: rigs.clone(),
            destinations: destinations.clone(),
            first: first.clone(),
            sync: sync.clone(),
            load: Arc::clone(load),
            ..self.0
        };
        started(programme, is_standby)
    }
}

/// Nothing plays until the card's timestamps have agreed for 40 ms.
pub(crate) fn started(programme: Programme, is_standby: bool) -> VirtualPlayer {
    let mut player = VirtualPlayer::new(programme, is_standby.into(), is_standby);
    play(&mut player, 10);
    player
}

/// Panics at a sample that is no number.
pub(crate) fn play(player: &mut VirtualPlayer, blocks: usize) {
    for _ in 0..blocks {
        assert!(player.step(|_| {}).iter().all(|sample| sample.is_finite()), "a sample is no number");
    }
}

/// Works out all that a page would show, and panics at a pose that is no number.
pub(crate) fn look(player: &mut VirtualPlayer) {
    let (state, events, frames) = player.look();
    assert!(state.is_none_or(|it| !it.headline().is_empty() && it.status.seconds.0.is_finite()));
    assert!(events.iter().all(|event| !event.to_string().is_empty()));
    assert!(frames.iter().flat_map(|it| &it.poses).flatten().all(|it| it.is_finite()), "a pose is no number");
}
