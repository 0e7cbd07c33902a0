"""Files that ship with Cintel."""

from pathlib import Path

SAMPLES = Path(__file__).parent / "samples"
ICONS = Path(__file__).parent / "icons"

# A wheel carries a copy of docs/; a checkout has only the original.
_PACKAGED_MANUAL = Path(__file__).parent / "manual"
MANUAL = _PACKAGED_MANUAL if _PACKAGED_MANUAL.is_dir() else Path(__file__).parents[2] / "docs"
