"""Files that ship with Cintel."""

from pathlib import Path

SAMPLES = Path(__file__).parent / "samples"
ICONS = Path(__file__).parent / "icons"
