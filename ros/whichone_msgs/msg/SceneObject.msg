# Lasts from frame to frame. A fixture's is negative.
int32 id
# That it is the one meant.
float64 probability
# x0, y0, x1, y1 in pixels; x1 and y1 lie just past the object.
int32[4] box
# The centre and turn of the 3D box, and its sides in metres. NaN without depth.
geometry_msgs/Pose pose
geometry_msgs/Vector3 size
# False where the sensor saw too little of the object itself, as with glass.
bool position_reliable
