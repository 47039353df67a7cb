#!/bin/sh
set -e
cd "$(dirname "$0")"
regreport ols "yield ~ poly(rain, 8, raw=True)" potatoes.csv -o potatoes.html -o potatoes.pdf -o potatoes.json
