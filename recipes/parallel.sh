#!/usr/bin/env bash
# Scans a tree in shards with GNU parallel, then merges them.
#
#   recipes/parallel.sh TREE SHARDS WORK_DIR [OPTION OF parallel...]
#
# The report is WORK_DIR/report.json and the index WORK_DIR/index; the exit code is the merge's.
# To use other machines, add for instance `--sshloginfile hosts --workdir .`; each needs the same
# irscan, and TREE and WORK_DIR at the same paths. A shard that is killed is tried again, and a
# second run of the script reads only what is missing or has changed.
set -euo pipefail

if (($# < 3)); then
  echo "usage: $0 TREE SHARDS WORK_DIR [OPTION OF parallel...]" >&2
  exit 2
fi
tree=$1 shards=$2 work=$3
shift 3
irscan=${IRSCAN:-irscan}
mkdir -p "$work"

indexes=()
for ((shard = 0; shard < shards; shard++)); do
  indexes+=("$work/shard-$shard")
done

# A shard has done its work if it exits with 2 or less: the merge reports all that it found.
# shellcheck disable=SC2016 # the shell that parallel starts expands these
seq 0 $((shards - 1)) | parallel --retries 3 --joblog "$work/jobs.log" "$@" --quote sh -c \
  '"$1" scan "$2" --shard "$4/$5" --index "$3/shard-$4" -j1 -o /dev/null; [ $? -le 2 ]' \
  shard "$irscan" "$tree" "$work" {} "$shards" || {
  echo "some shards failed three times; see $work/jobs.log" >&2
  exit 2
}

exec "$irscan" merge "${indexes[@]}" --index "$work/index" --report=json -o "$work/report.json"
