#!/bin/sh
# Scans one shard for the other recipes, and makes WORK_DIR/shard-I.done once its index is current.
#
#   shard.sh IRSCAN TREE WORK_DIR I N THREADS
#
# The exit code of a scan does not tell: findings and unreadable files are for the merge to report,
# while a full disk costs only a notice and leaves the index of an earlier run in place.
shard=$3/shard-$4
rm -f "$shard.done"
notices=$("$1" scan "$2" --shard "$4/$5" --index "$shard" -j "$6" 2>&1 >"$shard.txt")
status=$?
[ -z "$notices" ] || printf '%s\n' "$notices" >&2
case $notices in *"cannot write the index"*) exit 2 ;; esac
# A scan that is killed, or runs out of memory, writes no report.
[ $status -le 2 ] && [ -s "$shard.txt" ] && touch "$shard.done"
