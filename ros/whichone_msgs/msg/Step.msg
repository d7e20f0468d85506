# pick, place, go_to or point_at.
string verb
SceneObject object
# Of the object, as it was said: "handle".
string part
# Who is to be handed the object.
string recipient
string[] route
# For place: the words, such as "left of the bowl", their relation and its landmarks.
string destination
string relation
SceneObject[] landmarks
