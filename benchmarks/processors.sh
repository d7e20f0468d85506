#!/usr/bin/env bash
# Prints the demo's answer here, and under qemu-user on an x86 without VNNI and on arm64. That checks answers, not speed.
# Usage: benchmarks/processors.sh [SENTENCE]. It needs micromamba and the project's .venv, and takes some minutes.
set -euo pipefail
cd "$(dirname "$0")/.."

python=$PWD/.venv/bin/python
arm=$PWD/.venv-arm64
root=$arm/aarch64-conda-linux-gnu/sysroot
sentence=${1:-the mug behind the red box}
"$python" -m whichone fetch >/dev/null

if [ ! -e "$arm/complete" ]; then
    version=$(cat .python-version)
    CONDA_OVERRIDE_GLIBC=2.34 micromamba create --quiet --yes --prefix "$arm" --channel conda-forge \
        --platform linux-aarch64 --no-pyc "python=$version" sysroot_linux-aarch64=2.34 libstdcxx libzlib
    "$python" -m pip install --quiet --target "$arm/wheels" --only-binary :all: --python-version "$version" \
        --platform manylinux_2_28_aarch64 --platform manylinux_2_27_aarch64 --platform manylinux2014_aarch64 .
    # ONNX Runtime reads this file, and crashes on the host's.
    mkdir -p "$root/proc"
    for core in $(seq 0 $(($(nproc --all) - 1))); do
        printf '%s\n' "processor : $core" "Features : fp asimd fphp asimdhp asimddp" "CPU implementer : 0x41" \
            "CPU architecture: 8" "CPU variant : 0x4" "CPU part : 0xd0c" "CPU revision : 1" ""
    done >"$root/proc/cpuinfo"
    touch "$arm/complete"
fi

demo=(-m whichone demo "$sentence")
echo "== here"
"$python" "${demo[@]}"
echo "== Haswell: AVX2"
qemu-x86_64 -cpu Haswell "$python" "${demo[@]}" 2> >(grep -v "TCG doesn't support" >&2)
echo "== Neoverse N1: arm64 with the dot product"
qemu-aarch64 -cpu neoverse-n1 -L "$root" -E "LD_LIBRARY_PATH=$arm/lib" \
    -E "PYTHONPATH=$PWD/src:$arm/wheels" "$arm/bin/python" "${demo[@]}"
