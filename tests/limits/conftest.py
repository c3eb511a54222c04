import shutil

import pytest


@pytest.fixture
def folder(tmp_path):
    """Removed at once, since pytest keeps its own folders and these files are large."""
    yield tmp_path
    shutil.rmtree(tmp_path)
