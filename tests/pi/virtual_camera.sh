#!/bin/sh
# Tests the Pi camera's driver and the calibration page against real picamera2 on libcamera's virtual camera.
# Needs root, mmdebstrap, pip, chromium, povray and 1 GB. The Debian 13 root is kept in $1 and reused.
# DEBIAN_MIRROR overrides the mirror in this machine's apt sources.
set -eu
project=$(cd "$(dirname "$0")/../.." && pwd)
root=$(realpath -m "${1:-$project/build/virtual-camera}")
python=${PYTHON:-python3}

if [ ! -e "$root/complete" ]; then
    [ ! -e "$root" ] || { echo "$root is there but unfinished: remove it, and run this again." >&2; exit 1; }
    mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)}
    [ -n "$mirror" ] || { echo "Set DEBIAN_MIRROR, or run apt-get update." >&2; exit 1; }
    mkdir -p "$(dirname "$root")"
    mmdebstrap --variant=apt --skip=chroot/mount \
        --include=python3-numpy,python3-pil,python3-prctl \
        --include=python3-libcamera/trixie-backports,libcamera0.8/trixie-backports \
        trixie "$root" "deb $mirror trixie main" "deb $mirror trixie-backports main"
    "$python" -m pip install --quiet --no-deps --target "$root/opt/site" picamera2 PiDNG piexif videodev2
    "$python" -m pip install --quiet --no-deps --target "$root/opt/site" --python-version 3.13 --only-binary :all: \
        simplejpeg opencv-python-headless msgspec \
        scipy flask werkzeug jinja2 markupsafe itsdangerous blinker click tomlkit msgpack pyserial cobs rich
    touch "$root/complete"
fi

rm -rf "$root/opt/project"
mkdir -p "$root/opt/project"
cp -r "$project/calibration" "$project/onboard" "$project/firmware_protocol" "$root/opt/project"
cp "$project"/tests/pi/virtual_camera_*.py "$root/opt/project"
chroot "$root" env PYTHONPATH=/opt/site 'LIBCAMERA_LOG_LEVELS=*:FATAL' \
    timeout 120 python3 /opt/project/virtual_camera_checks.py

cd "$project"
VIRTUAL_CAMERA_ROOT=$root "$python" -m pytest -q tests/pi/virtual_camera_page.py
