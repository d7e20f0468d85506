"""The papers' experiments: one module each, and a runner that repeats one over seeds and writes its table and plot."""
