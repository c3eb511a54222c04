"""`player package` beside `dancerudiments-motion-pack`, and on ZIPs that it must not install."""

import gzip
import hashlib
import json
import os
import shutil
import stat
import zipfile

import dancerudiments_authoring as reference
import pytest
from authoring.tools import ABOUT, CAPTURE, STEADY, VALID, contents, player, read, theirs
from support import documents
from support.binary import refusal, run

MOTIONS = VALID / "plain.motion.json", VALID / "pickup.motion.json"
CLIP = "clips/plain.json.gz"


def ours(*arguments, **options):
    return player("package", *arguments, **options)


def pack(*arguments, **options):
    return theirs("motion-pack", *arguments, **options)


@pytest.mark.parametrize(("maker", "taker"), [(ours, pack), (pack, ours)])
def test_each_side_installs_what_the_other_makes(maker, taker, tmp_path):
    made = maker("create", "--output", "made", *ABOUT, "--version", "2.1.0-rc.1", *MOTIONS, cwd=tmp_path)
    (tmp_path / "made/README.md").write_text("Read me.")
    assert taker("inspect", "made", cwd=tmp_path) == made
    assert maker("export", "made", "made.zip", cwd=tmp_path) == {"archive": "made.zip"}
    digest = hashlib.sha256((tmp_path / "made.zip").read_bytes()).hexdigest()
    installed = tmp_path / "root/steps/2.1.0-rc.1"
    printed = taker("install", "made.zip", "--root", "root", "--sha256", digest, cwd=tmp_path)
    assert printed == {"installed": str(installed)}
    assert contents(installed).items() <= contents(tmp_path / "made").items()
    assert len(contents(installed)) == 5
    assert ours("list", "--root", "root", cwd=tmp_path) == pack("list", "--root", "root", cwd=tmp_path) != []
    assert reference.MotionPackage(installed).load("pickup") is not None
    assert json.loads(gzip.decompress((installed / CLIP).read_bytes())) == read(MOTIONS[0])["recording"]


def test_a_compile_to_a_zip_installs_in_the_reference(tmp_path):
    run("compile", CAPTURE, tmp_path / "dance.zip", *STEADY, "--name", "dance")
    pack("install", tmp_path / "dance.zip", "--root", tmp_path / "root")
    assert [clip["id"] for clip in pack("inspect", tmp_path / "root/dance/1.0.0")["clips"]] == ["dance"]


def test_an_export_is_the_same_every_time(tmp_path):
    copy = shutil.copytree(VALID / "package", tmp_path / "copy")
    os.utime(copy / CLIP, (1e9, 1e9))
    (copy / CLIP).chmod(0o600)
    (copy / "notes.txt").write_text("not a part of it")
    ours("export", copy, tmp_path / "a.zip")
    ours("export", VALID / "package.zip", tmp_path / "b.zip")
    assert (tmp_path / "a.zip").read_bytes() == (tmp_path / "b.zip").read_bytes()


def test_listing_reads_only_manifests_and_loading_checks_every_byte(tmp_path):
    folder = shutil.copytree(VALID / "package", tmp_path / "all_kinds/1.0.0")
    (folder / CLIP).write_bytes((folder / CLIP).read_bytes()[:-1] + b"!")
    assert [entry["clip_count"] for entry in ours("list", "--root", tmp_path)] == [2]
    assert ours("list", "--root", tmp_path / "nothing") == []
    assert f"{CLIP}: has been changed" in refusal("--motion", folder, "--clip", "plain")
    assert f"{CLIP}: has been changed" in refusal("package", "export", folder, tmp_path / "a.zip")


def test_create_refuses_two_rigs_or_two_of_a_name_and_leaves_nothing(tmp_path):
    other = documents.save(tmp_path / "other.json", documents.ramp(4))
    create = "package", "create", "--output", tmp_path / "made", *ABOUT, MOTIONS[0]
    assert "other.json: its profile is not that of the first" in refusal(*create, other)
    assert "another motion is called plain" in refusal(*create, MOTIONS[0])
    assert "semantic version" in refusal(*create, "--version", "1.0")
    assert list(tmp_path.iterdir()) == [other]


def test_a_package_is_checked_against_a_scene_s_profile(tmp_path):
    def scene(change):
        profile = read(VALID / "all_kinds.profile.json")
        change(profile)
        path = documents.save(tmp_path / "scene.json", profile)
        return run("package", "inspect", VALID / "package.zip", "--profile", path, status=None)

    assert "has the profile of" in scene(lambda it: None).stderr
    other_build = scene(lambda it: it["source"].update(blender_version="9.9"))
    assert (other_build.returncode, "the channels and bones agree" in other_build.stderr) == (0, True)
    narrower = scene(lambda it: it["channels"][1].update(maximum=5.0))
    assert (narrower.returncode, narrower.stdout) == (2, "")
    assert "channel 2 (root location) has another range" in narrower.stderr
    assert "is missing" in scene(lambda it: it["channels"].pop()).stderr


def zip_of(path, changes=(), extras=(), prefix=""):
    files = contents(VALID / "package") | dict(changes)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in [*extras, *((prefix + name, data) for name, data in files.items() if data)]:
            archive.writestr(name, data)
    return path


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.create_system, entry.external_attr = 3, (stat.S_IFLNK | 0o777) << 16
    return entry, "../outside"


def declaring(data=None, **fields):
    """Changes to the first clip, with a manifest that vouches for them."""
    manifest = read(VALID / "package/manifest.json")
    if data:
        fields |= {"byte_length": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    manifest["clips"][0] |= fields
    return {"manifest.json": json.dumps(manifest)} | ({CLIP: data} if data else {})


BAD_ZIPS = {
    "traversal": ({"extras": [("../outside", "x")]}, "not a plain path"),
    "absolute": ({"extras": [("/outside", "x")]}, "not a plain path"),
    "backslashes": ({"extras": [("..\\outside", "x")]}, "not a plain path"),
    "all above": ({"prefix": "../"}, "not a plain path"),
    "declared traversal": ({"changes": declaring(path="../outside")}, "not a plain path"),
    "linked notice": ({"extras": [link("README.md")]}, "is a link"),
    "linked clip": ({"changes": {CLIP: None}, "extras": [link(CLIP)]}, "is a link"),
    "linked folder": ({"extras": [link("clips/")]}, "is a link"),
    "undeclared": ({"extras": [("run.sh", "x")]}, "does not declare"),
    "twice": ({"extras": [(CLIP, "x")]}, "same name"),
    "case": ({"changes": declaring(path="clips/PICKUP.json.gz")}, "is taken"),
    "oversized clip": ({"changes": {CLIP: bytes(1 << 20)}}, "may have 28242"),
    "oversized notice": ({"extras": [("README.md", bytes(9 << 20))]}, "may have 8388608"),
    "oversized within": ({"changes": declaring(gzip.compress(bytes(1 << 24)))}, "bytes that are declared"),
    "past the limit": ({"changes": declaring(byte_length=1 << 30)}, "is outside"),
    "missing": ({"changes": {CLIP: None}}, "is missing"),
    "misdescribed": ({"changes": declaring(start_pip=1)}, "but the manifest has"),
}


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("fault", BAD_ZIPS)
def test_a_bad_zip_installs_nothing(fault, tmp_path):
    options, cause = BAD_ZIPS[fault]
    archive = zip_of(tmp_path / "bad.zip", **options)
    assert cause in refusal("package", "install", archive, "--root", tmp_path / "deep/root")
    assert list(contents(tmp_path)) == ["bad.zip"]
    assert list(tmp_path.glob("deep/root/*")) == []


def test_an_entry_that_lies_about_its_size_installs_nothing(tmp_path):
    archive = zip_of(tmp_path / "bad.zip", extras=[("README.md", bytes(0x123456))])
    archive.write_bytes(archive.read_bytes().replace(b"\x56\x34\x12\0", b"\x10\0\0\0"))
    assert "README.md" in refusal("package", "install", archive, "--root", tmp_path / "root")
    assert list(contents(tmp_path)) == ["bad.zip"]


def test_a_zip_from_a_file_manager_installs_once_and_only_with_its_own_hash(tmp_path):
    archive = zip_of(
        tmp_path / "a.zip", extras=[("My steps/", ""), ("My steps/clips/", "")], prefix="My steps/"
    )
    install = "package", "install", archive, "--root", tmp_path / "root"
    assert "not the one given" in refusal(*install, "--sha256", "0" * 64)
    run(*install)
    assert "never replaced" in refusal(*install)
    assert contents(tmp_path / "root/all_kinds/1.0.0") == contents(VALID / "package")
