#!/usr/bin/env python3
"""Print how much faster two threads build a prefix than one, in wall time."""
import argparse
import statistics
from pathlib import Path

from measure import PROGRAM, print_header, print_row
from peers import in_turn, program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", metavar="MODEL", type=Path, nargs="+")
    parser.add_argument("--unplait", type=program, default=str(PROGRAM), metavar="PROGRAM")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    print_header("Model", "Histories", "One thread: s", "Two: s", "Ratio")
    ratios = []
    for model in options.models:
        command = [options.unplait, "unfold", model, "--json", "--threads"]
        one, two = in_turn([*command, "1"], [*command, "2"], options.runs, Path.cwd())
        assert one.report["figures"] == two.report["figures"]
        ratios.append(one.wall_seconds / two.wall_seconds)
        print_row(model.stem, one.figure("histories"), f"{one.wall_seconds:.2f}",
                  f"{two.wall_seconds:.2f}", f"{ratios[-1]:.2f}")
    print_row("Geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
