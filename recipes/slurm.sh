#!/usr/bin/env bash
# Submits a Slurm job array that scans a tree in shards, and a job that then merges them.
#
#   recipes/slurm.sh TREE SHARDS WORK_DIR [OPTION OF sbatch...]
#
# The report is WORK_DIR/report.json and the index WORK_DIR/index. Every node needs the same irscan,
# and TREE and WORK_DIR at the same paths. If a shard is lost, WORK_DIR/merge.log names it; run it
# again, and the merge after it, with ONLY=3 (or ONLY=3,17) before the same command.
set -euo pipefail

if (($# < 3)); then
  echo "usage: $0 TREE SHARDS WORK_DIR [OPTION OF sbatch...]" >&2
  exit 2
fi
export IRSCAN=${IRSCAN:-irscan} TREE=$1 SHARDS=$2 WORK=$3
shift 3
mkdir -p "$WORK"
rm -f "$WORK/report.json"
cp "$(dirname "$0")/shard.sh" "$WORK" # where every node sees it
# Only shards marked as done are merged, so that one left by an earlier run never stands in.
[ -n "${ONLY:-}" ] || rm -f "$WORK"/shard-*.done

array=$(sbatch --parsable --job-name=irscan-shard --array="${ONLY:-0-$((SHARDS - 1))}" --requeue \
  --output="$WORK/shard-%a.log" "$@" <<'SHARD'
#!/bin/sh
exec sh "$WORK/shard.sh" "$IRSCAN" "$TREE" "$WORK" "$SLURM_ARRAY_TASK_ID" "$SHARDS" \
  "${SLURM_CPUS_PER_TASK:-1}"
SHARD
)

# After any end of the array, so that a lost shard is named rather than waited for.
sbatch --job-name=irscan-merge --dependency="afterany:${array%%;*}" --output="$WORK/merge.log" \
  "$@" <<'MERGE'
#!/usr/bin/env bash
indexes=()
for ((shard = 0; shard < SHARDS; shard++)); do
  [ -e "$WORK/shard-$shard.done" ] && indexes+=("$WORK/shard-$shard")
done
exec "$IRSCAN" merge "${indexes[@]}" --index "$WORK/index" --report=json -o "$WORK/report.json"
MERGE
