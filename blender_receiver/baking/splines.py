"""Few keys whose smooth curve stays near every sample. Many tracks are fitted at once.

A track is a group of curves that are keyed together, such as a quaternion. Its values are scaled so that
an error of length 1 is just allowed. Between keys it is a cubic with one slope at each key, which is what
Blender draws for aligned handles a third of the way along.
"""

from typing import NamedTuple

import numpy as np

from ..scene.timeline import CLOSEST_KEYS
from ..vectors import Array, length, runs

_CUT_RATIO = 4.0
"""A change that is this many times those on both sides of it is a cut."""
_STILL = 1e-3
_SHORTEST_HOLD = 2.0
"""In frames."""
_SOLVER_STEPS = 12
_THINNING_ROUNDS = 12


class Spline(NamedTuple):
    frames: Array
    values: Array
    slopes: Array
    cuts: Array
    """Whether each key is held until the next."""
    error: float


def fit_splines(frames: Array, tracks: Array) -> list[Spline]:
    """`tracks` has the axes track, frame and curve. There are two frames or more."""
    samples = _Samples(frames, tracks)
    keys, slopes = _thin(samples, *_split(samples))
    worst = samples.errors(keys, slopes).reshape(len(tracks), -1).max(axis=1)
    track, place = np.divmod(keys, len(samples.frames))
    columns = samples.frames[place], samples.values[keys], slopes, samples.cuts[keys]
    parts = (np.split(column, np.flatnonzero(np.diff(track)) + 1) for column in columns)
    return [Spline(*fields) for fields in zip(*parts, worst.tolist(), strict=True)]


class _Samples:
    """The tracks end to end, with a cut after each. Whole frames are added, since keys belong on them."""

    def __init__(self, frames: Array, tracks: Array) -> None:
        steps = np.pad(length(np.diff(tracks, axis=1)), ((0, 0), (1, 1)))
        cuts = steps[:, 1:-1] > np.maximum(_CUT_RATIO * np.maximum(steps[:, :-2], steps[:, 2:]), 2)
        whole = np.arange(np.ceil(frames[0]), frames[-1])
        after = np.searchsorted(frames, whole, "right")
        is_apart = np.minimum(whole - frames[after - 1], frames[after] - whole) >= CLOSEST_KEYS
        self.frames = np.union1d(frames, whole[is_apart])
        before = np.minimum(np.searchsorted(frames, self.frames, "right"), len(frames) - 1) - 1
        share = (self.frames - frames[before]) / np.diff(frames)[before]
        in_cut = cuts[:, before] & (share < 1)
        change = (tracks[:, before + 1] - tracks[:, before]) * np.where(in_cut, 0, share)[..., None]
        self.values = (tracks[:, before] + change).reshape(-1, tracks.shape[2])
        self.times = (self.frames + np.arange(len(tracks))[:, None] * (np.ptp(frames) + 1)).ravel()
        self.is_whole = np.tile(abs(self.frames - self.frames.round()) < CLOSEST_KEYS, len(tracks))
        self.cuts = ((in_cut & (share == 0)) | (share == 1)).ravel()
        self._is_held = (in_cut | (share == 1)).ravel()
        self.is_fixed = self.cuts | np.roll(self._is_held, 1) & (~self._is_held | self.cuts)
        self.is_flat = self._ends_of_holds()
        self.is_fixed |= self.is_flat
        self.tangents = self._tangents()

    def _ends_of_holds(self) -> Array:
        """Flat keys there keep a planted foot quite still, where any other fit would let it wander."""
        ends = np.zeros(len(self.times), bool)
        is_still = (length(np.diff(self.values, axis=0)) < _STILL) & ~self._is_held[:-1]
        for run in runs(is_still):
            if self.times[run.stop] - self.times[run.start] >= _SHORTEST_HOLD:
                places = np.arange(run.start, run.stop + 1)
                ends[places[self.is_whole[places] | self.is_fixed[places]][[0, -1]]] = True
        return ends

    def _tangents(self) -> Array:
        """The lesser of the slopes on both sides, or none at a turn, so that it cannot overshoot."""
        slopes = np.diff(self.values, axis=0) / np.diff(self.times)[:, None]
        left, right = np.pad(slopes, ((1, 0), (0, 0)), "edge"), np.pad(slopes, ((0, 1), (0, 0)), "edge")
        lesser = np.where(abs(left) < abs(right), left, right)
        return np.asarray(lesser * ((left * right > 0) & ~self.is_flat[:, None]))

    def _terms(self, keys: Array) -> tuple[Array, Array, Array, Array]:
        """For each sample: its key, the weights of that key's slope and the next, and what they must add."""
        counts = np.diff(keys, append=len(self.times))
        span = np.repeat(np.diff(self.times[keys], append=self.times[-1] + 1), counts)
        share = np.where(self._is_held, 0, (self.times - np.repeat(self.times[keys], counts)) / span)
        values = self.values[keys]
        rise = np.repeat(np.diff(values, axis=0, append=values[-1:]), counts, axis=0)
        rest = self.values - np.repeat(values, counts, axis=0) - rise * (share**2 * (3 - 2 * share))[:, None]
        bow = span * share * (1 - share)
        return counts, (bow * (1 - share))[:, None], (-bow * share)[:, None], rest

    def errors(self, keys: Array, slopes: Array) -> Array:
        return _errors(slopes, *self._terms(keys))

    def solve(self, keys: Array, slopes: Array, is_free: Array) -> tuple[Array, Array]:
        """The slopes of least squared error, changing only the free ones, and each sample's error."""
        terms = _, out, into, rest = self._terms(keys)

        def total(products: Array, shift: int = 0) -> Array:
            return np.roll(np.add.reduceat(products, keys), shift, axis=0)

        # A key with no samples beside it takes the data's own slope.
        weight, coupling = total(out * out) + total(into * into, 1) + 1e-4, total(out * into)
        wanted = total(out * rest) + total(into * rest, 1) + 1e-4 * self.tangents[keys]
        is_free = (is_free & ~self.is_flat[keys])[:, None]
        for _ in range(_SOLVER_STEPS):
            pull = coupling * np.roll(slopes, -1, axis=0) + np.roll(coupling * slopes, 1, axis=0)
            slopes = np.where(is_free, (wanted - pull) / weight, slopes)
        return slopes, _errors(slopes, *terms)


def _errors(slopes: Array, counts: Array, out: Array, into: Array, rest: Array) -> Array:
    own, following = (np.repeat(it, counts, axis=0) for it in (slopes, np.roll(slopes, -1, axis=0)))
    miss = out * own + into * following - rest
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", miss, miss)))


def _split(samples: _Samples) -> tuple[Array, Array]:
    """Add a key to each stretch that strays, until none does. It goes on a whole frame if there is one."""
    keys = np.flatnonzero(samples.is_fixed)
    while True:
        slopes, errors = samples.solve(keys, samples.tangents[keys], np.ones(len(keys), bool))
        worst = np.maximum.reduceat(errors, keys)
        if not (worst > 1).any():
            return keys, slopes
        counts = np.diff(keys, append=len(errors))
        # Favouring the middle keeps the number of rounds small in a long song.
        share = (np.arange(len(errors)) - np.repeat(keys, counts)) / np.repeat(counts, counts)
        merit = errors / np.repeat(np.maximum(worst, 1), counts) * share * (1 - share) + samples.is_whole
        merit[keys] = -1
        best = np.where(worst > 1, np.maximum.reduceat(merit, keys), np.inf)
        found = np.flatnonzero(merit == np.repeat(best, counts))
        keys = np.union1d(keys, found[np.unique(np.searchsorted(keys, found), return_index=True)[1]])


def _thin(samples: _Samples, keys: Array, slopes: Array) -> tuple[Array, Array]:
    """Take out each key that its neighbours can do without. Those tried together are four keys apart."""
    for turn in range(_THINNING_ROUNDS):
        tried = (np.arange(len(keys)) % 4 == turn % 4) & ~samples.is_fixed[keys]
        is_beside, trial = np.roll(tried, 1) | np.roll(tried, -1), slopes.copy()
        trial[~tried], errors = samples.solve(keys[~tried], slopes[~tried], is_beside[~tried])
        worst = np.maximum.reduceat(errors, keys)
        gone = tried & (np.max([np.roll(worst, shift) for shift in (-1, 0, 1, 2)], axis=0) <= 1)
        slopes = np.where((np.roll(gone, 1) | np.roll(gone, -1))[:, None], trial, slopes)
        keys, slopes = keys[~gone], slopes[~gone]
    return keys, slopes
