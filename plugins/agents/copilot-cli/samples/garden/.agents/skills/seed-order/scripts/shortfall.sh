#!/bin/sh
awk -F, 'NR > 1 && $2 < 10 { print $1 ": " (10 - $2) " packets (" $3 ")" }' "$1"
