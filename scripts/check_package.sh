#!/bin/sh
# Install cuedrop outside the checkout, from a wheel and from a git URL, and run `cuedrop paper`.
# Usage: check_package.sh PYTHON
set -eu

checkout=$(pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" -m build --outdir "$scratch/dist" >/dev/null
"$1" -m venv "$scratch/venv"
cd "$scratch"

for source in dist/*.whl "git+file://$checkout"; do
    echo "Installing from $source"
    venv/bin/pip install --quiet --disable-pip-version-check -c "$checkout/constraints.txt" "$source"
    venv/bin/cuedrop paper --out report
    test -s report/report.html
    venv/bin/pip uninstall --quiet --yes cuedrop
    rm -r report
done
