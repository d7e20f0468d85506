#!/usr/bin/env bash
# Makes .venv-oldest, with Python 3.10 and NumPy 1.26 as on ROS 2 Humble and JetPack 6, and no browser, PyTorch or Ray.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v micromamba >/dev/null; then
    echo "Python 3.10 comes from conda-forge; install micromamba: https://mamba.readthedocs.io" >&2
    exit 1
fi
[ -e .venv-oldest/bin/python ] || micromamba create --quiet --yes --prefix "$PWD/.venv-oldest" --channel conda-forge python=3.10 pip
make .venv-oldest/test.done VENV=.venv-oldest PINS="'numpy==1.26.*'"
