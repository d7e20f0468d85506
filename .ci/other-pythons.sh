#!/usr/bin/env bash
# Makes the environments at both ends of what is supported. Neither has a browser, PyTorch or Ray.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v micromamba >/dev/null; then
    echo "The other Pythons come from conda-forge; install micromamba: https://mamba.readthedocs.io" >&2
    exit 1
fi

make_environment() {
    local venv=$1 python=$2 pins=$3
    [ -e "$venv/bin/python" ] || micromamba create --quiet --yes --prefix "$PWD/$venv" --channel conda-forge "$python" pip
    make "$venv/test.done" VENV="$venv" PINS="$pins"
}

make_environment .venv-oldest python=3.10 "'numpy==1.26.*'" # as on ROS 2 Humble and JetPack 6
make_environment .venv-newest python=3.14 "" # the newest for which there is an ONNX Runtime
