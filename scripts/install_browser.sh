#!/bin/sh
# Find or install Chromium for the page tests. Usage: install_browser.sh PYTHON
set -u

for name in chromium chromium-browser google-chrome google-chrome-stable; do
    command -v "$name" >/dev/null && exit 0
done

# As root on Debian, as in a container, the system's build also brings the libraries it needs.
if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
    echo "Installing Chromium with apt-get."
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >/dev/null && exit 0
fi

"$1" -m playwright install chromium || echo "No browser could be installed, so the page tests cannot run."
