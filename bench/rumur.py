#!/usr/bin/env python3
"""Print the CPU time that Rumur and unplait take on German's protocol, with symmetry.

Each has one thread. Generating and compiling Rumur's verifier is not counted.
"""
import argparse
import re
import subprocess
import tempfile
from pathlib import Path

from measure import PROGRAM, print_header, print_row
from peers import in_turn, program

HERE = Path(__file__).resolve().parent


def make_verifier(rumur: Path, nodes: int, folder: Path) -> Path:
    model = (HERE / "german.m").read_text()
    (folder / "german.m").write_text(re.sub(r"const size: \d+", f"const size: {nodes}", model))
    subprocess.run([rumur, "--threads", "1", "--symmetry-reduction", "heuristic",
                    "--deadlock-detection", "off", "--output", "german.c", "german.m"],
                   cwd=folder, check=True)
    subprocess.run(["cc", "-std=c11", "-O3", "-march=native", "-o", "german", "german.c",
                    "-lpthread"], cwd=folder, check=True)
    return folder / "german"


def last_number(pattern: str, output: str) -> str:
    return f"{int(re.findall(pattern, output)[-1].replace(',', '')):,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rumur", metavar="RUMUR", type=program, help="the program rumur")
    parser.add_argument("--unplait", type=program, default=str(PROGRAM), metavar="PROGRAM")
    parser.add_argument("--nodes", type=int, nargs="+", default=[5, 6])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print_header("Nodes", "Rumur's states", "unplait's states", "Rumur: s", "unplait: s", "Ratio",
                 "Rumur's MiB", "unplait's MiB")
    for nodes in options.nodes:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            command = [options.unplait, "check", HERE / "german.plait", "--property", "coherent",
                       "-D", f"Node={nodes}", "--engine", "explicit", "--threads", "1"]
            peer, ours = in_turn([make_verifier(options.rumur, nodes, folder)], command,
                                 options.runs, folder)
        print_row(str(nodes), last_number(r"(\d+) states, \d+ rules fired", peer.output),
                  last_number(r"representative-states ([\d,]*\d)", ours.output),
                  f"{peer.seconds:.2f}", f"{ours.seconds:.2f}",
                  f"{peer.seconds / ours.seconds:.1f}", f"{peer.mebibytes:.0f}",
                  f"{ours.mebibytes:.0f}")


if __name__ == "__main__":
    main()
