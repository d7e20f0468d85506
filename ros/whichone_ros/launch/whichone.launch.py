"""ros2 launch whichone_ros whichone.launch.py target_frame:=base_link rviz:=true"""

from ament_index_python.packages import get_package_share_path
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("params_file", default_value="", description="A file like docs/whichone.yaml."),
            DeclareLaunchArgument("target_frame", default_value="", description="The tf frame of all poses."),
            DeclareLaunchArgument("namespace", default_value=""),
            DeclareLaunchArgument("rviz", default_value="false"),
            OpaqueFunction(function=_nodes),
        ]
    )


def _nodes(context: LaunchContext) -> list[Node]:
    params_file, target_frame, namespace = (
        LaunchConfiguration(name).perform(context) for name in ("params_file", "target_frame", "namespace")
    )
    # An argument that was left out must not override the file.
    parameters = [each for each in (params_file, target_frame and {"target_frame": target_frame}) if each]
    layout = get_package_share_path("whichone_ros") / "rviz" / "whichone.rviz"
    return [
        Node(package="whichone_ros", executable="node", namespace=namespace, parameters=parameters, output="screen"),
        Node(
            package="rviz2",
            executable="rviz2",
            namespace=namespace,
            arguments=["-d", str(layout), *(["-f", target_frame] if target_frame else [])],
            condition=IfCondition(LaunchConfiguration("rviz")),
        ),
    ]
