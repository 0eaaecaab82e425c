# shellcheck shell=bash
# Sourced by each tool's check. `run` gives it a scratch folder, and the server's OFFSET.
set -euo pipefail
# shellcheck source=tests/tools/tools.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/tools.sh"
configure $((2181 + ${OFFSET:?}))

# troupe COMMAND ARGUMENT...
troupe() {
    "$troupe" "$1" --connect "127.0.0.1:$((7710 + OFFSET))" "${@:2}"
}

# Runs the shell commands on standard input.
shell() {
    troupe shell -n
}

# expect_rows TABLE COLUMNS: compares them, as CSV, with standard input.
expect_rows() {
    troupe export "$1" "$1.rows" --format csv --columns "$2" --raw </dev/null
    diff - "$1.rows"
}

# Every version in the table, with its stamp.
versions() {
    shell <<<"scan '$1', VERSIONS => 10" | grep 'column='
}
