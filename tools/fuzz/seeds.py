"""Small sound inputs of every kind, for libFuzzer to start from."""

import gzip
import hashlib
import io
import json
import runpy
import struct
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from types import SimpleNamespace

from pythonosc.osc_message_builder import build_msg

from .paths import DOCUMENTS, ROOT

# The tests' own writers of takes and characters, which have no type annotations.
take_files = SimpleNamespace(**runpy.run_path(str(ROOT / "tests/support/take_files.py")))


def documents() -> Iterator[bytes]:
    for path in [*DOCUMENTS.glob("*.json"), DOCUMENTS / "package/manifest.json"]:
        document = json.loads(path.read_bytes())
        holder = document.get("recording", document)
        for key in holder.keys() & {"samples", "frames", "frame_times_seconds"}:
            del holder[key][3:]
        yield json.dumps(document, separators=(",", ":")).encode()
    yield (DOCUMENTS / "drifting.beats.json").read_text().encode("utf-16")
    sway = {"name": "sway", "period_pips": 2, "samples": [[0, 0.5, 1], [0, 0, 0]], "provenance": {"bpm": 90}}
    pack = {"format": "dancerudiments.compiled-pack", "schema_version": 1, "pips_per_beat": 64}
    yield json.dumps(pack | {"patterns": [sway, sway | {"name": "nod"}]}).encode()


def packages() -> Iterator[bytes]:
    manifest = json.loads((DOCUMENTS / "package/manifest.json").read_bytes())
    clip = manifest["clips"][0]
    recording = json.loads(gzip.decompress((DOCUMENTS / "package" / clip["path"]).read_bytes()))
    text = json.dumps(recording | {"samples": recording["samples"][:1]}).encode()
    packed = gzip.compress(text, mtime=0)
    sizes = {"sample_count": 1, "byte_length": len(packed), "decoded_byte_length": len(text)}
    manifest["clips"] = [clip | sizes | {"sha256": hashlib.sha256(packed).hexdigest()}]
    for prefix, method in [("", zipfile.ZIP_STORED), ("steps/", zipfile.ZIP_DEFLATED)]:
        whole = io.BytesIO()
        with zipfile.ZipFile(whole, "w", method) as archive:
            archive.writestr(f"{prefix}manifest.json", json.dumps(manifest))
            archive.writestr(f"{prefix}profile.json", (DOCUMENTS / "package/profile.json").read_bytes())
            archive.writestr(f"{prefix}{clip['path']}", packed)
            archive.writestr(f"{prefix}README.md", "Steps")
        yield whole.getvalue()


def tempo_files() -> Iterator[bytes]:
    beats = [(index / 2 + 0.25, (index + 3) % 4 + 1) for index in range(9)]
    for title, row in [
        ("", "{0}\n"),
        ("", "{0}\t{1}\n"),
        ("", "{0}\t{0}\t1.{1}\r\n"),
        ("\ufeffMy song, 120 BPM\nsep=;\nbeat;time (s);bpm\n", '{1};"0:0{0}";120,0\n'),
        ("# tapped\nms,label\n", "{0}e3,downbeat {1} # here\n"),
    ]:
        yield (title + "".join(row.format(*beat) for beat in beats)).encode()
    times = [time for time, _ in beats]
    frames = [{"frame": int(time * 48_000), "beat": index} for index, time in enumerate(times)]
    timeline = {"schema": "stemlab.beat-timeline.v1", "source_audio": {"sample_rate": 48_000}}
    for document in (times, {"beats": times, "downbeats": times[1::4]}):
        yield json.dumps(document).encode()
    yield json.dumps(timeline | {"origin_beat": 1, "beats": frames}).encode()
    yield (DOCUMENTS / "rational.beats.json").read_bytes()
    track = bytes.fromhex("00ff580401021808 00ff510307a120 60ff580404021808 00903c40 60ff5103061a80 00ff2f00")
    midi = b"MThd" + struct.pack(">IHHH", 6, 1, 1, 96) + b"MTrk" + struct.pack(">I", len(track)) + track
    yield midi
    yield b"RIFF" + struct.pack("<I8sI", len(midi) + 12, b"RMIDdata", len(midi)) + midi
    yield from project_files()


def project_files() -> Iterator[bytes]:
    yield b"<REAPER_PROJECT\nTEMPO 90 3 4\nMARKER 1 2 A 0\n<TEMPOENVEX\nPT 0 90 0\nPT 4 120 1 262146\n>\n>\n"
    events = '<FloatEvent Time="0" Value="90"/><FloatEvent Time="4" Value="120"/>'
    tempo = f'<Manual Value="90"/><ArrangerAutomation><Events>{events}</Events></ArrangerAutomation>'
    track = f"<MasterTrack><DeviceChain><Mixer><Tempo>{tempo}</Tempo></Mixer></DeviceChain></MasterTrack>"
    yield f"<Ableton><LiveSet>{track}</LiveSet></Ableton>".encode()
    grid = '<TEMPO Inizio="0.2" Bpm="90" Metro="4/4" Battito="2"/><TEMPO Inizio="4.2" Bpm="120"/>'
    track = f'<TRACK Name="a" TotalTime="9">{grid}</TRACK>'
    yield f"<DJ_PLAYLISTS><COLLECTION>{track}</COLLECTION></DJ_PLAYLISTS>".encode()
    yield b"osu file format v14\n[TimingPoints]\n20,500,3\n900,-50,4\n2020,400,4\n[HitObjects]\n0,0,9000\n"
    yield b"#OFFSET:-0.1;#BPMS:0=90,4=120;#STOPS:2=0.5;#TIMESIGNATURES:0=3=4;#NOTEDATA:;#DELAYS:3=0.1;"
    data = [{"time": index / 2, "value": index % 3 + 1} for index in range(7)]
    yield json.dumps({"annotations": [{"namespace": "beat", "data": data}]}).encode()
    yield json.dumps({"beats": [{"start": it["time"]} for it in data], "sections": [{"start": 1}]}).encode()


def takes() -> Iterator[bytes]:
    turns, moves = "Zrotation Xrotation Yrotation", "Xposition Yposition Zposition"
    for channels, values in [(f"3 {turns}", "1 2 3"), (f"6 {moves} {turns}", "0 9 0 1 2 3")]:
        limbs = "".join(
            f"JOINT {name}\n{{\nOFFSET {offset}\nCHANNELS {channels}\nEnd Site\n{{\nOFFSET {offset}\n}}\n}}\n"
            for name, offset in [("Left", "9 -40 0"), ("Right", "-9 -40 0"), ("Spine", "0 50 0")]
        )
        rows = "".join(f"{frame} 90 0 0 {frame}.5 0 {values} {values} {values}\n" for frame in range(4))
        hips = f"ROOT Hips\n{{\nOFFSET 0 0 0\nCHANNELS 6 {moves} {turns}\n{limbs}}}\n"
        yield f"HIERARCHY\n{hips}MOTION\nFrames: 4\nFrame Time: 0.0333\n{rows}".encode()


def gltf_files() -> Iterator[bytes]:
    vrma = (
        take_files.Gltf().wave().humanoid("VRMC_vrm_animation", expressions={"preset": {"aa": {"node": 1}}})
    )
    curved = take_files.Gltf(unit=0.01).clip("a", [0, 1], {("Hips", "scale"): [(1, 2, 3)] * 6}, "CUBICSPLINE")
    for file in take_files.Gltf().wave().humanoid("VRMC_vrm"), take_files.vrm0().wave(), vrma, curved:
        yield from (file.glb(), file.text())


def vmd_files() -> Iterator[bytes]:
    names = "センター", "下半身", "左腕捩", "左足ＩＫ", "右つま先ＩＫ", "右ひざ"
    keys = [
        (name, frame, (1, frame, 0), take_files.turn("x", 9 * frame)) for name in names for frame in (0, 3)
    ]
    yield take_files.vmd(keys, [("あ", 2, 0.5)], [("左足ＩＫ", 1, 0)])
    yield take_files.vmd(keys[:1])


def characters() -> Iterator[bytes]:
    yield from gltf_files()
    yield take_files.fbx(take_files.png())


def songs() -> Iterator[bytes]:
    """MP4 alone, with and without leading silence: the rest of a song is symphonia's to read."""
    for before, after in [("", "-c:a aac"), ("-itsoffset 0.1", "-c:a aac"), ("", "-c:a alac")]:
        with tempfile.TemporaryDirectory() as folder:
            command = f"ffmpeg -v error {before} -f lavfi -i anullsrc=r=8000:cl=mono:d=0.2 {after} a.m4a"
            subprocess.run(command.split(), cwd=folder, check=True)
            yield Path(folder, "a.m4a").read_bytes()


def datagrams() -> Iterator[bytes]:
    for address, values in {
        "/player/go": [],
        "/player/panic": [True],
        "/player/seek/beat": [4],
        "/player/song": ["Opener"],
        "/player/loop": [0.0, 8],
        "/rig/main/launch": ["wave"],
        "/rig/main/hold": ["bow"],
        "/output/projector/lead": [30.0],
        "/rig/main/pose": ["0" * 64, 1, 2, 3, 2, 1, 0.5, 0.5],
        "/rig/main/profile": ["0" * 64, 0, 1, b"abc"],
        "/player/status": [1, "playing", "Opener", 64, 120.0, 0.5],
    }.items():
        message = build_msg(address, values).dgram  # type: ignore[arg-type]
        yield message
        yield b"#bundle\0" + struct.pack(">QI", 1, len(message)) + message


GUIDED: dict[str, Callable[[], Iterator[bytes]]] = {
    "document": documents,
    "package": packages,
    "tempo": tempo_files,
    "bvh": takes,
    "gltf": gltf_files,
    "vmd": vmd_files,
    "character": characters,
    "edit-list": songs,
    "song": songs,
    "control": datagrams,
}
