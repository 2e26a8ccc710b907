#!/bin/sh
# Draws the PNG icons again from icon.svg. Needs rsvg-convert and optipng.
set -eu
cd "$(dirname "$0")/../resources/icons"

# macOS wants a margin around the tile. Other systems want next to none.
rsvg-convert -w 1024 -o mac.png icon.svg
for size in 16 32 48 64 128 256 512; do
  sed 's/viewBox="0 0 1024 1024"/viewBox="72 72 880 880"/' icon.svg | rsvg-convert -w $size -o ${size}x$size.png
done
optipng -quiet -strip all ./*.png
