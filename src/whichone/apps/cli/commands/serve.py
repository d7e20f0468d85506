"""`whichone serve`."""

import signal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichone.apps.cli.frame_options import FrameOptions, with_frame_options
from whichone.apps.cli.options import Device, MemoryFile, Robot, Speaker, Weights, WrongPickCost, memory_path
from whichone.base.errors import InputError

if TYPE_CHECKING:
    from whichone.apps.serving.live import FrameSource

app = typer.Typer()


@app.command()
@partial(with_frame_options, but=("color", "depth"))
def serve(
    *,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="Address to listen on. Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(envvar="WHICHONE_TOKEN", help="Secret that every API request must bear.")
    ] = None,
    wrong_pick_cost: WrongPickCost,
    memory: MemoryFile = None,
    weights: Weights = None,
    device: Device = "cpu",
    followed: Annotated[
        str | None,
        typer.Option("--source", help="For a live view: a ROS bag, `realsense`, or `realsense:SERIAL`."),
    ] = None,
    speaker: Speaker = "camera",
    robot: Robot = "camera",
    source: FrameOptions,
) -> None:
    """Start the web page and the HTTP API. The options after --source are about the live view."""
    from whichone import Grounder
    from whichone.apps.web import Access, LiveView, server

    access = Access(host=host, token=token)
    load = partial(
        Grounder, memory=memory_path(memory), wrong_pick_cost=wrong_pick_cost, device=device, weights=weights
    )
    if followed is None and (source != FrameOptions() or {speaker, robot} != {"camera"}):
        raise InputError("the options for a camera are about the live view; give --source too")
    live = None if followed is None else LiveView(_opened(followed, source), speaker, robot)
    with server.listen(host, port) as listener:
        typer.echo(f"Open {server.url_of(listener)} (API docs at /docs). Ctrl-C stops.", err=True)
        # Uvicorn raises the signal again once it has stopped. Python's own handler would then wait out a download.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        server.run(listener, load, access, live)


def _opened(name: str, options: FrameOptions) -> "FrameSource":
    from whichone.frames.recordings import Recording
    from whichone.frames.recordings.playback import Playback
    from whichone.frames.recordings.realsense_camera import RealSense

    kind, _, device = name.partition(":")
    if kind.lower() == "realsense":
        if options != FrameOptions(camera_to_base=options.camera_to_base):
            raise InputError("a RealSense states its own calibration; of the camera's options, keep --camera-to-base")
        return RealSense(device, camera_to_base=options.camera_to_base)
    if not isinstance(recording := options.open(Path(name)), Recording):
        raise InputError(f"{name} is one frame; drop it on the page, or give --source a ROS bag or `realsense`")
    return Playback(recording)
