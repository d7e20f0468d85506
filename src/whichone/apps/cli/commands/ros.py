"""`whichone ros`."""

from importlib.util import find_spec

import typer

from whichone.apps.cli.options import Device, Weights
from whichone.base.errors import InputError, SetupError

app = typer.Typer()


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def ros(context: typer.Context, device: Device = "cpu", weights: Weights = None) -> None:
    """Run the ROS 2 node. ROS arguments follow: whichone ros --ros-args --params-file whichone.yaml"""
    if context.args and context.args[0] != "--ros-args":
        raise InputError(f"unknown argument {context.args[0]}; parameters and remappings go after --ros-args")
    needed = ("rclpy", "sensor_msgs", "geometry_msgs", "visualization_msgs")
    if missing := [name for name in needed if find_spec(name) is None]:
        raise SetupError(
            f"this needs ROS 2's {missing[0]}; run `source /opt/ros/DISTRO/setup.bash` first (docs/ros.md)"
        )

    from whichone.apps.ros.node import run

    run(context.args, device=device, weights=weights)
