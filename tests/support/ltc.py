"""Timecode as libltc writes and reads it."""

import ctypes as c

import numpy as np

RATE = 48_000
RATES = {24: 24, 25: 25, "29.97df": 30_000 / 1001, 30: 30}
_library = c.CDLL("libltc.so.11")
_library.ltc_encoder_create.restype = _library.ltc_decoder_create.restype = c.c_void_p


class _Label(c.Structure):
    _fields_ = (("zone_and_date", c.c_uint8 * 9), ("time", c.c_uint8 * 4))


class _Frame(c.Structure):
    _fields_ = (("bits", c.c_uint8 * 16), ("start", c.c_int64), ("end", c.c_int64), ("rest", c.c_uint8 * 400))


def encode(start, seconds, speed=1.0, fps=25):
    """From (hours, minutes, seconds, frames), at half of full scale."""
    encoder = c.c_void_p(
        _library.ltc_encoder_create(c.c_double(RATE / speed), c.c_double(fps), int(fps == 25), 0)
    )
    _library.ltc_encoder_set_timecode(encoder, c.byref(_Label(time=start)))
    buffer, samples = c.create_string_buffer(RATE), b""
    for _ in range(round(seconds * fps)):
        _library.ltc_encoder_encode_frame(encoder)
        count = _library.ltc_encoder_copy_buffer(encoder, buffer)
        samples += buffer.raw[:count]
        _library.ltc_encoder_inc_timecode(encoder)
    wave = np.frombuffer(samples, np.uint8) - 128.0
    return wave / np.abs(wave).max() / 2


def with_noise(wave, decibels_down):
    return wave + np.random.default_rng(1).normal(0, wave.std() * 10 ** (-decibels_down / 20), len(wave))


def decode(samples):
    """Each frame's label, whether it is drop-frame, and about where it starts."""
    decoder, frame, label, found = c.c_void_p(_library.ltc_decoder_create(1800, 64)), _Frame(), _Label(), []
    for first in range(0, len(samples), 1024):
        block = np.ascontiguousarray(samples[first : first + 1024], np.float32)
        _library.ltc_decoder_write_float(
            decoder, c.c_void_p(block.ctypes.data), c.c_size_t(len(block)), c.c_int64(first)
        )
        while _library.ltc_decoder_read(decoder, c.byref(frame)):
            _library.ltc_frame_to_time(c.byref(label), c.byref(frame), 0)
            found.append((tuple(label.time), bool(frame.bits[1] & 4), frame.start))
    return found


def seconds_of(label, fps):
    """Real seconds from midnight."""
    minutes = 60 * label[0] + label[1]
    dropped = 2 * (minutes - minutes // 10) if fps == "29.97df" else 0
    return ((60 * minutes + label[2]) * round(RATES[fps]) + label[3] - dropped) / RATES[fps]
