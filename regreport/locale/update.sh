#!/usr/bin/env bash
# Bring the catalogues up to date with the code, and compile them. Needs Babel.
set -euo pipefail
cd "$(dirname "$0")/../.."
messages=$(mktemp)
trap 'rm -f "$messages"' EXIT
pybabel -q extract -k counted:2,3 --add-location file --project regreport --version "" --msgid-bugs-address "" \
  -o "$messages" regreport
pybabel -q update -D regreport -i "$messages" -d regreport/locale -w 100 \
  --ignore-obsolete --ignore-pot-creation-date --no-fuzzy-matching
pybabel -q compile -D regreport -d regreport/locale
