import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PLAYER = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "player"
CONFORMANCE = ROOT / "tests" / "conformance"
SHARED = ROOT.parent / "shared"
