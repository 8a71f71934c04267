#!/bin/sh
grep -q rows beds/*.md
