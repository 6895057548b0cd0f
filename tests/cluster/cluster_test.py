#!/usr/bin/env python3
"""Hold unplait-mpi against unplait, with 2 to 4 ranks on the loopback interface.

Usage: cluster_test.py BUILD-FOLDER [TEST...]
"""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1)).resolve()
MPI = str(BUILD / "unplait-mpi")
LAUNCHER = ["mpirun", "--quiet", "--allow-run-as-root", "--host", "localhost:4", "--oversubscribe",
            "--bind-to", "none"]
SETTINGS = {"plm": "isolated", "pml": "ob1", "btl": "self,tcp", "btl_tcp_if_include": "lo",
            "oob_tcp_if_include": "lo", "mpi_yield_when_idle": "1",
            "odls_base_sigkill_timeout": "0"}
ENVIRONMENT = os.environ | {f"OMPI_MCA_{name}": value for name, value in SETTINGS.items()}

PUMP = 'PEP\nPTNet\nFORMAT_N2\nPL\n"tank"\nTR\n"pump"\nTP\n1<1\nPT\n'


def counters(count: int, last: int, padding: int = 0) -> str:
    """Has (last + 1) ** count states and one deadlock. Each layout is soon outgrown."""
    text = f"int pad[{padding + 1}];\n"
    for index in range(count):
        fill = "".join(f", pad[{at}] = x * 100" for at in range(index, padding, count))
        text += (f"process P{index} {{ int x; state s; init s; "
                 f"trans s -> s {{ guard x < {last}; effect x = x + 1{fill}; }}; }}\n")
    return text + "system async;\n"


class ClusterTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "examples", self.folder, dirs_exist_ok=True)
        shutil.copytree(ROOT / "tests/models", self.folder, dirs_exist_ok=True)
        self.write("pump.ll_net", PUMP)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def start(self, *command: str) -> subprocess.Popen[str]:
        process = subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT, text=True,
                                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE)
        self.addCleanup(process.terminate)
        return process

    def finish(self, *command: str) -> tuple[int, str, str]:
        process = self.start(*command)
        output, errors = process.communicate(timeout=120)
        return process.returncode, output, errors

    def alone(self, *arguments: str) -> tuple[int, Any]:
        status, output, _ = self.finish(str(BUILD / "unplait"), *arguments, "--json")
        return status, json.loads(output)

    def spread(self, ranks: int, *arguments: str) -> tuple[int, Any]:
        status, output, errors = self.finish(*LAUNCHER, "-n", str(ranks), MPI, *arguments, "--json")
        self.assertTrue(output, errors)
        return status, json.loads(output)

    def test_counts_equal_those_of_one_process(self) -> None:
        for ranks, model in [(2, "philosophers.pnml"), (3, "lossy_link.pml"), (4, "inputs.plait"),
                             (3, "atomic_data_loop.pml"), (2, "initial_and_constraint.plait")]:
            with self.subTest(model):
                expected = self.alone("count", model, "--engine", "explicit")[1]["figures"]
                figures = self.spread(ranks, "count", model)[1]["figures"]
                self.assertEqual({name: figures[name] for name in expected}, expected)

    def test_wide_states_that_outgrow_their_layout_are_shared_out_evenly(self) -> None:
        self.write("wide.dve", counters(3, 39, padding=30))
        figures = self.spread(4, "count", "wide.dve")[1]["figures"]
        self.assertEqual([int(figures[name]) for name in ("states", "transitions", "deadlocks")],
                         [40 ** 3, 3 * 39 * 40 ** 2, 1])
        self.assertLess(int(figures["most-on-a-rank"]), 1.05 * 40 ** 3 / 4)

    def test_verdicts_are_equal_and_traces_are_shortest_and_replay(self) -> None:
        self.write("grid.dve", counters(3, 19))
        for ranks, model, *questions in [
            ("4", "grid.dve", "--deadlock-free", "--invariant", "P0->x + P1->x < 30",
             "--invariant", "P2->x < 20", "--reachable", "P1->x == 7"),
            ("3", "lossy_link.pml", "--deadlock-free", "--assertions"),
            ("2", "room_for_the_trace.pml", "--assertions"),
            ("2", "mutex.ll_net", "--deadlock-free", "--one-safe", "--quasi-live"),
        ]:
            with self.subTest(model):
                status, report = self.spread(int(ranks), "check", model, *questions,
                                             "--junit", model + ".xml")
                self.assertIn("<testcase", (self.folder / (model + ".xml")).read_text())
                flags = ["--engine", "explicit", "--search", "breadth"]
                expected_status, expected = self.alone("check", model, *questions, *flags)
                self.assertEqual(status, expected_status)
                for result, other in zip(report["results"], expected["results"], strict=True):
                    self.assertEqual(result["verdict"], other["verdict"])
                    # Ranks look for no certificate.
                    self.assertEqual(result["assurance"],
                                     other["assurance"].replace("certified", "engine"))
                    self.assertEqual(len(result["evidence"].get("steps", [])),
                                     len(other["evidence"].get("steps", [])))
                self.write("report.json", json.dumps(report))
                # An exhaustive search leaves nothing to replay.
                searched = any(result["assurance"] == "engine" for result in report["results"])
                self.assertEqual(self.alone("replay", model, "report.json")[0],
                                 3 if searched else 0)

    def test_what_it_cannot_finish_is_unknown(self) -> None:
        self.write("endless.pml", "proctype P() { run P() }\ninit { run P() }\n")
        for cause, *arguments in [
            ("--max-processes", "endless.pml", "--deadlock-free", "--max-processes", "4"),
            ("time limit", "pump.ll_net", "--deadlock-free", "--time-limit", "0.3"),
            ("kind of question", "leader.pml", "--property", "elected"),
        ]:
            with self.subTest(cause):
                status, report = self.spread(3, "check", *arguments)
                self.assertEqual(status, 3)
                self.assertIn(cause, report["results"][0]["reason"])

    def test_certificates_are_refused(self) -> None:
        for flag in ["--certify", "--certificate=saved"]:
            status, _, errors = self.finish(*LAUNCHER, "-n", "2", MPI, "check", "pump.ll_net", flag)
            self.assertEqual(status, 2)
            self.assertIn("no rank keeps enough states", errors)

    def test_four_ranks_fit_a_memory_limit_that_two_do_not(self) -> None:
        self.write("large.dve", counters(4, 47))
        command = ["count", "large.dve", "--memory-limit", "50M"]
        self.assertIn("memory limit", self.spread(2, *command)[1]["reason"])
        self.assertEqual(int(self.spread(4, *command)[1]["figures"]["states"]), 48 ** 4)

    def test_a_rank_with_another_model_or_none_stops_the_search(self) -> None:
        self.write("m.dve", counters(2, 3))
        self.write("stale/m.dve", counters(2, 4))
        command = [MPI, "check", "m.dve", "--assertions"]
        for folder, cause in [("stale", "another model"), ("requirements", "cannot read")]:
            status, output, _ = self.finish(*LAUNCHER, "-n", "1", *command, ":", "-n", "1",
                                            "--wdir", str(self.folder / folder), *command)
            self.assertEqual(status, 3)
            self.assertIn(cause, output)

    def test_bad_input_is_reported_once(self) -> None:
        self.write("bad.pml", "init { x = 1 }")
        self.write("jobs", "count mutex.ll_net\r\n\r\ncheck mutex.ll_net --dead\r\n")
        for cause, *arguments in [("bad.pml:1:8: error", "check", "bad.pml"),
                                  ("jobs:3:1: error", "batch", "jobs", "results")]:
            status, output, errors = self.finish(*LAUNCHER, "-n", "2", MPI, *arguments)
            self.assertEqual((status, output, errors.count(cause)), (2, "", 1))

    def test_the_commands_of_the_manual_work(self) -> None:
        page = (ROOT / "docs/cluster.md").read_text()
        (self.folder / "examples").symlink_to(ROOT / "examples")
        self.write("jobs.txt", re.findall(r"# jobs.txt[^`]*", page)[0])
        commands = re.findall(r"^mpirun -n 4 unplait-mpi (.*)", page, re.M)
        self.assertEqual([self.spread(4, *shlex.split(line))[0] for line in commands], [1, 0, 0])

    def test_a_batch_takes_each_command_and_sees_each_input_change(self) -> None:
        (self.folder / "examples").symlink_to(ROOT / "examples")
        (self.folder / "nets").mkdir()
        net = "PLACE i, o; MARKING i; TRANSITION t CONSUME i; PRODUCE o;"
        self.write("nets/a.lola", net)
        self.write("seen.txt", "receiver(1).alarm\n")
        self.write("jobs", "check nets\ncheck examples/circuits/halver.g\n"
                           "synthesise examples/synthesis/buffer.cif -o supervisor.cif --no-check\n"
                           "diagnose examples/fibre_ring.plait --fault 'laser(0).burn' "
                           "--observe 'receiver(_).alarm' --seen-file seen.txt\n")
        jobs = self.spread(2, "batch", "jobs", "results")[1]["jobs"]
        self.assertEqual([job["status"] for job in jobs], [0, 1, 0, 0])
        self.assertIn("supervisor", (self.folder / "supervisor.cif").read_text())

        self.write("nets/b.lola", net.replace("PRODUCE o", "PRODUCE o: 2"))
        self.write("seen.txt", "receiver(2).alarm\n")
        jobs = self.spread(2, "batch", "jobs", "results")[1]["jobs"]
        self.assertEqual([(job["status"], job["resumed"]) for job in jobs],
                         [(1, False), (1, True), (0, True), (0, False)])

    def test_a_killed_batch_resumes_without_losing_or_repeating_a_job(self) -> None:
        self.write("m.dve", counters(2, 3))
        self.write("bad.pml", "init { x = 1 }")
        self.write("jobs", "# The first is still at work when the batch is killed.\n"
                           "count pump.ll_net --engine explicit --time-limit 2\n"
                           "check philosophers.pnml\ncount m.dve\ncount  'm.dve'\n"
                           "check leader.pml --invariant 'leaders <= 1'\ncheck bad.pml\n")
        results = self.folder / "results"
        first = self.start(*LAUNCHER, "-n", "3", MPI, "batch", "jobs", "results")
        while len(list(results.glob("*.json"))) < 3 and first.poll() is None:
            time.sleep(0.01)
        first.terminate()
        first.communicate()
        kept = {path: path.stat().st_mtime_ns for path in results.iterdir()}
        self.assertEqual(len(kept), 3)

        status, summary = self.spread(2, "batch", "jobs", "results")
        self.assertEqual(status, 2)
        self.assertEqual([(job["status"], job["resumed"]) for job in summary["jobs"]],
                         [(3, False), (1, True), (0, True), (0, True), (2, False)])
        self.assertEqual({path: path.stat().st_mtime_ns for path in kept}, kept)
        replayed = self.alone("replay", "philosophers.pnml", summary["jobs"][1]["report"])[1]
        self.assertEqual(replayed["replays"][0]["status"], "stands")

        self.write("m.dve", counters(2, 4))
        self.write(summary["jobs"][3]["report"], '{"format": 1, "resu')
        jobs = self.spread(4, "batch", "jobs", "results")[1]["jobs"]
        self.assertEqual([job["resumed"] for job in jobs], [True, True, False, False, False])
        report = json.loads((self.folder / jobs[2]["report"]).read_text())
        self.assertEqual(report["figures"]["states"], "25")


if __name__ == "__main__":
    unittest.main()
