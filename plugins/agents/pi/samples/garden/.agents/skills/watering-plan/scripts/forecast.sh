#!/bin/sh
# Usage: forecast.sh BEDS.csv [--settle]. With --settle, the moisture probes get two seconds first.
[ "$2" = --settle ] && sleep 2
awk -F, 'NR == 1 { next }
  $2 !~ /^[0-9]+$/ { print "no reading for " $1 " (" $3 ")" > "/dev/stderr"; exit 3 }
  { print $1 ": " (60 - $2) " litres (" $3 ")" }' "$1"
