"""Add Cintel to the applications menu of a Linux desktop."""

import re
import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from cintel_engine.errors import FileError
from cintel_engine.files.atomic import atomic_write
from cintel_resources import ICONS


def add_to_menu() -> str:
    """Write the user's own desktop entry, and say how that went."""
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation))
    # The Desktop Entry Specification escapes an argument once for its quotes and again as a string.
    python = re.sub(r'(["`$\\])', r"\\\1", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=Cintel",
        "Comment=Similarity, recommendations and clustering",
        f'Exec="{python}" -P -m cintel_gui %f',
        f"Icon={ICONS / 'cintel.svg'}",
        "Categories=Science;DataVisualization;",
    ]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with atomic_write(folder / "cintel.desktop") as file:
            file.write("".join(f"{line}\n" for line in lines).encode())
    except (OSError, FileError) as error:
        return f"Cintel could not be added to the menu. {error}"
    return "Cintel is now in your desktop’s applications menu."
