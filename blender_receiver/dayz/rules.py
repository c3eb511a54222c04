"""The game's rules about bones, and the bones that each type of file gets."""

import difflib
from collections.abc import Collection
from typing import NamedTuple

from bpy.types import Object

from ..rig.actions import bone_and_property
from ..rig.dayz import BODY, BONES, grip_bones
from .sampling import Samples

GRIPS = {"IK1H": grip_bones("Right"), "IK2H": grip_bones("Right") | grip_bones("Left")}
_MOST_NAMES = 6
_DUMMY = "RightHand_Dummy"


class BrokenRule(NamedTuple):
    name: str
    problem: str
    can_drop: bool = False
    """Whether leaving something out of the file mends it."""

    def __str__(self) -> str:
        return f'Rule "{self.name}": {self.problem}'


def some_of(names: Collection[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(list(names)[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")


def choose_bones(armature: Object, kind: str, samples: Samples) -> tuple[set[str], list[BrokenRule]]:
    """The bones to write, which never include a forbidden one, and the rules that the Action breaks."""
    known, broken = samples.posed.keys() & BONES, _check_names(armature, samples)
    animated = known & (samples.keyed | samples.driven)

    def forbid(rule: str, bones: set[str], problem: str) -> None:
        if bones:
            names = [name for name in (*samples.posed, armature.name) if name in bones]
            broken.append(BrokenRule(rule, problem.format(some_of(names)), can_drop=True))

    if kind in GRIPS:
        chosen = known & GRIPS[kind]
    elif kind == "FB":
        chosen = known & BODY | animated | {name for name in known if not samples.is_at_rest(name)}
    else:
        spine = armature.data.bones.get("Spine")
        upper = {bone.name for bone in (spine, *spine.children_recursive)} if spine else set()
        chosen = animated & upper - {_DUMMY}
        # A constraint that only holds a bone still, as IK holds a foot, is no animation of it.
        moved = {name for name in animated if name in samples.keyed or samples.moves(name)}
        forbid(
            "spine-up",
            moved - upper,
            "an action (ADD) is from the spine up, or the character collapses or sinks. This animates {}. "
            "For an emote, choose FB",
        )
        forbid(
            "right-hand-dummy",
            moved & {_DUMMY},
            "an action must not animate {}, or the weapon jumps to the back",
        )
    placeholders = {name for name in chosen if name.startswith("Weapon_") and samples.is_at_rest(name)}
    forbid(
        "weapon-bones",
        placeholders,
        "the keys of {} only hold the rig's rest pose, which stretches the weapon's mesh. "
        "Key the part where it is on the weapon, or delete those keys",
    )
    scaled = samples.scale_keyed & {*known, armature.name} | set(filter(samples.is_scaled, chosen))
    forbid("no-scale", scaled, "the game takes no scale, but there are scale keys or a scale on {}")

    chosen -= placeholders
    if kind in GRIPS and (moving := sorted(filter(samples.moves, chosen | known & samples.keyed))):
        problem = f"a grip is one pose, but this moves {some_of(moving)}. Choose the pose with --frame-start"
        broken.append(BrokenRule("grip-pose", f"{problem}, or the type FB for an emote or ADD for an action"))
    if not chosen & animated and not (broken and kind == "ADD"):
        part = {"FB": "", "ADD": " from the spine up", "IK1H": " of the right hand"}.get(
            kind, " of the hands"
        )
        broken.append(BrokenRule("has-keys", f"it animates none of the game's bones{part}"))
    return chosen, broken


def _check_names(armature: Object, samples: Samples) -> list[BrokenRule]:
    """A bone that the game lacks is left out if it only steers others, or does nothing."""
    bones = armature.data.bones
    lacking = {name.casefold(): name for name in BONES.difference(bones.keys())}

    def meant(name: str, likeness: float) -> str | None:
        plain = name.rpartition(":")[2].strip().casefold()
        return next((lacking[it] for it in difflib.get_close_matches(plain, lacking, 1, likeness)), None)

    def described(name: str) -> str:
        return f'"{name}"' + (f' (is it "{guess}"?)' if (guess := meant(name, 0.8)) else "")

    controls = _controls(armature)
    foreign = [bone for bone in bones if bone.name not in BONES]
    misnamed = [
        bone.name
        for bone in foreign
        if any(below.name in BONES for below in bone.children_recursive)
        or (bone.name not in controls and meant(bone.name, 1.0))
    ]
    lost = [it.name for it in foreign if it.name in samples.keyed and it.name not in {*controls, *misnamed}]
    absent = sorted(samples.keyed.difference(bones.keys()))
    cases = (
        (misnamed, "the game's skeleton has no {}. Names and parents must be exactly its own", False),
        (lost, "it keys {}, which the game's skeleton lacks and would drop", True),
        (absent, "it keys {}, which the rig lacks", True),
    )
    return [
        BrokenRule("bone-names", problem.format(some_of([*map(described, names)])), can_drop)
        for names, problem, can_drop in cases
        if names
    ]


def _controls(armature: Object) -> set[str]:
    """The bones that a constraint or a driver reads, and those that they hang from."""
    constraints = [it for bone in armature.pose.bones for it in bone.constraints]
    readers = [reader for it in constraints for reader in getattr(it, "targets", [it])]
    drivers = armature.animation_data.drivers if armature.animation_data else ()
    readers += [target for it in drivers for variable in it.driver.variables for target in variable.targets]
    names = {getattr(it, key, "") for it in readers for key in ("subtarget", "pole_subtarget", "bone_target")}
    names |= {bone_and_property(getattr(it, "data_path", ""))[0] for it in readers}
    read = [bone for bone in armature.data.bones if bone.name in names]
    return {above.name for bone in read for above in (bone, *bone.parent_recursive)}
