//! The examples that end each `--help`.

use clap::Command;

/// Each is shown by the command that it uses.
const EXAMPLES: &str = r#"
player --motion dance.json --audio song.mp3 --find-beats --loop
player --motion dance.json --audio song.wav --bpm 124 --beat-zero 0.35 --click
player --motion dance.json --audio song.flac --beat-map song.mid --loop --lead 30
player --motion dance.json --loop --map "7000 /hand hand_ik.L/location to=0..1"
player --motion dance.json --audio song.wav --character me.vrm --vmc 39539
player demo
player demo --export myshow
player show myshow/show.toml
player show myshow/show.toml --go --control 9000 --oscquery 9001
player check myshow/show.toml --device jack:output
player rehearse myshow/show.toml --output stream.txt
player devices
player monitor
player monitor --listen 0.0.0.0:9640 --seconds 10
player inspect dance.json
player sample dance.json --pip 64 --channel 7
player catalogue
player profile Basic.basic_human --output human.json
player channels dance.json
player import dance.bvh --output dance.capture.json
player import moves.glb --clip Charleston --output charleston.capture.json
player retarget salsa.bvh --character me.vrm --output salsa.capture.json
player retarget dance.json --character hero.fbx --in-place --output hero_dance.json
player compile dance.capture.json dance.json --source-bpm 120 --source-beat-zero 0.4
player compile dance.capture.json verse.json --source-beat-map take.mid --beats 32 --name verse
player beats song.mp3 --list song.beats --picture song.png
player beats song.mid
player beats song.txt --output song.beats.json
player loop dance.json groove.json --beats 8
player export dance.json --bpm 124 --character me.vrm --output dance.glb
player export myshow/show.toml --song 2 --rig dancer --fps 60 --output encore.vrma
player recording dance.json dance.recording.json
player package create verse.json --output steps --id steps --title "House steps" \
    --license CC0-1.0 --license-url https://example.org/terms --attribution "Our studio" \
    --source-url https://example.org/ --timing-kind music
player package inspect steps.zip --profile scene.profile.json
player package list --root motions
player package install steps.zip --root motions
player package export steps steps.zip
player sources
player blender extension
player blender export-profile --blend dancer.blend --model my_dancer --output dancer.profile.json
player blender capture-action --blend dancer.blend --profile dancer.profile.json --output dance.capture.json
player blender apply --blend dancer.blend --motion dance.json --pip 64 --save posed.blend
player blender bake --blend dancer.blend --motion dance.json --target-beat-map song.mid --save baked.blend
player blender record --seconds 30 --save take.blend
player blender import-source dance.fbx --save dance.blend
player blender catalogue --output-dir profiles
player blender preflight --blend dancer.blend
player blender retarget --source dance.bvh --save dance.blend
player blender pose --character hero.glb --prop rifle.glb --registry poses.json --name aim
player blender audit --blend dance.blend --stage spline
player blender preview --motion dance.json --audio song.wav --bpm 124 --beats 0,4 --output-dir preview
"#;

pub(crate) fn add_to(command: Command) -> Command {
    add_below(command, "player")
}

fn add_below(mut command: Command, path: &str) -> Command {
    let names: Vec<_> = command.get_subcommands().map(|it| it.get_name().to_owned()).collect();
    for name in &names {
        command = command.mut_subcommand(name, |inner| add_below(inner, &format!("{path} {name}")));
    }
    let is_own = |example: &String| {
        let rest = format!("{example} ").strip_prefix(&format!("{path} ")).map(str::to_owned);
        rest.is_some_and(|rest| !names.iter().any(|name| rest.split(' ').next() == Some(name)))
    };
    let own: Vec<_> =
        all().filter(is_own).map(|example| format!("\n  {}", example.replace('\n', "\n  "))).collect();
    if own.is_empty() {
        return command;
    }
    let remarks = command.get_after_help().map(|text| format!("{text}\n\n")).unwrap_or_default();
    command.after_help(format!("{remarks}Examples:{}", own.concat()))
}

fn all() -> impl Iterator<Item = String> {
    EXAMPLES.trim_end().split("\nplayer ").skip(1).map(|rest| format!("player {rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_example_is_a_valid_command_line() {
        for example in all() {
            let parsed =
                Cli::described().try_get_matches_from(shlex::split(&example.replace("\\\n", "")).unwrap());
            assert!(parsed.is_ok(), "{example}: {}", parsed.unwrap_err());
        }
    }

    #[test]
    fn every_command_has_an_example() {
        fn check(command: &Command) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(command.has_subcommands() || help.contains("Examples:"), "{}", command.get_name());
            command.get_subcommands().filter(|inner| !inner.is_hide_set()).for_each(check);
        }
        check(&Cli::described());
    }
}
