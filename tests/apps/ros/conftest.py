import socket
from importlib.util import find_spec

# ROS talks to whatever network it finds, so these run only where loopback is the sole one, as under .ci/ros.sh.
if not find_spec("rclpy") or [name for _, name in socket.if_nameindex()] != ["lo"]:
    collect_ignore = ["test_arm.py", "test_node.py"]
