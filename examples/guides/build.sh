#!/bin/sh
# Stands in for a build. Each input of flags.json is in a variable of its name, and a status of 1 means "fails".
[ "$lto" = 1 ] && [ "$opt" = O3 ] && exit 1
[ "$cache" = on ] && [ "$jobs" -gt 16 ] && exit 1
exit 0
