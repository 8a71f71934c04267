#!/bin/sh
grep -E '[0-9]+ litres' "$1" || { echo "$1 gives no amounts" >&2; exit 1; }
