#!/usr/bin/env bash
# Install a wheel of this tree with the given Python, and run the commands' and the compiled code's tests from
# another folder, where only the wheel can be imported.
set -euo pipefail
python=${1:-python3}
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

rm -rf "$root/build/lib" # setuptools would ship whatever an earlier build left there.
"$python" -m venv "$scratch/venv"
"$scratch/venv/bin/pip" install --quiet --disable-pip-version-check "$root[workstation,test]"

mkdir "$scratch/élse where"
cd "$scratch/élse where"
cp -r "$root"/{tests,examples,pyproject.toml} .
export OMNIPASS_REAL_DATA=${OMNIPASS_REAL_DATA:-$root/../shared/data}
PATH="$scratch/venv/bin:$PATH" pytest --quiet --numprocesses 2 --dist worksteal \
    tests/{brain,trainer,world} tests/{match,vision}/test_commands.py tests/rehearsal/test_command.py \
    tests/selfplay/test_match_brain.py tests/shows/test_play.py tests/players/test_scripts.py \
    tests/arena/test_baselines.py tests/research/test_{async_q,gaussian_drill}.py tests/calibration/test_requests.py
