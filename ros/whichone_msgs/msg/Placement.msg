# Of the object's 3D box when it is let go.
geometry_msgs/Pose pose
# The whole motion, without a turn. Add it to a grasp's position to get where the fingers open.
geometry_msgs/Vector3 shift
float64 quality
