"""Frames from ROS messages, whether recorded in a bag or live. Only bags need the `bags` extra."""

from whichone.frames.recordings.live import LiveCamera
from whichone.frames.recordings.messages import Capture, Decoder
from whichone.frames.recordings.pairing import Pairer
from whichone.frames.recordings.recording import Recording, is_recording

__all__ = ["Capture", "Decoder", "LiveCamera", "Pairer", "Recording", "is_recording"]
