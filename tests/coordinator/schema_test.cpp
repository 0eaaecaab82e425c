#include <boost/test/unit_test.hpp>

#include "protocol/model/schema_attributes.hpp"
#include "protocol/model/schema_codec.hpp"
#include "protocol/model/schema_split_policy.hpp"
#include "tests/coordinator/fake_cluster.hpp"

using namespace troupe;

namespace {

table_schema resolved(attribute_map table, attribute_map family = {}) {
    table_schema schema = schema_of("t", std::move(table));
    schema.families[0].attributes = std::move(family);
    resolve(schema);
    return schema;
}

/// Whether the attributes are refused with a message that holds `culprit`.
bool blames(std::string_view culprit, const attribute_map& table, const attribute_map& family) {
    const auto outcome = attempt([&] { return resolved(table, family); });
    return !outcome.ok() && std::string(outcome.error().what()).find(culprit) != std::string::npos;
}

} // namespace

BOOST_AUTO_TEST_SUITE(schemas)

BOOST_AUTO_TEST_CASE(table_names_follow_hbase) {
    for (const char* good : {"t", "_t-1.x", "n:t", "größe", "表:表", "1"}) {
        BOOST_TEST(table_name::parse(good).text() == good);
    }
    BOOST_TEST(table_name::parse("default:t").text() == "t");
    for (const char* bad : {"", "a b", ".t", "-t", "n:", ":t", "a:b:c", "n-1:t", "zookeeper", "t€",
                            "t\xff", "t\xc3"}) {
        BOOST_CHECK_THROW(table_name::parse(bad), error);
    }
    BOOST_CHECK_THROW(table_name::parse(std::string("a\0b", 3)), error);
    for (const char* bad : {"", ".f", "a:b", "a/b", "a\n", "recovered.edits"}) {
        BOOST_CHECK_THROW(check_family_name(bad), error);
    }
}

BOOST_AUTO_TEST_CASE(sizes_and_intervals_are_read_as_people_and_hbase_write_them) {
    BOOST_TEST(parse_size("8192 B (8KB)").value() == 8192);
    BOOST_TEST(parse_size("1gb 512 MB").value() == 1536 << 20);
    BOOST_TEST(parse_interval("1 day 2 HOURS").value().count() == 93'600);
    BOOST_TEST(parse_interval("90 SECONDS (1 MINUTE 30 SECOND)").value().count() == 90);
    for (const char* bad : {"", "KB", "1.5GB", "1 2", "1 B (2 B)", "(", "1 (", "99999999999TB"}) {
        BOOST_TEST(!parse_size(bad), bad);
    }
}

BOOST_AUTO_TEST_CASE(attributes_become_settings_and_stay_readable_to_java) {
    const table_schema schema =
        resolved({{"READONLY", "TRUE"}, {"DURABILITY", "async_wal"}, {"team", "Buying"}},
                 {{"TTL", "1 DAY"},
                  {"COMPRESSION", "gz"},
                  {"BLOCKSIZE", "8KB"},
                  {"KEEP_DELETED_CELLS", "TTL"}});
    const family_schema& family = schema.families[0];
    BOOST_TEST((schema.settings.read_only && schema.settings.durability == durability::async_wal));
    BOOST_TEST(family.settings.time_to_live.count() == 86'400'000);
    BOOST_TEST((family.settings.compression == compression::zstandard));
    BOOST_TEST((family.settings.keep_deleted_cells == keep_deleted::until_expired));
    BOOST_TEST(family.attributes.at("TTL") == "86400");
    BOOST_TEST(family.attributes.at("BLOCKSIZE") == "8192");
    BOOST_TEST(schema.attributes.at("DURABILITY") == "ASYNC_WAL");
    BOOST_TEST(schema.attributes.at("team") == "Buying");
    BOOST_TEST((resolved({}).families[0].settings.time_to_live == cell::forever));
}

BOOST_AUTO_TEST_CASE(bad_and_unsafe_attributes_are_refused_by_name) {
    const std::vector<std::pair<std::string, std::string>> of_family{
        {"VERSIONS", "0"},         {"VERSIONS", "many"},
        {"MIN_VERSIONS", "2"},     {"TTL", "0"},
        {"TTL", "soon"},           {"BLOCKSIZE", "17MB"},
        {"BLOCKSIZE", "0"},        {"COMPRESSION", "ZIP"},
        {"IN_MEMORY", "yes"},      {"REPLICATION_SCOPE", "-1"},
        {"DFS_REPLICATION", "-1"}, {"ENCRYPTION", "AES"}};
    for (const auto& [name, value] : of_family) {
        BOOST_TEST(blames(name, {}, {{name, value}}), name);
    }
    BOOST_TEST(blames("MAX_FILESIZE", {{"MAX_FILESIZE", "1024"}}, {}));
    BOOST_TEST(blames("REGION_REPLICATION", {{"REGION_REPLICATION", "0"}}, {}));
    BOOST_TEST(blames("COPIES", {{"COPIES", "0"}}, {}));
    BOOST_TEST(blames("COPIES", {{"COPIES", "65"}}, {}));
    BOOST_TEST(blames("my.Policy", {{"SPLIT_POLICY", "my.Policy"}}, {}));
    BOOST_TEST(blames("my.Observer", {{"coprocessor$1", "a.jar|my.Observer|1|"}}, {}));
    BOOST_TEST(blames("my.Observer", {{"hbase.coprocessor.region.classes", "my.Observer"}}, {}));
    BOOST_TEST(blames("visibility labels", {{"COPROCESSOR$2", "|a.VisibilityController|1|"}}, {}));
    BOOST_CHECK_NO_THROW(resolved(
        {{"coprocessor$1", "|org.apache.hadoop.hbase.coprocessor.AggregateImplementation|1|"},
         {"MEMSTORE_FLUSHSIZE", "0"},
         {"hbase.table.sanity.checks", "false"}}));
}

BOOST_AUTO_TEST_CASE(copies_are_three_or_as_many_as_the_read_replicas_unless_given) {
    BOOST_TEST(resolved({}).settings.copies == 3);
    BOOST_TEST(resolved({{"REGION_REPLICATION", "2"}}).settings.copies == 3);
    BOOST_TEST(resolved({{"REGION_REPLICATION", "5"}}).settings.copies == 5);
    const table_settings both = resolved({{"REGION_REPLICATION", "5"}, {"COPIES", "1"}}).settings;
    BOOST_TEST((both.copies == 1 && both.read_replicas == 5));
}

BOOST_AUTO_TEST_CASE(growing_policies_split_small_tables_sooner) {
    const auto limit = [](const char* name, std::size_t regions) {
        const attribute_map attributes{{"SPLIT_POLICY", name}, {"MEMSTORE_FLUSHSIZE", "1MB"}};
        return split_policy(resolved(attributes)).size_limit(regions, 100 << 20) >> 20;
    };
    BOOST_TEST(limit("ConstantSizeRegionSplitPolicy", 1) == 100);
    BOOST_TEST(limit("SteppingSplitPolicy", 1) == 2);
    BOOST_TEST(limit("SteppingSplitPolicy", 2) == 100);
    BOOST_TEST(limit("IncreasingToUpperBoundRegionSplitPolicy", 3) == 54);
    BOOST_TEST(limit("IncreasingToUpperBoundRegionSplitPolicy", 4) == 100);
}

BOOST_FIXTURE_TEST_CASE(a_mutated_catalog_decodes_to_a_sound_one_or_is_refused, fake_cluster) {
    create("t", {"c", "m"}, {{"MAX_FILESIZE", "1GB"}, {"READONLY", "true"}});
    run(admin::add_family{named("t"), {"g", {{"TTL", "60"}}, {{"tuning", "1"}}}});
    run(admin::take_snapshot{"s", named("t")});
    const std::string bytes = encode(*host.published);
    BOOST_TEST((encode(decode_catalog(bytes)) == bytes));
    BOOST_TEST(decode_table_entry(encode(entry("t"))).schema->settings.read_only);

    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 5000; ++round) {
        std::string mutated = bytes.substr(0, round % 10 == 0 ? 1 + random() % bytes.size() : ~0U);
        for (unsigned changes = 1 + random() % 3; changes > 0; --changes) {
            mutated[random() % mutated.size()] = static_cast<char>(random());
        }
        const auto decoded = attempt([&] { return decode_catalog(mutated); });
        refused += decoded.ok() ? 0 : 1;
        if (decoded.ok()) {
            for (const auto& [name, table] : decoded.value().tables) {
                BOOST_TEST_REQUIRE(table->region_holding("k").range.contains("k"));
            }
        }
    }
    BOOST_TEST(refused > 1000);
}

BOOST_AUTO_TEST_SUITE_END()
