#!/usr/bin/env bash
# For a machine that reaches Debian's and Python's packages but no image registry: gives Podman stand-ins for
# the Dockerfile's two base images and for nginx's. The one to build in has the wheels, so it needs no network.
# Run as root on Debian, from the repository's root.
set -euo pipefail

root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
debootstrap --variant=minbase --include=python-is-python3,python3-venv,python3-dev,gcc,libc6-dev bookworm "$root" >/dev/null
rm "$root"/var/cache/apt/archives/*.deb
python3 -m pip download --quiet --only-binary :all: --dest "$root/wheels" -r requirements.txt setuptools cython

path=(--change 'ENV PATH=/usr/local/bin:/usr/bin:/bin')
tar -C "$root" -c . |
    podman import --quiet "${path[@]}" --change 'ENV PIP_NO_INDEX=1' --change 'ENV PIP_FIND_LINKS=/wheels' - bytetell-stand-in:build
tar -C "$root" -c --exclude=./wheels --exclude=./usr/include --exclude=./usr/lib/gcc --exclude='./usr/bin/*gcc*' . |
    podman import --quiet "${path[@]}" - bytetell-stand-in:slim

mkdir "$root/context"
cp /usr/sbin/nginx "$root/context"
printf 'FROM bytetell-stand-in:slim\nCOPY nginx /usr/bin/\nRUN /usr/sbin/useradd --system nginx\n' |
    podman --runtime runc build --quiet --network none --tag bytetell-stand-in:nginx --file - "$root/context"
