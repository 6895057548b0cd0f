#!/usr/bin/env python3
"""Print how the unfolder's time and memory grow on the scalable families."""
import tempfile
from pathlib import Path

from families import FAMILIES
from measure import measure, print_header, print_row

SERIES = [
    ("readers", "keep", [14, 17, 20]),
    ("readers", "replicate", [14, 17, 20]),
    ("dekker", "keep", [20, 50, 100]),
    ("dekker", "loops", [20, 50, 100]),
    ("philosophers", "keep", [1000, 10000, 100000]),
    ("buffer", "keep", [100, 316, 1000]),
]


def main() -> None:
    print_header("Family", "Size", "Read arcs", "Histories", "Events", "CPU s", "MiB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "member.ll_net"
        for family, read_arcs, sizes in SERIES:
            for size in sizes:
                path.write_text(FAMILIES[family](size).text())
                run = measure("unfold", str(path), "--read-arcs", read_arcs, "--threads", "1")
                print_row(family, f"{size:,}", read_arcs, run.figure("histories"),
                          run.figure("events"), f"{run.seconds:.3f}", f"{run.mebibytes:.0f}")


if __name__ == "__main__":
    main()
