"""Each module fits one shipped weight file: `train(out, *, seed, ...)` returns its held-out figures."""
