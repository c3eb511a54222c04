"""librosa's beats, with its defaults: it prints a line of seconds for each song that it is given."""

import sys

import librosa

for song in sys.argv[1:]:
    samples, rate = librosa.load(song)
    print(*librosa.beat.beat_track(y=samples, sr=rate, units="time")[1])
