#!/bin/sh
# Removes what install.sh added. Projects, autosaves, corrections and settings stay.
set -eu

app="$HOME/.local/lib/virgule"
link="$HOME/.local/bin/virgule"
data="${XDG_DATA_HOME:-$HOME/.local/share}"

if [ "$(readlink "$link")" = "$app/virgule" ]; then
    rm "$link"
fi
rm -f "$data/applications/virgule.desktop" "$data/mime/packages/virgule.xml" \
    "$data/icons/hicolor/scalable/apps/virgule.svg"
rm -rf "$app"
update-mime-database "$data/mime" >/dev/null 2>&1 || true
update-desktop-database "$data/applications" >/dev/null 2>&1 || true

echo "Virgule is removed. Your autosaves, corrections and settings are still in $data/Virgule."
