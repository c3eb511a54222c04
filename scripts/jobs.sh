# Sourced after setup.sh. Runs shell functions in the background, and keeps each one's output in one piece.

declare -A jobs_beside

end_jobs() {
    local job
    for job in "${jobs_beside[@]}"; do kill -- "-$job" 2>/dev/null || true; done
    rm -rf "$job_logs"
}

# start FUNCTION NICENESS
start() {
    [ -n "${job_logs:-}" ] || { job_logs=$(mktemp -d) && trap end_jobs EXIT; }
    say "In the background: $1"
    # In a process group of its own, so that all of it can be ended.
    set -m
    (renice "$2" $BASHPID >/dev/null || true; TIMEFORMAT='It took %0R s, and %0U + %0S s of processor time'; time "$1") \
        </dev/null >"$job_logs/$1" 2>&1 &
    set +m
    jobs_beside[$1]=$!
}

# finish FUNCTION: waits for it, shows its output, and returns its status.
finish() {
    local status=0
    wait "${jobs_beside[$1]}" || status=$?
    unset "jobs_beside[$1]"
    say "From $1, at $SECONDS s:"
    cat "$job_logs/$1"
    return $status
}
