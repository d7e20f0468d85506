"""Errors, array types, file writing, poses and boxes: what every other part needs."""
