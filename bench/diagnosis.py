#!/usr/bin/env python3
"""Print the time to explain 1,000 alarms of a random run of a ring of 50 stations."""
import re
import tempfile
from pathlib import Path

from measure import median_of, print_header, print_row, run_once

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
MODEL = [str(EXAMPLES / "fibre_ring.plait"), "-D", "n=50"]
OBSERVED = ["laser(_).tested", "laser(_).replaced", "receiver(_).alarm", "receiver(_).cleared"]
ALARMS = 1000


def random_alarms() -> list[str]:
    steps = run_once("simulate", *MODEL, "--steps", str(4 * ALARMS)).report["run"]["steps"]
    kinds = tuple(pattern.partition(".")[2] for pattern in OBSERVED)
    alarms = [step["action"] for step in steps if step["action"].endswith(kinds)]
    assert len(alarms) >= ALARMS
    return alarms[:ALARMS]


def by_station(alarms: list[str]) -> list[str]:
    return ["sensor,alarm", *(re.findall(r"\d+", alarm)[0] + "," + alarm for alarm in alarms)]


def main() -> None:
    alarms = random_alarms()
    # No receiver raises its alarm twice in a row.
    impossible = [*alarms[:-2], "receiver(7).alarm", "receiver(7).alarm"]
    print_header("Alarms", "Fault", "Answer", "Wall s", "CPU s", "MiB")
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "alarms.csv"
        for title, lines, fault in [("One sequence", alarms, "laser(7).burn"),
                                    ("One sequence", alarms, "receiver(7).glitch"),
                                    ("50 sensors", by_station(alarms), "laser(7).burn"),
                                    ("50 sensors", by_station(alarms), "receiver(7).glitch"),
                                    ("One sequence, impossible", impossible, "laser(7).burn"),
                                    ("50 sensors, impossible", by_station(impossible),
                                     "laser(7).burn")]:
            log.write_text("\n".join(lines))
            asked = ["diagnose", *MODEL, "--fault", fault, "--seen-file", str(log),
                     "--time-limit", "60", *(f"--observe={pattern}" for pattern in OBSERVED)]
            run = median_of([run_once(*asked) for _ in range(3)])
            figures = run.report["figures"]
            answer = figures.get("fault") or f"{figures.get('alarms-explained')} explained"
            print_row(title, f"`{fault}`", answer, f"{run.wall_seconds:.2f}", f"{run.seconds:.2f}",
                      f"{run.mebibytes:.0f}")


if __name__ == "__main__":
    main()
