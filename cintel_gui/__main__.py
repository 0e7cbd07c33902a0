"""`python -m cintel_gui` is the `cintel` command."""

import sys

from cintel_gui.cli import main

if __name__ == "__main__":
    sys.exit(main())
