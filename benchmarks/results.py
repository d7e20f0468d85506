"""Runs the main benchmarks again, and rewrites their figures in the docs: `make results`.

A table takes part if the line above it is `<!-- results: COMMAND -->`. The first cell of a row names the row of that
command's JSON, or holds the arguments that go in place of `...`. `FIGURE_OF_COLUMN` says which cells are rewritten.
"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TABLE = re.compile(r"^(<!-- results: (.*) -->\n)((?:\|.*\n)+)", re.MULTILINE)
PROGRAMS = {"whichone": [sys.executable, "-m", "whichone"], "python": [sys.executable]}
FIGURE_OF_COLUMN = {
    "top-1": "top1",
    "answered": "answered",
    "among the candidates": "among_candidates",
    "candidates for each thing": "candidates_per_thing",
    "wrong pick": "wrong_pick",
    "rejects absent": "rejects_absent",
    "asks when ambiguous": "asks_when_ambiguous",
    "frames with masks": "frames_with_masks",
    "overlap F": "overlap_f",
    "%75": "percent_75",
    "boxes found": "box_recall",
    "whichone": "whichone_ms",
    "OWL-ViT in int8": "owlvit_int8_ms",
    "times faster than it": "times_faster_than_int8",
    "stock OWL-ViT": "owlvit_ms",
    "times faster than stock": "times_faster",
    "sentences": "sentences",
    "understood": "understood",
    "all right": "all_right",
    "silently wrong": "silently_wrong",
    "count": "count",
    "of": "of",
}


@cache
def figures_of(command: str, data: Path) -> dict[str, dict[str, float | None]]:
    print(command, file=sys.stderr)
    program, *arguments = (word.replace("DATA", str(data)) for word in shlex.split(command))
    arguments = [*arguments, "--json"] if program == "whichone" else [str(ROOT / arguments[0]), *arguments[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        done = subprocess.run([*PROGRAMS[program], *arguments], cwd=scratch, stdout=subprocess.PIPE, check=True)
    return {name.strip(): row for name, row in json.loads(done.stdout).items()}


def rewritten(table: str, command: str, data: Path) -> str:
    header, rule, *lines = table.splitlines()
    keys = [FIGURE_OF_COLUMN.get(name) for name in _cells(header)]
    for number, cells in enumerate(map(_cells, lines)):
        if "..." not in command:
            row = figures_of(command, data)[cells[0]]
        elif arguments := re.search("`(.*)`", cells[0]):
            row = figures_of(command.replace("...", arguments[1]), data)["overall"]
        else:
            continue
        cells = [_printed(row.get(key)) if key else cell for key, cell in zip(keys, cells, strict=True)]
        lines[number] = f"| {' | '.join(cells)} |".replace("  ", " ")
    return "\n".join([header, rule, *lines, ""])


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("|")[1:-1]]


def _printed(figure: float | None) -> str:
    return "" if figure is None else f"{figure:.{0 if isinstance(figure, int) or figure >= 100 else 1}f}"


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    if not (folder / "tabletop").is_dir():
        sys.exit(f"{folder} does not hold the benchmarks; run: make results DATA=FOLDER")
    for page in (ROOT / "docs/results.md", ROOT / "README.md"):
        page.write_text(TABLE.sub(lambda table: table[1] + rewritten(table[3], table[2], folder), page.read_text()))
