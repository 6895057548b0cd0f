#!/usr/bin/env python3
"""Print the prefix that proves a causal property, beside the states of the monitored product."""
import tempfile
from pathlib import Path

from measure import print_header, print_row, run_once

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SERIES: list[tuple[str, list[str], str, list[int]]] = [
    ("commit", ["peeks=0"], "@coordinator.commit -> forall v: Voter. once(@voter(v).vote)",
     [5, 10, 15, 80]),
    ("philosophers", [], "@take(0, right) and once(@take(1, right)) -> once(@put(1, left))",
     [5, 10, 20, 40]),
    ("assembly_line", [], "@hand(0) -> eventually(@hand(n))", [10, 30, 60]),
]


def main() -> None:
    print_header("Model", "n", "Events", "CPU s", "States with the monitor")
    with tempfile.TemporaryDirectory() as folder:
        monitored = str(Path(folder) / "monitored.plait")
        for name, settings, formula, sizes in SERIES:
            for size in sizes:
                asked = [str(EXAMPLES / f"{name}.plait"), "--causal", formula]
                for setting in [*settings, f"n={size}"]:
                    asked += ["--set", setting]
                run = run_once("check", *asked, "--engine", "unfold")
                result = run.report["results"][0]
                assert result["verdict"] == "holds"
                run_once("convert", *asked, "-o", monitored)
                counted = run_once("count", monitored, "--time-limit", "5").report
                states = counted.get("figures", {}).get("states")
                print_row(name, str(size), f"{int(result['evidence']['statistics']['events']):,}",
                          f"{run.seconds:.3f}",
                          f"{int(states):,}" if states else "not counted in 5 s")


if __name__ == "__main__":
    main()
