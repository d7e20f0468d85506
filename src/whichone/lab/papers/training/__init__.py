"""Training the model of Tziafas and Kasaei and its baselines on simulated scenes."""
