"""Run some or all of the benchmarks. Each module with a `run(report)` is one."""

import argparse
import importlib
import os
from pathlib import Path

from benchmarks.harness import Report


def main():
    areas = [
        path.stem
        for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))
        if "\ndef run(" in path.read_text("utf-8")
    ]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(areas)}; all by default")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")  # What that platform cannot do.
    report = Report()
    for area in parser.parse_args().areas or areas:
        report.heading(area.capitalize())
        importlib.import_module(f"benchmarks.{area}").run(report)
    print(f"\nTargets missed: {report.missed}")


if __name__ == "__main__":
    main()
