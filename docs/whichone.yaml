# Parameters of `whichone ros`, at their defaults:  whichone ros --ros-args --params-file whichone.yaml
/**:  # whatever the node's name and namespace
  ros__parameters:
    # A name that ends in /compressed or /compressedDepth is read as sensor_msgs/CompressedImage.
    color_topic: /camera/camera/color/image_raw
    depth_topic: /camera/camera/aligned_depth_to_color/image_raw  # "" for a camera without depth
    info_topic: /camera/camera/color/camera_info
    robot_mask_topic: ""        # images that are not zero where they show the robot; "": it is recognised
    target_frame: ""            # the tf frame of all poses, with z up, such as base_link; "": the camera's
    camera: ""                  # a calibration file, used in place of CameraInfo
    depth_units_per_metre: 0.0  # 0: millimetres for 16UC1, metres for 32FC1

    max_gap_s: 0.05             # between the stamps of paired colour and depth
    max_age_s: 1.0              # an older frame is refused
    answer_within_s: 60.0       # after this, text is a new request and no answer
    track_rate_hz: 5.0          # while a question is open, or a target is followed
    work_ahead: true            # embed a scene at rest before the request comes; false: an idle node costs nothing
    follow: false               # true: go on publishing the found target until the next request

    speaker: camera             # where the person stands: camera, opposite, left or right
    robot: camera
    wrong_pick_cost: 0.0        # in questions; 0 takes the library's default
    pointing: false             # true if the person sees the overlay or markers, so it may ask "this one?"
    memory: ""                  # a file of taught names, from `whichone teach`

    gripper:                    # the Franka Hand; docs/robots.md draws each measure
      max_opening_m: 0.08
      finger_length_m: 0.046
      finger_width_m: 0.02
      finger_thickness_m: 0.018
      palm_width_m: 0.204
      palm_thickness_m: 0.064
      wrist_to_fingertips_m: 0.112
    suction: false              # plan for the cup below in place of the gripper
    cup:
      radius_m: 0.015
      tube_width_m: 0.03
      tube_length_m: 0.15
      wrist_to_fingertips_m: 0.2
