import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
PROGRAM = "player.exe" if os.name == "nt" else "player"
PLAYER = Path(os.environ.get("PLAYER_BINARY", TARGET / "release" / PROGRAM))
CONFORMANCE = ROOT / "tests" / "conformance"
SHARED = ROOT.parent / "shared"
