"""The ROS 2 node. Only `node` and `outputs` import ROS."""
