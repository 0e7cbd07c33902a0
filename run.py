"""Set Cintel up in .venv and start it. Needs only Python 3.11 or newer.

python3 run.py            open the window
python3 run.py ARGS...    the same as `cintel ARGS...`
python3 run.py test       lint, check types and run the tests, without a display
"""

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
CHECKS = ["ruff check", "ruff format --check", "mypy", "lint-imports", "pytest"]

INSTALLERS = {
    "apt-get": "apt-get update && apt-get install -y",
    "dnf": "dnf install -y",
    "pacman": "pacman -S --noconfirm",
}
# What Qt loads from the system, and the package that has it for each installer above.
LIBRARIES = {
    "EGL": "libegl1 libglvnd-egl libglvnd",
    "GL": "libgl1 libglvnd-glx libglvnd",
    "dbus-1": "libdbus-1-3 dbus-libs dbus",
    "fontconfig": "fontconfig fontconfig fontconfig",
    "glib-2.0": "libglib2.0-0 glib2 glib2",
    "xcb-cursor": "libxcb-cursor0 xcb-util-cursor xcb-util-cursor",
    "xcb-icccm": "libxcb-icccm4 xcb-util-wm xcb-util-wm",
    "xcb-keysyms": "libxcb-keysyms1 xcb-util-keysyms xcb-util-keysyms",
    "xcb-shape": "libxcb-shape0 libxcb libxcb",
    "xkbcommon-x11": "libxkbcommon-x11-0 libxkbcommon-x11 libxkbcommon-x11",
}
CJK_FONT = "fonts-noto-cjk google-noto-sans-cjk-fonts noto-fonts-cjk"


def has_cjk_font() -> bool:
    lister = shutil.which("fc-list")
    return bool(lister and subprocess.run([lister, ":lang=ja|ko"], capture_output=True).stdout)


def install_system_packages() -> None:
    """Install what Linux lacks if no password is needed, and otherwise print the command."""
    missing = [packages for library, packages in LIBRARIES.items() if not ctypes.util.find_library(library)]
    missing += [] if has_cjk_font() else [CJK_FONT]
    if not missing:
        return
    for column, (installer, install) in enumerate(INSTALLERS.items()):
        if shutil.which(installer):
            script = " ".join([install, *sorted({packages.split()[column] for packages in missing})])
            as_root = [] if os.geteuid() == 0 else ["sudo", "-n"]
            if (as_root and not shutil.which("sudo")) or subprocess.call([*as_root, "sh", "-c", script]):
                print(f"Cintel needs some system packages. Install them with:\n\n    sudo sh -c '{script}'\n")
            return
    print("Cintel needs your system's equivalent of:", *(packages.split()[0] for packages in missing))


def install(extras: str) -> None:
    """Skipped while pyproject.toml and this folder's place are as they were at the last install."""
    stamp = VENV / "installed"
    state = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text().startswith(state + extras):
        return
    print("Installing Cintel into .venv. This takes a minute or two, once.", file=sys.stderr)
    venv.create(VENV, with_pip=True)
    if subprocess.call([PROGRAMS / "python", "-m", "pip", "install", "-q", "-e", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(state + extras)


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["test"]
    if sys.platform == "linux":
        install_system_packages()
    install("[test]" if testing else "")
    if not testing:
        return subprocess.call([PROGRAMS / "python", "-P", "-m", "cintel_gui", *arguments])
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    for program, *options in map(str.split, CHECKS):
        passed_on = arguments[1:] if program == "pytest" else []
        if status := subprocess.call([PROGRAMS / program, *options, *passed_on], cwd=ROOT):
            return status
    return 0


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Cintel needs Python 3.11 or newer.")
    sys.exit(main(sys.argv[1:]))
