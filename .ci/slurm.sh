#!/usr/bin/env bash
# Tries `run --launcher` against a real Slurm of one node, which it installs, starts and stops.
#
# usage: slurm.sh BINARY
# It needs root on Debian 12, and `examples/llvm-host/install-compilers.sh 16`.
set -euo pipefail

fail() {
  echo "slurm.sh: $1" >&2
  exit 1
}

((EUID == 0)) || fail 'run it as root'

# This Slurm has no authentication, so it must listen on 127.0.0.1 alone. It listens on the address
# of the host's name: where that is another one, start again under the name localhost.
address=$(getent ahostsv4 "$(uname -n)" | awk 'NR == 1 { print $1 }') || true
if [[ $address != 127.0.0.1 ]]; then
  [[ $(uname -n) != localhost ]] || fail 'localhost is not 127.0.0.1'
  exec unshare --uts bash -c 'hostname localhost && exec "$@"' bash "$0" "$@"
fi

binary=$(realpath "$1")
repository=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
daemons=()
export SLURM_CONF=$scratch/slurm.conf

stop_slurm() {
  if ((${#daemons[@]})); then
    timeout 10 scancel --user root || true
    kill "${daemons[@]}" || true
    # slurmd sometimes hangs while it shuts down, so each daemon has ten seconds.
    for daemon in "${daemons[@]}"; do
      timeout 10 tail --pid "$daemon" --follow /dev/null || kill -KILL "$daemon" || true
    done
  fi
  rm -rf "$scratch"
}
trap stop_slurm EXIT

# wait_until WHAT COMMAND...: tries the command until it succeeds, for two minutes at most.
wait_until() {
  local deadline=$((SECONDS + 120))
  until "${@:2}"; do
    if ((SECONDS > deadline)); then
      tail "$scratch"/*.log >&2
      fail "waited in vain until $1"
    fi
    sleep 0.2
  done
}

node_is_idle() { [[ $(sinfo --noheader --format %T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
a_job_waits() { [[ -n $(squeue --noheader --states PENDING) ]]; }

install_slurm() {
  if ! hash slurmctld slurmd srun 2>/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      slurmctld slurmd slurm-client >/dev/null
  fi
}

start_slurm() {
  local port=$((20000 + RANDOM % 10000))
  mkdir "$scratch/state" "$scratch/spool"
  cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=$port
SlurmdPort=$((port + 1))
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1
SlurmdParameters=config_overrides
SlurmUser=root
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
NodeName=worker NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=16
PartitionName=main Nodes=worker Default=YES State=UP
CONF
  slurmctld -D >"$scratch/slurmctld.log" 2>&1 &
  daemons+=($!)
  slurmd -D -N worker >"$scratch/slurmd.log" 2>&1 &
  daemons+=($!)
  wait_until 'the node is idle' node_is_idle
}

# The checks work on a copy of the example without Clang 16's rows.
copy=$scratch/example
rows=$copy/rows/clang16-host.jsonl
campaign=("$binary" run clang16 host --catalog "$copy" --issue target-thread-limit)

a_refused_job_is_no_result() {
  if "${campaign[@]}" --launcher 'srun --partition none' 2>"$scratch/refused.log"; then
    fail 'a campaign of refused jobs succeeded'
  fi
  grep -i 'invalid partition' "$scratch/refused.log" || fail "Slurm's reason was not shown"
  [[ ! -e $rows ]] || fail 'a refused job left a row'
}

a_cancelled_job_is_no_result() {
  # On the node, this holds up the control's job until it is cancelled.
  cat >"$scratch/hold-the-control" <<HOLD
[[ \$* != *--control* ]] || { echo "\$SLURM_JOB_ID" >'$scratch/held' && sleep 600; }
exec "\$@"
HOLD
  "${campaign[@]}" --launcher "srun -N1 -n1 bash '$scratch/hold-the-control'" &
  local process=$!
  wait_until 'the control is on the node' test -s "$scratch/held"
  scancel "$(<"$scratch/held")"
  if wait "$process"; then fail 'a campaign with a cancelled job succeeded'; fi
  (($(wc -l <"$rows") == 1)) || fail 'the program alone should have a row'

  "${campaign[@]}" --launcher 'srun -N1 -n1'
  (($(wc -l <"$rows") == 2)) || fail 'the next campaign should run the control alone'
  tail -n 1 "$rows" | grep -q '"variant": *"control"' || fail 'the control has no row'
}

an_interrupt_empties_the_queue() {
  "${campaign[@]}" --all --launcher 'srun -N1 -n1 --begin now+1hour' &
  local process=$!
  wait_until 'a job waits' a_job_waits
  kill -TERM "$process"
  if wait "$process"; then fail 'an interrupted campaign succeeded'; fi
  wait_until 'the queue is empty' queue_is_empty
}

install_slurm
start_slurm

cp -r "$repository/examples/llvm-host" "$copy"
rm "$rows"
a_refused_job_is_no_result
a_cancelled_job_is_no_result
an_interrupt_empties_the_queue
"$repository/.ci/example.sh" "$binary" --launcher 'srun -N1 -n1' -j 4

echo 'All campaigns through Slurm went as they should.'
