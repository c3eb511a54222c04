"""`catalogue`: the profile of every Rigify preset in this Blender, and an index of them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import progress
from ..formats.documents import Json, canonical
from ..formats.output import check_output, write_document
from ..formats.profile import RIGIFY_TYPES, Profile
from ..formats.skeleton import Bounds
from ..rig.discover import build_source, discover
from ..rig.presets import Preset, generate, presets
from ..scene.data_blocks import leave_edit_modes, new_data


def catalogue(*, output_dir: Path, overwrite: bool = False, note: Callable[[str], None] = print) -> Json:
    found = presets()
    for name in ("catalogue.json", *map(_file_name, found)):
        check_output(output_dir / name, overwrite)
    index: Json = {"format": "dancerudiments.rigify-catalogue", "schema_version": 1, "source": build_source()}
    documents = {}
    leave_edit_modes()
    for number, preset in enumerate(found, 1):
        note(f"Generating {preset.model} ({number} of {len(found)})")
        progress.report(f"Generating {preset.model}", (number - 1) / len(found))
        with new_data(keep=False):
            profile = discover(generate(preset, "sample"), preset.model, preset.kind, Bounds())
        profile.source["scene_unit_scale_length"] = 1.0  # A preset is the same in any scene.
        documents[_file_name(preset)] = profile.document()
        index.setdefault(f"{preset.kind}s", []).append(_entry(preset, profile))
    for name, document in {**documents, "catalogue.json": index}.items():
        write_document(output_dir / name, [canonical(document)])
    return {
        "path": str(output_dir),
        "metarigs": len(index["metarigs"]),
        "components": len(index["components"]),
    }


def _file_name(preset: Preset) -> str:
    return preset.type_uri.removeprefix(RIGIFY_TYPES).replace("/", "_") + ".json"


def _entry(preset: Preset, profile: Profile) -> Json:
    entry: Json = {
        "model": preset.model,
        "type_uri": profile.type_uri,
        "file": _file_name(preset),
        "sha256": profile.fingerprint,
        "channel_count": len(profile.channels),
        "control_count": len({channel.bone for channel in profile.channels}),
        "status": "generated_and_verified",
    }
    if context := profile.source.get("profile_context"):
        entry |= {"status": "generated_with_context", "profile_context": context}
    if preset.kind == "component":
        entry["generation_parameters"] = _parameters(preset)
    return entry


class _Declarations:
    """Stands in for Rigify's parameter group, to see what a component declares on it."""


def _parameters(preset: Preset) -> list[Json]:
    declared = _Declarations()
    owner = preset.module.Rig if hasattr(preset.module.Rig, "add_parameters") else preset.module
    owner.add_parameters(declared)
    return [_parameter(name, declaration) for name, declaration in sorted(vars(declared).items())]


def _parameter(name: str, declaration: Any) -> Json:
    options = declaration.keywords
    parameter = {"name": name, "property_type": declaration.function.__name__}
    parameter |= {key: options[key] for key in ("default", "min", "max", "size") if key in options}
    if isinstance(options.get("items"), list | tuple):
        parameter["enum_identifiers"] = [item[0] for item in options["items"]]
    return parameter
