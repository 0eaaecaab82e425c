# shellcheck shell=bash
# Sourced by the scripts that run Hadoop's tools, in local mode and from their Maven jars. Those
# scripts work in a scratch folder of their own, which is the current one.

tools=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=tests/compatibility/java.sh
source "$tools/../compatibility/java.sh"
# shellcheck disable=SC2034
troupe=$(readlink -f "$tools/../../build/release/troupe")

# With no JNDI factory, TableInputFormat looks up servers' names in the hosts file and not in DNS.
tool_options=(-Xmx1g -Djava.naming.factory.initial=none -Dfile.encoding=UTF-8 -Dlevel=WARN)
for package in java.lang.invoke sun.util.calendar; do
    java_options+=(--add-opens "java.base/$package=ALL-UNNAMED")
done

# tool_jars TOOL: prints the class path of TOOL/pom.xml. Some classes are in two jars, so its order
# is fixed.
tool_jars() {
    local folder
    folder=$cache/$1-$(sha256sum <"$tools/$1/pom.xml" | cut -c1-12)
    fetch_jars "$tools/$1/pom.xml" "$folder" -DincludeScope=runtime || return
    printf '%s\n' "$folder"/*.jar | LC_ALL=C sort | paste -sd:
}

# site_file NAME KEY=VALUE...: writes conf/NAME-site.xml.
site_file() {
    mkdir -p conf
    print_site "${@:2}" >"conf/$1-site.xml"
}

# configure ZOOKEEPER_PORT
configure() {
    mkdir -p tmp classes
    site_file hbase hbase.zookeeper.quorum=127.0.0.1 "hbase.zookeeper.property.clientPort=$1"
    site_file core "hadoop.tmp.dir=$PWD/tmp"
    site_file mapred mapreduce.client.completion.pollinterval=200 \
        "mapreduce.jobtracker.staging.root.dir=$PWD/tmp"
}

# launch JARS ARGUMENT...: on Java 17.
launch() {
    java "${java_options[@]}" "${tool_options[@]}" "-Djava.io.tmpdir=$PWD/tmp" "-Duser.home=$PWD" \
        -cp "classes:conf:$1" "${@:2}"
}

# launch_on_java8 JARS ARGUMENT...: from JAVA8_HOME, or else from conda-forge.
launch_on_java8() {
    local home=${JAVA8_HOME:-$cache/jdk8}
    if [[ -z ${JAVA8_HOME:-} && ! -x $home/bin/java ]]; then
        micromamba create --quiet --yes --prefix "$home" --channel conda-forge openjdk=8 >&2 || {
            echo "this tool needs a Java 8 JDK: set JAVA8_HOME, or install micromamba" >&2
            return 1
        }
    fi
    "$home/bin/java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 "${tool_options[@]}" \
        "-Dlog4j.configuration=file:$here/log4j.properties" "-Djava.io.tmpdir=$PWD/tmp" \
        "-Duser.home=$PWD" -cp "classes:conf:$1" "${@:2}"
}

# compile JARS SOURCE...
compile() {
    javac -J-XX:TieredStopAtLevel=1 -proc:none -nowarn -XDsuppressNotes -d classes -cp "$1" "${@:2}"
}

# launch_spark JARS ARGUMENT...
launch_spark() {
    SPARK_LOCAL_IP=127.0.0.1 launch "$1" -Dlog4j.configuration= \
        "-Dlog4j.configurationFile=$tools/log4j2.properties" '-Dspark.master=local[2]' \
        -Dspark.ui.enabled=false -Dspark.driver.host=127.0.0.1 -Dspark.sql.shuffle.partitions=2 "${@:2}"
}
