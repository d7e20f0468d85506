"""Command line, web and ROS front ends."""
