string FOUND=found
string AMBIGUOUS=ambiguous
string NOT_FOUND=not_found
string NOT_UNDERSTOOD=not_understood
string ERROR=error

# The colour image's stamp, and the frame of every pose.
std_msgs/Header header
string status
# What to tell the person.
string message

# Empty unless found; several for a plural.
SceneObject[] objects
# Every object in view, best first, whatever the status.
SceneObject[] candidates

# When ambiguous: what to ask, answers to offer, and for "this one?" the object to point at.
string question
string[] options
SceneObject[<=1] pointed_at
# The word of "when I say go".
string waiting_for

# Empty unless the sentence is understood in full and tells the robot to act now.
Step[] plan

# Of the first object, best first. Where there are none, the reason is a word such as too_wide.
Grasp[] grasps
string no_grasp_reason
# Where the plan puts the first object down, best first. They leave room for the first grasp.
Placement[] placements
string no_placement_reason
