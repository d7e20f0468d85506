"""The closed loop in simulation: a sentence and a noisy frame go in, and an arm lifts an object."""
