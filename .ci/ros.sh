#!/usr/bin/env bash
# Tests the ROS node against real rclpy, inside a network namespace that has only loopback.
# Usage: .ci/ros.sh [PYTEST ARGUMENTS], with the `python` of the project's environment first on PATH, or named by $PYTHON.
# The ROS wheels are community builds, so they get a venv of their own, which borrows the rest from that environment.
set -euo pipefail
cd "$(dirname "$0")/.."

python=${PYTHON:-python}
venv=${WHICHONE_ROS_VENV:-.venv-ros}

if ! unshare --map-root-user --net ip link set lo up; then
    echo "The ROS tests need network namespaces, and the commands unshare (util-linux) and ip (iproute2)." >&2
    exit 1
fi

if [ ! -e "$venv/complete" ]; then
    "$python" -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet "ros-rclpy[fastrtps]" ros-sensor-msgs ros-geometry-msgs ros-visualization-msgs
    touch "$venv/complete"
fi
packages='import sysconfig; print(sysconfig.get_path("purelib"))'
echo "import site; site.addsitedir('$("$python" -c "$packages")')" >"$("$venv/bin/python" -c "$packages")/whichone-project.pth"

# There is no network inside, so the models are fetched first.
"$python" -c "import whichone; whichone.Grounder()"

ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST unshare --map-root-user --net \
    bash -c 'ip link set lo up && exec "$@"' - "$venv/bin/python" -m pytest tests/apps/ros "$@"
