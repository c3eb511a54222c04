"""The limits of packages, and files that unpack to more than they say."""

import gzip
import hashlib
import json
import shutil
import zipfile

import pytest
from limits.capped import MIB, refused, sparse
from support.documents import save
from support.paths import CONFORMANCE


@pytest.fixture
def package(folder):
    return shutil.copytree(CONFORMANCE / "valid/package", folder / "package")


def with_clips(package, count, **changes):
    manifest = json.loads((package / "manifest.json").read_bytes())
    clip = manifest["clips"][0] | {"metadata": {}} | changes
    manifest["clips"] = [clip | {"id": f"c{n}", "path": f"clips/c{n}.json.gz"} for n in range(count)]
    shutil.rmtree(package / "clips")
    (package / "clips").mkdir()
    save(package / "manifest.json", manifest)


def install(package):
    path = package.with_suffix(".zip")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in package.rglob("*"):
            archive.write(file, file.relative_to(package))
    root = package.with_name("root")
    message = refused("package", "install", path, "--root", root)
    assert list(root.glob("*")) == []
    return message


@pytest.mark.parametrize("name", ["manifest.json", "README.md"])
@pytest.mark.parametrize("size", [8 * MIB + 1, 300 * MIB])
def test_8_mib_of_text(package, name, size):
    sparse(package / name, size)
    assert str(8 * MIB) in install(package)
    assert str(8 * MIB) in refused("package", "export", package, package.with_name("out.zip"))


def test_10_000_clips(package):
    with_clips(package, 10_001)
    assert "10000" in refused("package", "inspect", package)


def test_8_gib_installed(package):
    with_clips(package, 129, byte_length=64 * MIB)
    assert "8 GiB" in install(package)


@pytest.mark.parametrize(
    ("declared", "words"), [(64 * MIB, "does not have the"), (64 * MIB + 1, str(64 * MIB))]
)
def test_a_clip_that_unzips_without_end(package, declared, words):
    packed = gzip.compress(bytes(300 * MIB), 1)
    stored = {"byte_length": len(packed), "sha256": hashlib.sha256(packed).hexdigest()}
    with_clips(package, 1, decoded_byte_length=declared, **stored)
    (package / "clips/c0.json.gz").write_bytes(packed)
    assert words in refused("--motion", package)
    assert words in install(package)


def test_a_compile_of_more_than_a_package_holds(folder):
    capture = CONFORMANCE / "valid/all_kinds.capture.json"
    clock = ["--source-bpm", 120, "--source-beat-zero", 0, "--motion-rate", "1/1000000000"]
    assert "a package of this rig holds" in refused("compile", capture, folder / "out", *clock)
    assert "not fit" in refused("compile", capture, folder / "out", *clock, "--samples", 2**63)
    assert list(folder.iterdir()) == []
