"""The node: camera messages and text in, results out."""

import threading
from contextlib import suppress
from dataclasses import fields
from functools import partial
from pathlib import Path

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from std_msgs.msg import String

from whichone.apps.ros.inputs import Inputs
from whichone.apps.ros.protocol import Request, Settings
from whichone.apps.ros.worker import Worker
from whichone.base.errors import InputError
from whichone.grounder import Grounder
from whichone.manipulation import Gripper, SuctionCup
from whichone.reasoning import WRONG_PICK_COST

_HEALTH_PERIOD_S = 3.0
_REPEAT_WARNING_S = 15.0


class WhichoneNode(Node):
    """Offers as much as the installed message packages allow."""

    def __init__(self, *, device: str, weights: Path | None) -> None:
        super().__init__("whichone")
        settings = self._read_parameters()
        gripper = SuctionCup(**settings.cup) if settings.suction else Gripper(**settings.gripper)
        self._inputs = Inputs(self, settings)
        grounder = Grounder(
            memory=settings.memory or None,
            pointing=settings.pointing,
            wrong_pick_cost=settings.wrong_pick_cost or WRONG_PICK_COST,
            device=device,
            weights=weights,
        )
        self.worker = Worker(self, settings, self._inputs, grounder, gripper)
        self._diagnostics = None
        with suppress(ImportError):
            from whichone.apps.ros.diagnostics import Diagnostics

            self._diagnostics = Diagnostics(self)
        try:
            from whichone.apps.ros.calls import Calls
        except ImportError as error:
            self.get_logger().info(f"no action or services until whichone_msgs is built and sourced: {error}")
        else:
            Calls(self, self.worker, grounder)
        self.create_subscription(String, "~/request", self._on_text, 10)
        self.create_timer(_HEALTH_PERIOD_S, self._check_health)
        self.get_logger().info(f"ready: send text to {self.resolve_topic_name('~/request')}")

    def _read_parameters(self) -> Settings:
        defaults = Settings().model_dump(exclude={"gripper", "cup"})
        for group, tool in (("gripper", Gripper), ("cup", SuctionCup)):
            defaults |= {f"{group}.{field.name}": field.default for field in fields(tool)}
        # Dynamic typing lets a parameter file say 2 for 2.0.
        descriptor = ParameterDescriptor(read_only=True, dynamic_typing=True)
        values = {name: self.declare_parameter(name, value, descriptor).value for name, value in defaults.items()}
        return Settings.from_parameters(values)

    def _on_text(self, message: String) -> None:
        request = None
        try:
            request = Request.parse(message.data, default_id=self.worker.new_id())
            self.worker.submit(partial(self.worker.respond, request))
        except InputError as error:
            self.worker.refuse(str(error), request.id if request else None)

    def _check_health(self) -> None:
        fault = None
        try:
            self._inputs.newest()
        except InputError as error:
            self.get_logger().warning(fault := str(error), throttle_duration_sec=_REPEAT_WARNING_S)
        if self._diagnostics:
            self._diagnostics.publish(fault, self._inputs.camera.frame_id, self.worker.load)


def run(ros_arguments: list[str], *, device: str, weights: Path | None) -> None:
    """Until interrupted. The work is on this thread, so that a fault in it ends the process."""
    try:
        rclpy.init(args=["whichone", *ros_arguments])
    except RuntimeError as error:
        raise InputError(f"ROS refused its arguments: {' '.join(str(error).split())}") from None
    stop = threading.Event()
    try:
        node = WhichoneNode(device=device, weights=weights)
        listener = threading.Thread(target=_spin, args=(node, stop), daemon=True)
        listener.start()
        try:
            node.worker.serve(stop)
        except Exception:
            if rclpy.ok():  # else ROS was shut down in the middle of a request
                raise
        finally:
            rclpy.try_shutdown()
            listener.join()
    except KeyboardInterrupt:
        pass
    finally:
        rclpy.try_shutdown()


def _spin(node: Node, stop: threading.Event) -> None:
    try:
        with suppress(ExternalShutdownException):
            rclpy.spin(node)
    except Exception:
        if rclpy.ok():
            raise
    finally:
        stop.set()
