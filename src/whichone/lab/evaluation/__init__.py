"""Measuring the product on benchmarks. Ground truth is read here and nowhere else."""
