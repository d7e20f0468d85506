"""Multi-object tracking: the objects of one camera keep their ids from frame to frame."""
