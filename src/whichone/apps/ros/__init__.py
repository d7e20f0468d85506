"""The ROS 2 node. All but `protocol` needs ROS."""
