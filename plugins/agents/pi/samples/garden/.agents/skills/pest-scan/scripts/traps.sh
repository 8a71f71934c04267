#!/bin/sh
awk -F, 'NR > 1 && $2 > 20 { print $1 ": " $3 }' "$1"
