"""A Franka Panda for MuJoCo: our own, of capsules on the published kinematics, or MuJoCo Menagerie's."""

from pathlib import Path

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from whichone.base.errors import InputError
from whichone.manipulation import Gripper, SuctionCup

PREFIX = "panda/"
"""Of every name, once the arm is in a world."""
ARM_JOINTS = tuple(f"joint{number}" for number in range(1, 8))
FINGER_JOINTS = ("finger_joint1", "finger_joint2")
FINGER_BODIES = ("left_finger", "right_finger")
FINGERTIPS = "fingertips"
"""A site with the axes and origin of a grasp."""
GRIPPER, CUP = Gripper(), SuctionCup()
BELLOWS_M = 0.02
"""The soft end of the cup, which gives way."""

# Craig's Denavit-Hartenberg parameters (a in m, d in m, alpha in degrees) and joint limits, from Franka's manual.
_LINKS = (
    (0.0, 0.333, 0, (-2.8973, 2.8973)),
    (0.0, 0.0, -90, (-1.7628, 1.7628)),
    (0.0, 0.316, 90, (-2.8973, 2.8973)),
    (0.0825, 0.0, 90, (-3.0718, -0.0698)),
    (-0.0825, 0.384, -90, (-2.8973, 2.8973)),
    (0.0, 0.0, 90, (-0.0175, 3.7525)),
    (0.088, 0.0, 90, (-2.8973, 2.8973)),
)
_FLANGE_M = 0.107
_LINK_RADII_M = (0.065, 0.06, 0.058, 0.055, 0.05, 0.045, 0.043, 0.04)
_TORQUES_NM = (87, 87, 87, 87, 12, 12, 12)
_STIFFNESS = (4500, 4500, 3500, 3500, 2000, 2000, 2000)
_GRIP_FORCE_N = 35.0
"""For each finger; the Franka Hand holds 70 N in all."""
_PAD_FRICTION = (1.0, 0.01, 0.0001)
_WHITE, _DARK = (0.93, 0.93, 0.95, 1), (0.18, 0.18, 0.2, 1)
_ARM, _WORLD = 2, 1
"""Contact bits: the arm touches the world and not itself."""


def panda_spec(robot: Path | None = None, gripper: Gripper | SuctionCup = GRIPPER) -> mujoco.MjSpec:
    """The arm with position servos named after its joints. `robot` is Menagerie's panda.xml or its folder."""
    if robot and gripper is not GRIPPER:
        raise InputError("Menagerie's Panda has fingers; leave out --robot to use a suction cup")
    spec = _own_model(gripper) if robot is None else _menagerie_model(robot)
    spec.body("hand").add_site(name=FINGERTIPS, pos=(0, 0, gripper.wrist_to_fingertips_m), group=5)
    for body in spec.bodies[1:]:
        body.gravcomp = 1
        for geom in body.geoms:
            if geom.contype or geom.conaffinity:
                geom.contype, geom.conaffinity = _ARM, _WORLD
                if body.name in FINGER_BODIES:
                    geom.condim, geom.friction, geom.priority = 4, _PAD_FRICTION, 1
                    geom.solref, geom.solimp = (0.008, 1), (0.99, 0.999, 0.001, 0.5, 2)
    for joint, stiffness, torque in zip(ARM_JOINTS, _STIFFNESS, _TORQUES_NM, strict=True):
        _add_servo(spec, joint, stiffness=stiffness, damping=stiffness / 25, most_force=torque)
    for joint in FINGER_JOINTS if gripper is GRIPPER else ():
        _add_servo(spec, joint, stiffness=3000, damping=60, most_force=_GRIP_FORCE_N)
    return spec


def _add_servo(spec: mujoco.MjSpec, joint: str, *, stiffness: float, damping: float, most_force: float) -> None:
    servo = spec.add_actuator(name=joint, target=joint, trntype=mujoco.mjtTrn.mjTRN_JOINT)
    servo.set_to_position(kp=stiffness, kv=damping)
    servo.forcerange = (-most_force, most_force)
    # A saturated servo no longer damps, so the joint needs the inertia of its geared motor to stay stable.
    spec.joint(joint).armature = 0.5


def _menagerie_model(robot: Path) -> mujoco.MjSpec:
    path = robot / "panda.xml" if robot.is_dir() else robot
    remedy = "give the panda.xml of MuJoCo Menagerie's franka_emika_panda, or its folder"
    try:
        spec = mujoco.MjSpec.from_file(str(path))
        spec.copy().compile()
    except ValueError as error:
        raise InputError(f"cannot load {path} ({str(error).splitlines()[0]}); {remedy}") from error
    names = {part.name for part in (*spec.joints, *spec.bodies)}
    if missing := [name for name in (*ARM_JOINTS, *FINGER_JOINTS, *FINGER_BODIES, "hand") if name not in names]:
        raise InputError(f"{path} has no {missing[0]}; {remedy}")
    for part in (*spec.keys, *spec.actuators, *spec.lights):
        spec.delete(part)
    return spec


def _own_model(gripper: Gripper | SuctionCup) -> mujoco.MjSpec:
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    body = spec.worldbody.add_body(name="link0")
    body.add_geom(type=mujoco.mjtGeom.mjGEOM_CYLINDER, size=(0.085, 0.04, 0), pos=(0, 0, 0.04), rgba=_DARK)
    for name, (a_m, d_m, alpha, limits), radius_m in zip(ARM_JOINTS, _LINKS, _LINK_RADII_M, strict=False):
        twist = Rotation.from_euler("x", alpha, degrees=True)
        origin_m = twist.apply((a_m, 0, d_m))
        if origin_m.any():
            _add_rod(body, mujoco.mjtGeom.mjGEOM_CAPSULE, (0, 0, 0), origin_m, radius_m * 0.85, _WHITE)
        body = body.add_body(name=name.replace("joint", "link"), pos=origin_m, quat=twist.as_quat(scalar_first=True))
        body.add_joint(name=name, axis=(0, 0, 1), range=limits, damping=1)
        _add_rod(body, mujoco.mjtGeom.mjGEOM_CYLINDER, (0, 0, -radius_m), (0, 0, radius_m), radius_m, _DARK)
    _add_rod(body, mujoco.mjtGeom.mjGEOM_CYLINDER, (0, 0, 0), (0, 0, _FLANGE_M), _LINK_RADII_M[-1], _WHITE)
    turn = Rotation.from_euler("z", -45, degrees=True).as_quat(scalar_first=True)
    hand = body.add_body(name="hand", pos=(0, 0, _FLANGE_M), quat=turn)
    if gripper is not GRIPPER:
        _add_cup(hand)
        return spec
    _add_hand(hand)
    spec.add_equality(
        type=mujoco.mjtEq.mjEQ_JOINT,
        name1=FINGER_JOINTS[0],
        name2=FINGER_JOINTS[1],
        solref=(0.008, 1),
        solimp=(0.95, 0.99, 0.001, 0.5, 2),
    )
    return spec


def _add_rod(
    body: mujoco.MjsBody, shape: mujoco.mjtGeom, start_m: tuple, end_m: tuple, radius_m: float, rgba: tuple
) -> None:
    body.add_geom(type=shape, fromto=(*start_m, *end_m), size=(radius_m, 0, 0), rgba=rgba)


def _add_cup(hand: mujoco.MjsBody) -> None:
    """The cylinders that `SuctionCup` describes."""
    cylinder, lip_m = mujoco.mjtGeom.mjGEOM_CYLINDER, CUP.wrist_to_fingertips_m
    tube_m, bellows_m = lip_m - CUP.tube_length_m, lip_m - BELLOWS_M
    _add_rod(hand, cylinder, (0, 0, 0), (0, 0, tube_m), CUP.wrist_width_m / 2, _WHITE)
    _add_rod(hand, cylinder, (0, 0, tube_m), (0, 0, bellows_m), CUP.tube_width_m / 2, _WHITE)
    _add_rod(hand, cylinder, (0, 0, bellows_m), (0, 0, lip_m), CUP.radius_m, _DARK)
    hand.geoms[-1].contype = hand.geoms[-1].conaffinity = 0


def _add_hand(hand: mujoco.MjsBody) -> None:
    """Exactly the boxes that `Gripper` describes."""
    box, palm_m = mujoco.mjtGeom.mjGEOM_BOX, GRIPPER.wrist_to_fingertips_m - GRIPPER.finger_length_m
    palm = np.array([GRIPPER.palm_thickness_m, GRIPPER.palm_width_m, palm_m]) / 2
    hand.add_geom(type=box, size=palm, pos=(0, 0, palm[2]), rgba=_WHITE, mass=0.73)
    finger = np.array([GRIPPER.finger_width_m, GRIPPER.finger_thickness_m, GRIPPER.finger_length_m]) / 2
    for name, joint, quat in zip(FINGER_BODIES, FINGER_JOINTS, ((1, 0, 0, 0), (0, 0, 0, 1)), strict=True):
        body = hand.add_body(name=name, pos=(0, 0, palm_m), quat=quat)
        slide = mujoco.mjtJoint.mjJNT_SLIDE
        body.add_joint(name=joint, type=slide, axis=(0, 1, 0), range=(0, GRIPPER.max_opening_m / 2), damping=1)
        body.add_geom(type=box, size=finger, pos=(0, finger[1], finger[2]), rgba=_DARK, mass=0.015)
