#!/bin/sh
# Compiles one line with the options in ASKTREE_INPUT, and fails if tsc rejects them.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
echo 'export const answer: number = 42;' >"$folder/main.ts"
printf '{"compilerOptions": %s}' "$ASKTREE_INPUT" >"$folder/tsconfig.json"
"$(dirname "$0")/../../node_modules/.bin/tsc" --project "$folder" --lib es5 || exit 1
