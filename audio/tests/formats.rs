//! Files from a real encoder (ffmpeg), whole and damaged.

use std::path::PathBuf;
use std::process::Command;

use player_audio::{DecodeError, Notice, decode};
use player_transport::{SampleRate, Sound};
use tempfile::TempDir;

/// Six seconds of quiet noise, with a pulse at exactly 1 s.
const SOURCE: &str = "0.02*(random(0)-0.5)+0.7*exp(-pow((t-1)*4000,2))";

struct Song {
    path: PathBuf,
    _folder: TempDir,
}

impl Song {
    /// `recipe` is ffmpeg's output options, and then the file's name.
    fn new(rate: u32, recipe: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let source = format!("aevalsrc='{SOURCE}':s={rate}:d=6");
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg
            .args(["-v", "error", "-f", "lavfi", "-i", &source])
            .args(recipe.split(' '))
            .current_dir(&folder);
        assert!(ffmpeg.status().expect("these tests need ffmpeg").success(), "{recipe}");
        Self { path: folder.path().join(recipe.rsplit(' ').next().unwrap()), _folder: folder }
    }

    fn edit(self, change: impl FnOnce(&mut Vec<u8>)) -> Self {
        let mut bytes = std::fs::read(&self.path).unwrap();
        change(&mut bytes);
        std::fs::write(&self.path, bytes).unwrap();
        self
    }

    fn load(&self, channels: usize) -> Result<(Sound, Vec<Notice>), DecodeError> {
        decode(&self.path, SampleRate(48_000), channels)
    }
}

/// How many frames late the pulse is, and how many too long the song.
fn errors(sound: &Sound) -> (i64, i64) {
    let samples = sound.read_all().unwrap();
    let loudest = samples.iter().step_by(sound.channels).zip(0..).max_by(|a, b| a.0.total_cmp(b.0));
    (loudest.unwrap().1 - 48_000, sound.length.0 - 6 * 48_000)
}

fn by_ffmpeg(path: &std::path::Path) -> Vec<f32> {
    let decoded =
        Command::new("ffmpeg").args(["-v", "error", "-i"]).arg(path).args(["-f", "f32le", "-"]).output();
    decoded.unwrap().stdout.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

fn find(bytes: &[u8], wanted: &[u8]) -> usize {
    bytes.windows(wanted.len()).rposition(|window| window == wanted).unwrap()
}

#[test]
fn time_zero_is_the_same_instant_in_every_format() {
    let recipes = [
        (44_100, "a.wav"),
        (96_000, "-ac 2 -c:a pcm_s24le a.wav"),
        (8_000, "-c:a pcm_u8 a.wav"),
        (48_000, "-c:a pcm_f32le -write_bext 1 A.WAV"),
        (44_100, "-seekable 0 piped.wav"),
        (44_100, "-c:a pcm_s24be a.aiff"),
        (192_000, "-ac 2 a.flac"),
        (44_100, "-ac 2 -b:a 192k a.mp3"),
        (22_050, "-q:a 2 a.mp3"),
        (44_100, "-ac 2 -f mp3 misnamed.wav"),
        (44_100, "-ac 2 a.m4a"),
        (48_000, "-movflags +faststart a.m4a"),
        (44_100, "-ac 2 -c:a alac a.m4a"),
        (96_000, "-c:a alac a.m4a"),
        (44_100, "-ac 2 a.ogg"),
        (48_000, "a.ogg"),
        (48_000, "-ac 2 a.opus"),
        (48_000, "a.webm"),
        (44_100, "-c:a flac a.mka"),
        (96_000, "-rf64 always a.wav"),
        (44_100, "a.w64"),
        (44_100, "-c:a alac a.caf"),
        (44_100, "-ac 2 a.caf"),
        (44_100, "a.wv"),
        (44_100, "-c:a pcm_s16le a.avi"),
    ];
    for (rate, recipe) in recipes {
        let (sound, notices) =
            Song::new(rate, recipe).load(2).unwrap_or_else(|error| panic!("{recipe}: {error}"));
        let (late, too_long) = errors(&sound);
        assert!(
            late.abs() <= 2 && too_long.abs() <= 48 && notices.is_empty(),
            "{recipe}: {late} {too_long} {notices:?}"
        );
    }
}

#[test]
fn the_sound_of_a_video_starts_with_its_picture() {
    for (codec, name) in [
        ("aac", "a.mp4"),
        ("pcm_s16le", "a.mov"),
        ("libvorbis", "a.mkv"),
        ("ac3", "a.mp4"),
        ("wavpack", "a.mkv"),
    ] {
        let recipe = format!(
            "-f lavfi -i color=s=16x16:d=7:r=5 -c:v mpeg4 -af asetpts=PTS+0.5/TB -c:a {codec} {name}"
        );
        let (late, _) =
            errors(&Song::new(48_000, &recipe).load(2).unwrap_or_else(|it| panic!("{recipe}: {it}")).0);
        assert!((late - 24_000).abs() <= 48, "{recipe}: {late}");
    }
}

#[test]
fn files_with_loose_headers_tags_or_a_second_part_play_as_long_as_ffmpeg_plays_them_and_in_time_with_it() {
    let cases = Vec::from_iter(std::fs::read_dir("tests/cases").unwrap().map(|it| it.unwrap().path()));
    assert_eq!(cases.len(), 18);
    for path in cases {
        let (sound, notices) =
            decode(&path, SampleRate(48_000), 64).unwrap_or_else(|it| panic!("{path:?}: {it}"));
        let (ours, theirs) = (sound.read_all().unwrap(), by_ffmpeg(&path));
        assert!(
            ours.len() == theirs.len() && !notices.iter().any(Notice::is_cut_short),
            "{path:?}: {}",
            ours.len()
        );
        assert!(ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() < 1e-3), "{path:?}");
    }
}

#[test]
fn each_of_64_channels_keeps_its_place() {
    let recipe = format!("-f lavfi -i aevalsrc={}'{SOURCE}':s=48000:d=1.1 -map 1 a.wav", "0|".repeat(63));
    let sound = Song::new(48_000, &recipe).load(64).unwrap().0;
    let at_pulse = &sound.read_all().unwrap()[48_000 * 64..][..64];
    assert!(at_pulse[63] > 0.6 && at_pulse[..63] == [0.0; 63]);
}

#[test]
fn what_only_ffmpeg_reads_is_refused_too_if_it_is_damaged_or_cut() {
    for recipe in ["a.opus", "a.webm", "-c:a flac a.mka", "a.wv", "-ac 6 -movflags +faststart a.m4a"] {
        let spoil = |bytes: &mut Vec<u8>| bytes.split_at_mut(20_000).1[..2000].fill(0xFF);
        let cut = |bytes: &mut Vec<u8>| bytes.truncate(bytes.len() / 2);
        for song in [Song::new(48_000, recipe).edit(spoil), Song::new(48_000, recipe).edit(cut)] {
            let loaded = song.load(2);
            assert!(matches!(loaded, Err(DecodeError::Damaged { .. })), "{recipe}: {loaded:?}");
        }
    }
}

#[test]
fn surround_keeps_its_channels_or_is_mixed_down_with_a_notice() {
    for name in ["a.wav", "a.flac", "a.ogg", "-c:a alac a.m4a"] {
        let song = Song::new(48_000, &format!("-af pan=5.1|c0=c0|c5=0.5*c0 {name}"));
        let (surround, notices) = song.load(8).unwrap();
        let samples = surround.read_all().unwrap();
        let at_pulse = samples[48_000 * 6..][..6].iter().map(|sample| (sample / 0.35).round());
        assert_eq!(
            (at_pulse.collect::<Vec<_>>(), notices),
            (vec![2.0, 0.0, 0.0, 0.0, 0.0, 1.0], vec![]),
            "{name}"
        );
        let (stereo, notices) = song.load(2).unwrap();
        assert_eq!((stereo.channels, notices), (2, vec![Notice::MixedDown { from: 6, to: 2 }]));
    }
}

#[test]
fn apples_gapless_tag_is_applied_where_there_is_no_edit_list() {
    // ffmpeg cannot write the tag, so it replaces a comment of the same size.
    let value = " 00000000 00000400 00000000 0000000000046500";
    let boxed = |kind: &str, parts: &[&[u8]]| {
        [&(parts.concat().len() as u32 + 8).to_be_bytes(), kind.as_bytes(), &parts.concat()].concat()
    };
    let mean = boxed("mean", &[&[0; 4], b"com.apple.iTunes"]);
    let data = boxed("data", &[&[0, 0, 0, 1, 0, 0, 0, 0], value.as_bytes()]);
    let tag = boxed("----", &[&mean, &boxed("name", &[&[0; 4], b"iTunSMPB"]), &data]);
    let song =
        Song::new(48_000, &format!("-use_editlist 0 -metadata comment={} a.m4a", "x".repeat(tag.len() - 24)));
    let song = song.edit(|bytes| {
        let start = find(bytes, b"\xA9cmt") - 4;
        bytes[start..][..tag.len()].copy_from_slice(&tag);
    });
    let (sound, notices) = song.load(2).unwrap();
    assert!(errors(&sound).0.abs() <= 1 && errors(&sound).1 == 0 && notices.is_empty());
}

#[test]
fn a_file_that_does_not_state_its_delay_plays_whole_with_a_notice() {
    let recipes = [
        ("-write_xing 0 a.mp3", "MP3"),
        ("-af volume=lt(t\\,2):eval=frame -q:a 0 -write_xing 0 a.mp3", "MP3"),
        ("-use_editlist 0 a.m4a", "AAC"),
        ("a.aac", "AAC"),
    ];
    for (recipe, kind) in recipes {
        let (sound, notices) = Song::new(48_000, recipe).load(2).unwrap();
        assert_eq!(notices, [Notice::UnknownDelay(kind.into())], "{recipe}");
        assert!((1000..3000).contains(&errors(&sound).1), "{recipe}");
    }
}

#[test]
fn tags_after_an_mp3_are_not_damage() {
    let mut random = fastrand::Rng::with_seed(1);
    for (recipe, tag) in
        [("a.mp3", &b"APETAGEX"[..]), ("a.mp3", b"junk"), ("-write_xing 0 a.mp3", b"APETAGEX")]
    {
        let picture = (0..200_000).map(|_| random.u8(..));
        let song = Song::new(48_000, recipe).edit(|bytes| bytes.extend(tag.iter().copied().chain(picture)));
        assert!((0..3000).contains(&errors(&song.load(2).unwrap().0).1), "{recipe}");
    }
}

fn assert_damaged_half_way(song: &Song, recipe: &str) {
    match song.load(2) {
        // An Ogg page holds a second.
        Err(DecodeError::Damaged { at: Some(at), .. }) => {
            assert!((1.8..3.2).contains(&at.0), "{recipe}: {at}")
        }
        other => panic!("{recipe}: {:?}", other.map(|(sound, _)| sound.length)),
    }
}

#[test]
fn damage_in_the_middle_is_reported_with_its_time() {
    for recipe in [
        "a.flac",
        "a.mp3",
        "-write_xing 0 a.mp3",
        "a.ogg",
        "a.m4a",
        "-c:a alac a.m4a",
        "-c:a pcm_f32le a.wav",
    ] {
        let overwrite = |bytes: &mut Vec<u8>| {
            let middle = bytes.len() / 2;
            bytes[middle..][..bytes_to_spoil(recipe)].fill(0xFF);
        };
        assert_damaged_half_way(&Song::new(44_100, recipe).edit(overwrite), recipe);
    }
}

/// ALAC has no checksum, so only damage that reaches a packet's header shows.
fn bytes_to_spoil(recipe: &str) -> usize {
    if recipe.contains("alac") { 20_000 } else { 2000 }
}

#[test]
fn a_file_cut_short_is_reported_with_the_time_at_which_it_ends() {
    let m4a = ["-movflags +faststart a.m4a", "-movflags +faststart -c:a alac a.m4a"];
    for recipe in
        ["a.wav", "a.aiff", "a.flac", "a.mp3", "a.ogg", "a.opus", "-rf64 always a.wav"].into_iter().chain(m4a)
    {
        assert_damaged_half_way(
            &Song::new(44_100, recipe).edit(|bytes| bytes.truncate(bytes.len() / 2)),
            recipe,
        );
    }
}

#[test]
fn what_cannot_be_decoded_is_refused_as_unsupported() {
    let cut_header = Song::new(48_000, "a.wav").edit(|bytes| bytes.truncate(20));
    let text = Song::new(48_000, "a.wav").edit(|bytes| *bytes = b"{\"not\": \"audio\"}".to_vec());
    let no_samples = Song::new(48_000, "-t 0 a.wav");
    for song in [cut_header, text, no_samples] {
        assert!(matches!(song.load(2), Err(DecodeError::Unsupported(_))), "{:?}", song.path);
    }
}

#[test]
fn a_spoiled_header_gives_finite_samples_or_an_error() {
    // Starting ffmpeg for each would take minutes, so most are tried in a process that has none.
    let has_ffmpeg = std::env::var_os("PLAYER_FFMPEG").is_none();
    if has_ffmpeg {
        let mut again = Command::new(std::env::current_exe().unwrap());
        assert!(
            again.arg("a_spoiled_header").env("PLAYER_FFMPEG", "/nonexistent").status().unwrap().success()
        );
    }
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["a.wav", "a.aiff", "a.flac", "a.mp3", "a.ogg", "-movflags +faststart a.m4a"] {
        let mut song = Song::new(8_000, &format!("-t 0.3 {name}"));
        let original = std::fs::read(&song.path).unwrap();
        for _ in 0..if has_ffmpeg { 15 } else { 300 } {
            song = song.edit(|bytes| {
                bytes.clone_from(&original);
                let reach = *random.choice(&[60, 700]).unwrap();
                bytes[random.usize(..reach)] = *random.choice(&[0, 1, 0x7F, 0xFF]).unwrap();
            });
            assert!(
                song.load(2).ok().is_none_or(|(sound, _)| sound
                    .read_all()
                    .unwrap()
                    .iter()
                    .all(|sample| sample.is_finite()))
            );
        }
    }
}

#[test]
fn a_hundred_seeks_in_a_variable_rate_mp3_land_on_the_samples_of_a_straight_decode() {
    use player_motion::{BeatMap, Seconds, TempoCurve};
    use player_transport::{BeatGrid, Command::*, Frame, HostTime, PlayState, PlayheadHandle};

    let mp3 = Song::new(48_000, "-af volume=1+20*lt(mod(t\\,2)\\,0.5):eval=frame -q:a 2 a.mp3");
    let straight = by_ffmpeg(&mp3.path);
    let (sound, map) = (mp3.load(1).unwrap().0, BeatMap::constant(&120.into(), &0.into(), "test").unwrap());
    let (mut playhead, mut handle, _reader) = PlayheadHandle::new(sound.rate, 1);
    let grid = BeatGrid::new(TempoCurve::new(&map, Seconds(0.0)).unwrap(), sound.rate);
    let song = std::sync::Arc::new(player_transport::Song::new("mp3", sound, grid));
    handle.send(Load { song: song.clone(), position: Frame(0), state: PlayState::Playing });
    let (mut random, mut block) = (fastrand::Rng::with_seed(1), [0.0; 4800]);
    for index in 0..110 {
        let (target, now) = (random.usize(..280_000), f64::from(index) / 10.0);
        handle.send(Seek(song.clone(), Frame(target as i64)));
        playhead.render(&mut block, HostTime(now), HostTime(now + 0.1));
        // The first blocks let the clock settle, and a seek's first 5 ms are a crossfade.
        let agrees = block
            .iter()
            .zip(&straight[target..])
            .skip(250)
            .all(|(ours, theirs)| (ours - theirs).abs() < 1e-4);
        assert!(index < 10 || agrees, "frame {target}");
    }
}
