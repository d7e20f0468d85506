#!/usr/bin/env bash
# The tests render with OpenGL, drive browsers, load the RealSense SDK, emulate an older processor and build ROS messages.
# Installs what that takes where it can, and else names it.
set -euo pipefail

packages=(libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri chromium firefox-esr libusb-1.0-0 iproute2 qemu-user cmake ninja-build g++)

if ! command -v dpkg >/dev/null; then
  echo "The tests need your system's counterparts of these Debian packages: ${packages[*]}" >&2
  exit 0
fi
missing=()
for package in "${packages[@]}"; do
  dpkg --status "$package" >/dev/null 2>&1 || missing+=("$package")
done
if [ ${#missing[@]} -eq 0 ]; then
  exit 0
elif [ "$(id -u)" -eq 0 ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
else
  echo "Some tests need system packages. Run: sudo apt-get install ${missing[*]}" >&2
fi
