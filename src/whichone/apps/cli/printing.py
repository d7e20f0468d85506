"""How commands show results and figures."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from whichone.manipulation import Grasps
    from whichone.manipulation.actions import Action
    from whichone.perception import SceneObject
    from whichone.scene.result import Result


def print_result(result: "Result", *, explain: bool = False, grasps: "Grasps | None" = None) -> None:
    typer.echo(f"{result.status}: {result.message}")
    for candidate in result.shown:
        typer.echo(f"  {candidate.probability:4.0%}  {_summary(candidate.object)}")
    for number, action in enumerate(result.plan, 1):
        label = "action:" if result.action else f"step {number}: object {action.object.id},"
        typer.echo(f"  {label} {_described(action)}")
    if grasps:
        best = grasps[0]
        typer.echo(
            f"  grasp: {best.kind}, at {_metres(best.pose.position_m)} in the {best.pose.frame} frame, "
            f"opening {best.opening_m:.3f} m, quality {best.quality:.2f}"
        )
    elif grasps is not None:
        typer.echo(f"  no grasp: {grasps.explanation}")
    if explain:
        typer.echo(f"\n{result.trace}")


def print_figures(rows: Mapping[str, Mapping[str, Any]], *, as_json: bool) -> None:
    """Rows of named figures, as a table or as JSON."""
    if as_json:
        typer.echo(json.dumps(rows, indent=1))
        return
    columns = list(dict.fromkeys(name for row in rows.values() for name, value in row.items() if value is not None))
    cells = [["", *columns], *([name, *(_cell(row.get(column)) for column in columns)] for name, row in rows.items())]
    first, *others = (max(map(len, column)) for column in zip(*cells, strict=True))
    for name, *values in cells:
        typer.echo("  ".join([name.ljust(first), *map(str.rjust, values, others)]).rstrip())


def _described(action: "Action") -> str:
    details = (
        action.destination.text if action.destination else "",
        action.part and f"(part: {action.part})",
        action.recipient and f"(for: {action.recipient})",
        f"(route: {', '.join(action.route)})" if action.route else "",
    )
    return " ".join(filter(None, (action.verb, *details)))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if 0 < abs(value) < 1 else f"{value:.1f}"
    return "" if value is None else str(value)


def _summary(thing: "SceneObject") -> str:
    text = f"object {thing.id}, box {list(thing.box)}"
    if thing.position_m is None:
        return text
    caveat = "" if thing.position_reliable else " (unreliable)"
    return f"{text}, at {_metres(thing.position_m)} in the camera frame{caveat}"


def _metres(point: Any) -> str:
    return "({:.3f}, {:.3f}, {:.3f}) m".format(*point)
