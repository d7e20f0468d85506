# Midway between the ends of the fingertips; z is the approach and y the closing axis.
geometry_msgs/Pose pose
# Of the link that carries the gripper, at the grasp and where the straight approach starts.
geometry_msgs/Pose wrist_pose
geometry_msgs/Pose pregrasp_wrist_pose
# In metres: how far to open before the approach, and the width of the part that is gripped.
float64 opening
float64 width
# From 0 to 1; a ranking, not a probability.
float64 quality
# top, side, rim or suction.
string kind
# In metres: lift the object straight up by the first, then carry it back along the approach by the second.
float64 lift
float64 way_out
