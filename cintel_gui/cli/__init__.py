"""The `cintel` command: the window, or one of the commands below."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from cintel_engine.errors import CintelError

# Each is a module of this package, imported only when it runs: none pays for another's libraries.
COMMANDS = {
    "similar": "list the rows most like one row, or like each row",
    "recommend": "suggest items for one person, or for everyone",
    "cluster": "find groups, and draw them",
    "feeds": "turn feeds into a table of word counts",
    "evaluate": "score the recommendation methods on held-out ratings",
    "convert": "save a table in another format",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0] in COMMANDS:
        return _run_command(words[0], words[1:])
    parser = _window_parser()
    if words and not words[0].startswith("-") and not Path(words[0]).exists():
        parser.error(f"“{words[0]}” is neither a file nor one of the commands: {', '.join(COMMANDS)}")
    arguments = parser.parse_args(words)
    if arguments.version:
        from importlib.metadata import version

        print(f"Cintel {version('cintel')}")
        return 0
    from cintel_gui.app import run_window

    return run_window(arguments.file)


def _window_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="cintel",
        usage="cintel [FILE]\n       cintel COMMAND ...",
        description="Who is alike, what should they try next, and what groups are there?",
        epilog=f"commands:\n{commands}\n\nSee `cintel COMMAND --help` for a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a table or project to open in the window"
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    return parser


def _run_command(name: str, words: Sequence[str]) -> int:
    command = importlib.import_module(f"{__name__}.{name}")
    parser = argparse.ArgumentParser(
        prog=f"cintel {name}", description=f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}."
    )
    command.add_arguments(parser)
    arguments = parser.parse_intermixed_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        command.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CintelError, OSError, MemoryError) as error:
        print(f"cintel: {str(error) or 'The computer ran out of memory.'}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
