#!/bin/sh
# Puts GM Tracker in this user's menu and has .encounter and .campaign files open with it.
# Run it from the bundle's folder, or give it the path of an installed gmtracker.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
program=$(realpath "${1:-$here/gmtracker}")
[ -x "$program" ] || { echo "There is no program at $program" >&2; exit 1; }
icon=$here/gmtracker.svg
[ -f "$icon" ] || icon=$here/../../resources/icons/gmtracker.svg
data=${XDG_DATA_HOME:-$HOME/.local/share}

mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
cp "$icon" "$data/icons/hicolor/scalable/apps/"
cp "$here/gmtracker-mime.xml" "$data/mime/packages/"
{ grep -v '^Exec=' "$here/gmtracker.desktop"; printf 'Exec="%s" %%f\n' "$program"; } > "$data/applications/gmtracker.desktop"
if command -v update-mime-database > /dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database > /dev/null; then update-desktop-database "$data/applications"; fi
echo "GM Tracker is in the menu, and opens .encounter and .campaign files."
