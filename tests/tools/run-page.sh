#!/usr/bin/env bash
# run-page.sh PAGE SCRIPT [WIDTH]: opens a report in headless Chromium with SCRIPT at its end, and
# prints the lines that the script and the page write to the console, errors included.

set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
{ cat "$1" && echo '<script>' && cat "$2" && echo '</script>'; } >"$scratch/page.html"

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync "--user-data-dir=$scratch/profile"
  "--window-size=${3:-1280},900" --enable-logging=stderr --dump-dom)
((EUID != 0)) || flags+=(--no-sandbox)
chromium "${flags[@]}" "file://$scratch/page.html" 2>&1 >/dev/null |
  sed -En 's/.*:CONSOLE[^]]*\] "(.*)", source: .*/\1/p'
