"""Asks the real binary for a song's beats."""

import numpy as np
from support.binary import run
from support.paths import ROOT

WHEELS = ROOT / ".tools/beat-model"


class Heard:
    def __init__(self, song, *flags, model="none", folder=None):
        listed = (folder or song.parent) / "heard.beats"
        done = run("beats", song, "--model", model, "--list", listed, "--overwrite", *flags)
        self.text, self.said, self.warned = listed.read_text(), done.stdout, done.stderr
        self.times, self.places = np.loadtxt(listed).T

    def lines(self, label):
        return [line[9:] for line in self.said.splitlines() if line[:9].strip() == label]

    def errors(self, beats):
        """In milliseconds, once it is known that no beat among these was added or left out."""
        nearest = np.abs(self.times[:, None] - beats).argmin(0)
        assert set(np.diff(nearest)) == {1}
        return 1000 * np.abs(self.times[nearest] - beats)

    def places_at(self, beats):
        return self.places[np.abs(self.times[:, None] - beats).argmin(0)].astype(int).tolist()
