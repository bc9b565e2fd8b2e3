#!/bin/sh
# Installs or upgrades Virgule for this user alone.
set -eu

here=$(dirname "$(readlink -f "$0")")
app="$HOME/.local/lib/virgule"
link="$HOME/.local/bin/virgule"
data="${XDG_DATA_HOME:-$HOME/.local/share}"

if [ ! -x "$here/virgule" ]; then
    echo "Run the install.sh in the folder of a built app." >&2
    exit 1
fi
mkdir -p "${app%/*}" "${link%/*}" "$data/applications" "$data/mime/packages" \
    "$data/icons/hicolor/scalable/apps"

# A copy that fails, as on a full disk, leaves the installed version whole.
rm -rf "$app.new"
trap 'rm -rf "$app.new"' EXIT
cp -RP "$here" "$app.new"
rm -rf "$app"
mv "$app.new" "$app"

if [ -e "$link" ] && [ "$(readlink "$link")" != "$app/virgule" ]; then
    echo "$link is another install, and is left as it is. This one is $app/virgule."
else
    ln -sf "$app/virgule" "$link"
fi

# A desktop entry escapes once for its quotes, and once more as a string.
quoted=$(printf '%s' "$app/virgule" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
{
    grep -v '^Exec=' "$app/desktop/virgule.desktop"
    printf 'Exec="%s" edit %%f\n' "$quoted"
} >"$data/applications/virgule.desktop"
cp "$app/desktop/virgule.svg" "$data/icons/hicolor/scalable/apps/"
cp "$app/desktop/virgule.xml" "$data/mime/packages/"
touch "$data/icons/hicolor"
update-mime-database "$data/mime" >/dev/null 2>&1 || true
update-desktop-database "$data/applications" >/dev/null 2>&1 || true

echo "Virgule is installed, and is in the applications menu. To remove it, run $app/uninstall.sh."
