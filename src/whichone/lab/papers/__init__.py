"""The two papers behind whichone.

- `model`: the small model of Tziafas and Kasaei, as other parts for the one pipeline. It needs no PyTorch.
- `training`: trains that model, and its baselines, on simulated scenes.
- `adaptation`: takes it from simulation to real photos.
- `experiments`: the tables and figures of both papers.
"""
