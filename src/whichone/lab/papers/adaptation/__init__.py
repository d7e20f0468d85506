"""Sim-to-real adaptation of the entity encoder of the paper preset."""
