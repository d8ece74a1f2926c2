#!/bin/sh
# Run the pages' tests in the system's Firefox. Usage: test_in_firefox.sh PYTHON [PYTEST OPTIONS]
set -eu
python=$1
shift

CUEDROP_FIREFOX=$(command -v firefox-esr || command -v firefox) || {
    echo "Install Firefox first, for example with: apt-get install firefox-esr" >&2
    exit 1
}
export CUEDROP_FIREFOX

# The pinned Playwright sends a WebDriver BiDi command that Firefox 153 and 157 lack. 1.60 does not.
older=$(mktemp -d)
trap 'rm -rf "$older"' EXIT
"$python" -m pip install --quiet --disable-pip-version-check --target "$older" playwright==1.60.0
PYTHONPATH=$older${PYTHONPATH:+:$PYTHONPATH} "$python" -m pytest tests/web -m browser "$@"
