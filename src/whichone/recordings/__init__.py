"""Frames from ROS messages, whether recorded in a bag or live. Only bags need the `bags` extra."""

from whichone.recordings.live import LiveCamera
from whichone.recordings.messages import Capture, Decoder
from whichone.recordings.pairing import Pairer
from whichone.recordings.recording import Recording, is_recording

__all__ = ["Capture", "Decoder", "LiveCamera", "Pairer", "Recording", "is_recording"]
