# shellcheck shell=bash
# Sourced by scripts that write HFiles.

bulk_load=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=tests/compatibility/java.sh
source "$bulk_load/../compatibility/java.sh"

# compile FOLDER [SOURCE...]: the classes of this folder and any others, for `run_java`.
compile() {
    local codec folder
    class_path=$1:$(reference_jars)
    for codec in lz4 zstd; do
        folder=$(dirname "$(jars "hbase-compression-$codec" "${reference_version%-hadoop3}")")
        class_path+=$(printf ':%s' "$folder"/*{compression,"$codec"}*.jar)
    done
    javac -J-XX:TieredStopAtLevel=1 -proc:none -nowarn -XDsuppressNotes -d "$1" -cp "$class_path" \
        "$bulk_load"/*.java "${@:2}"
}

# run_java MAIN ARGUMENT...
run_java() {
    java "${java_options[@]}" -Dlevel=OFF -cp "$class_path" "$@"
}
