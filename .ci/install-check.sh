#!/usr/bin/env bash
# A wheel, and an install straight from git, must run the demo outside the checkout with no compiler and no PyTorch.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$checkout/.venv/bin/python" -m venv venv
venv/bin/pip wheel --quiet --no-deps --wheel-dir . "$checkout"
venv/bin/pip install --quiet --only-binary :all: whichone-*.whl
venv/bin/python -c 'import importlib.util, sys; sys.exit(importlib.util.find_spec("torch") is not None)'
venv/bin/whichone demo --out demo.png

# Without its extra, a command says what to install.
touch empty.mcap
for need in "web serve" "mcp mcp ." "bags find empty.mcap mug" "sim sim pick" "train train parser"; do
    read -r extra arguments <<<"$need"
    (venv/bin/whichone $arguments 2>&1 || true) | grep -F "pip install \".[$extra]\""
done

venv/bin/pip install --quiet --force-reinstall --no-deps "git+file://$checkout"
HF_HUB_OFFLINE=1 venv/bin/whichone demo --json >/dev/null
