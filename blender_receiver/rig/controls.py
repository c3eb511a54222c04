"""Reading and writing all of a profile's channels on an armature at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from bpy.types import Object
from numpy.typing import NDArray

from ..formats.channel import TRANSFORM_WIDTHS, VALUE_TYPES, Channel
from ..formats.values import Values


class _Transform(NamedTuple):
    path: str
    buffer: NDArray[np.float32]
    places: NDArray[np.intp]
    columns: NDArray[np.intp]


class _Custom(NamedTuple):
    bone: str
    key: str
    array_index: int
    cast: Callable[[float], float]
    column: int


class Controls:
    """Reads and writes channels that match the armature. Make a new one when its bones change.

    Holds names and indices but no Blender data, which undo would reallocate.
    """

    def __init__(self, armature: Object, channels: Sequence[Channel]) -> None:
        self._count = len(channels)
        position = {name: index for index, name in enumerate(armature.pose.bones.keys())}
        self._transforms = []
        for path, width in TRANSFORM_WIDTHS.items():
            pairs = [
                (position[channel.bone] * width + channel.array_index, column)
                for column, channel in enumerate(channels)
                if channel.data_path == path
            ]
            if pairs:
                places, columns = np.array(pairs, np.intp).T.copy()
                buffer = np.empty(len(position) * width, np.float32)
                self._transforms.append(_Transform(path, buffer, places, columns))
        self._customs = [
            _Custom(channel.bone, key, channel.array_index, VALUE_TYPES[channel.value_type], column)
            for column, channel in enumerate(channels)
            if (key := channel.custom_key) is not None
        ]

    def read(self, armature: Object) -> Values:
        bones, row = armature.pose.bones, np.empty(self._count)
        for path, buffer, places, columns in self._transforms:
            bones.foreach_get(path, buffer)
            row[columns] = buffer[places]
        for bone, key, index, _, column in self._customs:
            row[column] = bones[bone][key] if index < 0 else bones[bone][key][index]
        return row

    def write(self, armature: Object, row: Values) -> None:
        bones = armature.pose.bones
        for path, buffer, places, columns in self._transforms:
            bones.foreach_get(path, buffer)  # Bones and axes without a channel keep what they have.
            buffer[places] = row[columns]
            bones.foreach_set(path, buffer)
        for bone, key, index, cast, column in self._customs:
            if index < 0:
                bones[bone][key] = cast(row.item(column))
            else:
                bones[bone][key][index] = cast(row.item(column))
        # Setting a custom property tags nothing, which would leave the drivers that read it stale.
        # Moving a bone by hand gives this tag. Tagging everything would take as long as all the writing.
        armature.update_tag(refresh={"DATA"})


def write_neutral(armature: Object, channels: Sequence[Channel]) -> None:
    Controls(armature, channels).write(armature, np.array([channel.neutral for channel in channels]))
