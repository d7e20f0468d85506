"""Simulator, training and evaluation: the only place for torch, mujoco and ray."""
