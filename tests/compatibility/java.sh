# shellcheck shell=bash
# Sourced by the scripts of this folder: HBase's jars from Maven, and how to run Java with them.

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/troupe

java_options=("-Dlog4j.configuration=file:$here/log4j.properties" -XX:+UseSerialGC
    -XX:TieredStopAtLevel=1 -Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true
    --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
    --add-exports java.security.jgss/sun.security.krb5=ALL-UNNAMED)
for package in java.io java.lang java.lang.reflect java.net java.nio java.util \
    java.util.concurrent jdk.internal.ref sun.nio.ch; do
    java_options+=(--add-opens "java.base/$package=ALL-UNNAMED")
done

# fetch_jars POM FOLDER MAVEN_OPTION...: puts the POM's dependencies in the folder, the first time.
fetch_jars() {
    if [[ ! -e $2/complete ]]; then
        echo "fetching jars into $2" >&2
        mkdir -p "$2"
        cp "$1" "$2/pom.xml"
        mvn --batch-mode --quiet --file "$2/pom.xml" "-DoutputDirectory=$2" "${@:3}" \
            dependency:copy-dependencies >&2 || return
        # Maven leaves its last line unfinished.
        echo >&2
        touch "$2/complete"
    fi
}

# jars ARTIFACT VERSION: prints the class path of an artifact of HBase.
jars() {
    fetch_jars "$here/pom.xml" "$cache/$1-$2" "-Dhbase.artifact=$1" "-Dhbase.version=$2" &&
        echo "$cache/$1-$2/*"
}

# The HBase that is the specification. Its endpoints bring its server and client with them.
reference_artifact=hbase-endpoint
reference_version=2.6.1-hadoop3

reference_jars() {
    jars "$reference_artifact" "$reference_version"
}

# python_for PACKAGE: prints an interpreter with what clients/PACKAGE requires. Each has its own
# environment, since their protobufs clash.
python_for() {
    local requirements=$here/clients/$1/requirements.txt environment
    environment=$cache/$1-$(sha256sum <"$requirements" | cut -c1-12)
    if [[ ! -e $environment/complete ]]; then
        python3 -m venv --clear "$environment" &&
            "$environment/bin/pip" install --quiet --disable-pip-version-check \
                -r "$requirements" >&2 || return
        touch "$environment/complete"
    fi
    echo "$environment/bin/python"
}

# print_site NAME=VALUE...: settings for Hadoop or HBase, as their XML files hold them.
print_site() {
    local setting
    echo '<configuration>'
    for setting; do
        echo "<property><name>${setting%%=*}</name><value>${setting#*=}</value></property>"
    done
    echo '</configuration>'
}

# await_line PID FILE PATTERN: waits until the process has written a matching line to the file.
await_line() {
    local deadline=$((SECONDS + 300))
    until grep -qs "$3" "$2"; do
        if ! kill -0 "$1" 2>/dev/null || ((SECONDS > deadline)); then
            tail -n 20 "$2" >&2
            return 1
        fi
        sleep 0.1
    done
}

# free_offset PORT...: a multiple of 100 that shifts all the ports to ones that are not in use.
free_offset() {
    local offset port
    for offset in $(seq 100 100 9900 | shuf); do
        for port; do
            if grep -qs "^ *[0-9]*: [0-9A-F]*:$(printf %04X $((port + offset))) " /proc/net/tcp{,6}; then
                continue 2
            fi
        done
        echo "$offset"
        return
    done
    return 1
}
