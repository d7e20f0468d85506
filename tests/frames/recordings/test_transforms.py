from types import SimpleNamespace as Fields

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from whichone import InputError
from whichone.base.poses import rigid
from whichone.frames.recordings.transforms import Transforms

START_NS = 1_800_000_000 * 10**9


def at(seconds):
    return START_NS + round(seconds * 1e9)


def turned(degrees, position_m):
    return rigid(Rotation.from_euler("z", degrees, degrees=True).as_matrix(), position_m)


def message(parent, child, matrix, seconds=0.0):
    sec, nanosec = divmod(at(seconds), 10**9)
    transform = Fields(
        translation=Fields(**dict(zip("xyz", matrix[:3, 3], strict=True))),
        rotation=Fields(**dict(zip("xyzw", Rotation.from_matrix(matrix[:3, :3]).as_quat(), strict=True))),
    )
    header = Fields(frame_id=parent, stamp=Fields(sec=sec, nanosec=nanosec))
    return Fields(transforms=[Fields(header=header, child_frame_id=child, transform=transform)])


MOUNT, PLINTH = turned(90, (0.1, 0, 0.05)), turned(-30, (0, 2, 0.7))


@pytest.fixture
def arm():
    tree = Transforms()
    tree.add(message("/hand", "/camera", MOUNT, -500), static=True)
    tree.add(message("world", "base", PLINTH), static=True)
    for seconds, degrees, x in ((0.4, 210, 0.4), (0, 170, 0), (2, 0, 0)):
        tree.add(message("world", "hand", turned(degrees, (x, 0, 1)), seconds), static=False)
    return tree


@pytest.mark.parametrize(("seconds", "degrees"), [(0, 170), (0.1, 180), (0.3, 200), (0.4, 210)])
def test_a_lookup_interpolates_the_short_way_round_up_and_down_the_tree(arm, seconds, degrees):
    truth = np.linalg.inv(PLINTH) @ turned(degrees, (seconds, 0, 1)) @ MOUNT
    assert np.allclose(arm.lookup("base", "camera", at(seconds)), truth)
    assert np.allclose(arm.lookup("/camera", "base", at(seconds)), np.linalg.inv(truth))


def test_links_above_the_common_ancestor_do_not_count(arm):
    assert np.allclose(arm.lookup("hand", "camera", 0), MOUNT)


@pytest.mark.parametrize(
    ("target", "source", "stamp_ns", "cause"),
    [
        ("base", "camera", at(2.25), r"world to hand is stale: its newest is 0\.250 s older"),
        ("base", "camera", at(1), r"moved in a gap of 1\.6 s"),
        ("base", "camera", at(-3), r"only from 3\.000 s after"),
        ("base", "camera", 0, "no stamp"),
        ("base_link", "camera", at(0), "no frame base_link, only base, camera, hand, lidar"),
        ("base", "lidar", at(0), "separate trees, under world and mast"),
        ("", "", at(0), "without a name"),
    ],
)
def test_what_is_not_known_is_refused_with_the_cause(arm, target, source, stamp_ns, cause):
    arm.add(message("mast", "lidar", MOUNT), static=True)
    with pytest.raises(InputError, match=cause):
        arm.lookup(target, source, stamp_ns)


def test_an_empty_tree_a_loop_and_a_quaternion_of_zeros_are_refused():
    tree = Transforms()
    with pytest.raises(InputError, match="nothing has come"):
        tree.lookup("a", "b", at(0))
    unset = message("a", "b", np.eye(4))
    unset.transforms[0].transform.rotation.w = 0.0
    tree.add(unset, static=True)
    with pytest.raises(InputError, match="length one"):
        tree.lookup("a", "b", at(0))
    tree.add(message("b", "a", MOUNT), static=True)
    with pytest.raises(InputError, match="loop"):
        tree.lookup("a", "b", at(0))


def test_a_slow_link_that_stands_still_is_good_until_it_is_ten_seconds_old():
    tree = Transforms()
    for seconds in range(30):
        tree.add(message("a", "b", MOUNT, seconds), static=False)
    assert np.allclose(tree.lookup("a", "b", at(19.5)), MOUNT)
    with pytest.raises(InputError, match="known only from"):
        tree.lookup("a", "b", at(18.5))


def test_a_replay_that_begins_again_drops_the_old_future(arm):
    arm.add(message("world", "hand", MOUNT, 0), static=False)
    with pytest.raises(InputError, match="stale"):
        arm.lookup("world", "hand", at(0.2))


def test_a_flood_of_frames_pushes_out_the_oldest_but_no_static_one(arm):
    tag = message("camera", "tag", MOUNT)
    for number in range(1100):
        tag.transforms[0].child_frame_id = f"tag_{number}"
        arm.add(tag, static=False)
    assert np.allclose(arm.lookup("hand", "tag_1099", at(0)), MOUNT @ MOUNT)
    with pytest.raises(InputError, match="no frame tag_0"):
        arm.lookup("hand", "tag_0", at(0))
