import pytest
from support.documents import ramp, save
from support.show import write_show


@pytest.fixture
def show(tmp_path):
    """Writes a show of these outputs, with one song at 120 BPM in which the rig `main` plays a ramp."""

    def write(*outputs, pips=128, channels=6, **song):
        save(tmp_path / "ramp.json", ramp(pips, channels))
        clip = {"motion": "ramp.json", "at": 0, "loop": song.pop("loop", False)}
        return write_show(tmp_path, list(outputs), [{"bpm": 120, "clips": [clip], **song}])

    return write
