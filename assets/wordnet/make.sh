#!/bin/sh
# make.sh DICT: writes words.txt.gz beside this script, from WordNet 3.0's dict folder.
set -eu
export LC_ALL=C
{
  cat "$1"/index.noun "$1"/index.verb "$1"/index.adj "$1"/index.adv |
    awk '/^[^ ]/ && $1 !~ /_/ { classes[$1] = classes[$1] $2 } END { for (word in classes) print word, classes[word] }'
  for class in noun:n verb:v adj:a adv:r; do
    awk -v class="${class#*:}" '$0 !~ /_/ { $1 = $1 " " class; print }' "$1/${class%:*}.exc"
  done
} | sort | gzip -9n > "$(dirname "$0")/words.txt.gz"
