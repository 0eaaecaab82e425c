# shellcheck shell=bash
# Sourced by the gateways' benchmarks. It runs Troupe and a real HBase on loopback, and compares the
# CPU that each spends on the same client: Troupe's one process, and HBase's gateway with its master
# and region server. Troupe fsyncs and HBase does not. SECS (10) and WARM (30) size each workload.

bench=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=tests/compatibility/java.sh
source "$bench/../compatibility/java.sh"

offset=${OFFSET:-9200}
zookeeper_port=$((22181 + offset))
gateway_port=$((22184 + offset))
# The last of these win, so the JVMs run with their full compiler and usual collector.
tuned="-XX:-UseSerialGC -XX:TieredStopAtLevel=4 -XX:+UseG1GC"
declare -A server
work=$(mktemp -d)
trap '{ kill -9 "${server[@]}" && wait; } 2>/dev/null; rm -rf "$work"' EXIT

# start_servers [OPTION...]: the options are Troupe's.
# shellcheck disable=SC2120
start_servers() {
    "${TROUPE:-$bench/../../build/release/troupe}" serve --data "$work/troupe" \
        --port-offset "$offset" "$@" >"$work/troupe.log" 2>&1 &
    server[troupe]=$!
    _JAVA_OPTIONS="$tuned -Xmx4g" STOCK=1 \
        "$bench/../compatibility/hbase" "$work/hbase" "$zookeeper_port" >"$work/hbase.log" 2>&1 &
    server[hbase]=$!
    await_line "${server[troupe]}" "$work/troupe.log" '^ready'
    await_line "${server[hbase]}" "$work/hbase.log" 'Master has completed initialization'
}

# start_gateway USUAL_PORT ARTIFACT CLASS [ARGUMENT...]: replaces HBase's gateway, if one runs.
# USUAL_PORT is where Troupe serves the same.
start_gateway() {
    local class_path setting
    troupe_port=$(($1 + offset))
    # The gateways are published only for Hadoop 2, whose jars the reference's outrank.
    class_path=$(reference_jars):$(jars "$2" "${reference_version%-*}")
    if [[ -n ${server[gateway]:-} ]]; then
        { kill -9 "${server[gateway]}" && wait "${server[gateway]}"; } 2>/dev/null || true
    fi
    mkdir -p "$work/gateway"
    {
        echo '<configuration>'
        for setting in "hbase.zookeeper.quorum=127.0.0.1:$zookeeper_port" hbase.rest.host=127.0.0.1 \
            hbase.regionserver.thrift.ipaddress=127.0.0.1 hbase.{rest,thrift}.info.port=-1; do
            echo "<property><name>${setting%%=*}</name><value>${setting#*=}</value></property>"
        done
        echo '</configuration>'
    } >"$work/gateway/hbase-site.xml"
    _JAVA_OPTIONS="$tuned -Xmx1g" java "${java_options[@]}" -Dlevel=WARN \
        -cp "$work/gateway:$class_path" "${@:3}" -p "$gateway_port" start >"$work/gateway.log" 2>&1 &
    server[gateway]=$!
    until (exec 3<>"/dev/tcp/127.0.0.1/$gateway_port") 2>/dev/null; do
        kill -0 "${server[gateway]}" 2>/dev/null || { tail -n 20 "$work/gateway.log" >&2 && return 1; }
        sleep 0.2
    done
}

# on_both COMMAND...: runs `COMMAND... PORT` against each server, such as to load a table.
on_both() {
    "$@" "$troupe_port" && "$@" "$gateway_port"
}

# cpu_ticks SERVER...
cpu_ticks() {
    local name
    for name; do
        cat "/proc/${server[$name]}/stat"
    done | awk '{ ticks += $14 + $15 } END { print ticks }'
}

# measure "SERVER..." COMMAND...: prints the servers' CPU for each operation, in microseconds.
measure() {
    local names before operations
    read -ra names <<<"$1"
    before=$(cpu_ticks "${names[@]}")
    operations=$("${@:2}") || return
    awk -v ticks=$(($(cpu_ticks "${names[@]}") - before)) -v hertz="$(getconf CLK_TCK)" \
        -v operations="$operations" 'BEGIN { print ticks / hertz * 1e6 / operations }'
}

print_heading() {
    echo "| Workload | Server CPU, µs | HBase's | Ratio |"
    echo "|---|---|---|---|"
}

# compare LABEL COMMAND...: prints a row of the table. `COMMAND... PORT SECONDS` works for that long
# and prints how many operations it made. HBase is first warmed by the same work.
compare() {
    local ours theirs
    "${@:2}" "$gateway_port" "${WARM:-30}" >/dev/null
    theirs=$(measure "hbase gateway" "${@:2}" "$gateway_port" "${SECS:-10}")
    ours=$(measure troupe "${@:2}" "$troupe_port" "${SECS:-10}")
    awk -v label="$1" -v ours="$ours" -v theirs="$theirs" \
        'BEGIN { printf "| %s | %.2f | %.1f | %.1f |\n", label, ours, theirs, theirs / ours }'
}
