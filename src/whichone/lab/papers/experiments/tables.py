"""An experiment's figures beside the published ones, as a table."""

from collections.abc import Mapping
from typing import Any

from whichone.lab.papers.experiments.setting import Figures, Spread, Summary


def names_of(*tables: Mapping[str, Mapping[str, Any]]) -> tuple[list[str], list[str]]:
    """The rows and the columns that any of the tables has, in order of appearance."""
    rows = [row for table in tables for row in table]
    columns = [column for table in tables for own in table.values() for column in own]
    return list(dict.fromkeys(rows)), list(dict.fromkeys(columns))


def markdown(title: str, summary: Summary, published: Figures, *, seeds: int, quick: bool) -> str:
    rows, columns = names_of(summary, published)
    lines = [["", *columns], ["---"] * (len(columns) + 1)]
    for row in rows:
        ours, theirs = summary.get(row, {}), published.get(row, {})
        cells = [_cell(ours.get(one), theirs.get(one), _decimals(summary, one), seeds) for one in columns]
        lines.append([row, *cells])
    notes = [
        f"Mean ± standard deviation over {seeds} seeds." if seeds > 1 else "One seed.",
        *(["Published values are in brackets."] if published else []),
        *(["This is a quick run, which only checks the set-up."] if quick else []),
    ]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"# {title}\n\n{table}\n\n{' '.join(notes)}\n"


def _decimals(summary: Summary, column: str) -> int:
    """None for counts, three for shares of one, and one for percentages."""
    spreads = [own[column] for own in summary.values() if column in own]
    if all(one.mean.is_integer() and not one.sd for one in spreads):
        return 0
    return 3 if all(abs(one.mean) <= 1 for one in spreads) else 1


def _cell(ours: Spread | None, theirs: float | None, decimals: int, seeds: int) -> str:
    parts = [f"{ours.mean:.{decimals}f}"] if ours else []
    if ours and decimals and seeds > 1:
        parts.append(f"± {ours.sd:.{decimals}f}")
    if theirs is not None:
        parts.append(f"({theirs:g})")
    return " ".join(parts)
