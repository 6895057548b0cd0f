#!/usr/bin/env python3
"""Usage: manual.py PROGRAM OUTPUT. Write the man page from the program's own help."""
import re
import subprocess
import sys
from pathlib import Path

HELP_COLUMN = 30

ENDING = """.SH EXIT STATUS
.TP
0
Everything holds, or the command finished.
.TP
1
Something is violated, or saved evidence fails its replay.
.TP
2
Bad usage or input, or output that cannot be written.
.TP
3
Nothing is violated, but something is unknown or unfinished.
.TP
70
Internal error.
.SH SEE ALSO
.BR unplait\\-check (1).
The full manual and the examples are in share/doc/unplait, under the prefix of the installation.
"""


def ask(*arguments: str) -> str:
    return subprocess.check_output([sys.argv[1], *arguments], encoding="utf-8")


def roff(text: str) -> str:
    text = text.strip().replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")
    return "\\&" + re.sub(r"[^ -~]", lambda found: f"\\[u{ord(found[0]):04X}]", text)


def section(title: str, *asking: str) -> list[str]:
    summary, usage, *rest = ask(*asking).splitlines()
    lines = [f".SH {title}", ".B " + roff(usage.removeprefix("Usage:")), ".PP", roff(summary + ".")]
    for line in rest:
        if not line:
            lines.append(".PP")
        elif line.startswith(" " * HELP_COLUMN):
            lines.append(roff(line))
        elif re.match(r"  [-A-Z]", line):
            flag, _, meaning = line.strip().partition("  ")
            if not meaning and line[HELP_COLUMN - 1:HELP_COLUMN] == " " and \
                    re.match(r"[A-Z][a-z]* [a-z]", line[HELP_COLUMN:]):
                flag, meaning = line[:HELP_COLUMN], line[HELP_COLUMN:]
            lines += [".TP", ".B " + roff(flag)] + ([roff(meaning)] if meaning else [])
        elif line.startswith("  "):
            lines += [".EX", roff(line), ".EE"]
        else:
            lines.append(f".SS {line[:-1]}" if re.fullmatch(r"[\w ]+:", line) else roff(line))
    return lines


def main() -> None:
    version = ask("--version").strip()
    if version.startswith("unplait-check"):
        lines = [f'.TH UNPLAIT-CHECK 1 "" "{version}"', ".SH NAME",
                 "unplait\\-check \\- verify the certificates of unplait",
                 *section("DESCRIPTION", "--help"), ".SH SEE ALSO", ".BR unplait (1)"]
        Path(sys.argv[2]).write_text("\n".join(lines) + "\n")
        return
    lines = [f'.TH UNPLAIT 1 "" "{version}"', ".SH NAME",
             "unplait \\- verify concurrent systems", ".SH SYNOPSIS",
             ".B unplait", ".I COMMAND MODEL", ".RI [ FLAG ...]"]
    for command in re.findall(r"^  ([a-z]+)  ", ask("--help"), re.MULTILINE):
        lines += section(command.upper(), command, "--help-all")
    Path(sys.argv[2]).write_text("\n".join(lines) + "\n" + ENDING)


if __name__ == "__main__":
    main()
