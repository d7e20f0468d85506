# Of the object's 3D box when it is let go.
geometry_msgs/Pose pose
# The motion of the box's centre. Without a turn, add it to a grasp's position to get where the fingers open.
geometry_msgs/Vector3 shift
float64 quality
# In radians about the upright through that centre, anticlockwise from above; 0 wherever the object fits as it is.
float64 turn
# In metres: how far it falls, and under a roof the length of the way in along the grasp's approach.
float64 drop
float64 way_out
