import numpy as np
import pytest

from whichone.lab.sim import Item, Placement, Room, Viewpoint, World, meshes, paints
from whichone.lab.sim.items import Body


def hand(skin):
    """A forearm, palm and five fingers, lying along y."""

    def limb(start, end, radii):
        path = np.linspace(start, end, len(radii))
        return meshes.tube(path, np.array(radii), paints.plain(skin), sides=16)

    finger = [0.009, 0.0105, 0.01, 0.0095, 0.01, 0.009, 0.0085, 0.008, 0.0075, 0.001]
    tips = [(-0.045, 0.15), (-0.015, 0.17), (0.018, 0.162), (0.052, 0.13)]
    parts = [limb((x * 0.6, 0.06, 0.018), (x, y, 0.01), finger) for x, y in tips]
    parts.append(limb((-0.02, 0.01, 0.018), (-0.09, 0.08, 0.01), [radius * 1.2 for radius in finger]))
    arm = limb((0, -0.14, 0), (0, 0.085, 0), [0.034, 0.033, 0.031, 0.029, 0.027, 0.028, 0.036, 0.042, 0.042, 0.034])
    parts.append(arm.stretched((1, 1, 0.5)).moved((0, 0, 0.02)))
    return Item(name="hand", category="hand", mesh_id="hand", source=Body(meshes.joined(parts).grounded()))


@pytest.mark.slow
@pytest.mark.parametrize(("skin", "yaw_deg"), [((235, 190, 165), 20), ((190, 135, 95), 150), ((105, 70, 50), -70)])
def test_a_hand_gets_no_grasp(grounder, skin, yaw_deg):
    world = World([Placement.upright(hand(skin), 0, 0, yaw_deg=yaw_deg)], room=Room.plain())
    scene = grounder.look(world.render(Viewpoint.looking_at(distance_m=0.7, pitch_deg=55)).frame)
    assert {scene.grasps(thing).reason for thing in scene.objects} <= {"person"}
    assert scene.objects or scene.view.bodies.may_show_a_person


def test_things_are_not_taken_for_people(sample_scene):
    assert all(sample_scene.grasps(thing).reason != "person" for thing in sample_scene.objects)
