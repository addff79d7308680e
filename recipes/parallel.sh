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
rm -f "$work/report.json"
cp "$(dirname "$0")/shard.sh" "$work" # where every machine sees it

indexes=()
for ((shard = 0; shard < shards; shard++)); do
  indexes+=("$work/shard-$shard")
done

seq 0 $((shards - 1)) | parallel --retries 3 --joblog "$work/jobs.log" "$@" --quote \
  sh "$work/shard.sh" "$irscan" "$tree" "$work" {} "$shards" 1 || {
  echo "some shards failed three times; see $work/jobs.log" >&2
  exit 2
}

exec "$irscan" merge "${indexes[@]}" --index "$work/index" --report=json -o "$work/report.json"
