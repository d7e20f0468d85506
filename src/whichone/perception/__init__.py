"""From a frame to its support surface and the objects on it."""
