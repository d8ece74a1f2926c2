#!/bin/sh
# Build a wheel from the source archive, install it with only the dependencies that it declares,
# and use it outside the checkout.
# Usage: check_package.sh PYTHON
set -eu

checkout=$(pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" -m build --outdir "$scratch/dist" >/dev/null
"$1" -m venv --without-pip "$scratch/venv"
"$1" -m pip --python "$scratch/venv/bin/python" install --quiet --disable-pip-version-check \
    --no-compile -c "$checkout/constraints.txt" "$scratch"/dist/*.whl

cd "$scratch"
venv/bin/cuedrop paper --repeats 2 --queries 20 --workers 1 --out report >/dev/null
test -s report/report.html
echo "The wheel installs and runs."
