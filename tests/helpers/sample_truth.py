"""The truth about `Frame.sample()`, from `lab.sim.sample.sample_shot`. The blue mug is behind the cracker box."""

BOXES = {
    "mug_red": (65, 251, 164, 347),
    "mug_blue": (316, 57, 391, 131),
    "cracker_box": (259, 151, 417, 310),
    "bowl_green": (435, 280, 580, 403),
    "soup_can": (488, 139, 554, 225),
    "banana": (176, 375, 358, 455),
    "mustard_bottle": (84, 82, 173, 206),
    "tennis_ball": (190, 214, 242, 265),
}

POSITIONS_M = {
    "mug_red": (-0.235, 0.0787, 0.8059),
    "mug_blue": (0.045, -0.2278, 1.063),
    "cracker_box": (0.0194, -0.0018, 0.7892),
    "bowl_green": (0.21, 0.1255, 0.784),
    "soup_can": (0.27, -0.0772, 0.9236),
    "banana": (-0.06, 0.1851, 0.7461),
    "mustard_bottle": (-0.2601, -0.1289, 0.9085),
    "tennis_ball": (-0.1351, -0.0006, 0.8825),
}
"""The middle of each object, in the camera's optical frame."""
