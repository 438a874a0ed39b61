#!/bin/sh
# Runs the Pi install of docs/guide/install.md on arm64 Debian 12 under qemu, and compares it with this machine's.
# Needs mmdebstrap, qemu-user-static, git and 1.5 GB, but no binfmt. The Debian root is kept under $1 and reused.
# DEBIAN_MIRROR overrides the mirror in this machine's apt sources. PYTHON is the project's Python on this machine.
set -eu
project=$(cd "$(dirname "$0")/../.." && pwd)
python=${PYTHON:-$project/.venv/bin/python}
cache=$(realpath -m "${1:-$project/build/arm64}")

documented() {
    sed -e ':join' -e '/\\$/{N; s/\\\n//; b join}' "$project/docs/guide/install.md" | grep -m 1 -e "$1"
}
install=$(documented '^python3 -m venv --system-site-packages')
# picamera2 and lgpio come from Raspberry Pi's own archive, not Debian's.
packages=$(documented '^sudo apt install' | grep -o 'python3-[a-z0-9-]*' | grep -v -e picamera2 -e lgpio | paste -s -d ,)

root=$cache/root-$(echo "$packages" | cksum | cut -d ' ' -f 1)
if [ ! -e "$root/complete" ]; then
    mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)}
    [ -n "$mirror" ] || { echo "Set DEBIAN_MIRROR, or run apt-get update." >&2; exit 1; }
    rm -rf "$root"
    mkdir -p "$cache"
    mmdebstrap --variant=extract --arch=arm64 --skip=output/dev --include="$packages" \
        bookworm "$root" "deb $mirror bookworm main"
    # qemu prefers a file in the root to the host's, and the emulated board needs the host's ptys.
    rm -rf "${root:?}/dev"
    touch "$root/complete"
fi

# A venv links to this script and it keeps the link's name, so pip's own subprocesses are emulated too.
libraries=$root/usr/lib/aarch64-linux-gnu
rm -f "$root/usr/bin/python3"
cat > "$root/usr/bin/python3" <<END
#!/bin/sh
exec qemu-aarch64-static -cpu cortex-a53 -L "$root" -0 "\$0" \\
    -E "LD_LIBRARY_PATH=$libraries/blas:$libraries/lapack:$root/usr/lib" "$root/usr/bin/python3.11" "\$@"
END
chmod +x "$root/usr/bin/python3"

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
mkdir "$home/clone"
git -C "$project" ls-files -z --cached --others --exclude-standard |
    tar -C "$project" --null --ignore-failed-read -T - -c | tar -C "$home/clone" -x
(
    cd "$home/clone"
    python3() { "$root/usr/bin/python3" "$@"; }
    HOME=$home
    eval "$install"
)

cd "$home/clone"
OMNIPASS_ARM_VENV=$home/robot "$python" -m pytest -q -rP tests/pi/arm64_checks.py
