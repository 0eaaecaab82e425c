#include "tests/durability/story.hpp"

#include <random>

namespace troupe {

namespace {

table_name named(const std::string& table) {
    return table_name::parse(table);
}

table_contents read_table(driven_node& subject, const std::string& table) {
    table_contents found;
    const table_entry_ptr entry = subject.catalog()->table(named(table));
    found.enabled = entry->enabled;
    for (const family_schema& family : entry->schema->families) {
        found.families.insert(family.name);
    }
    if (!found.enabled) {
        subject.administer(admin::enable_table{named(table)});
    }
    subject.scan(table, [&](const row_view& row) {
        for (const cell& each : row.cells) {
            found.rows[std::string(row.key)]
                      [{std::string(each.family), std::string(each.qualifier)}] = each.value;
        }
    });
    if (!found.enabled) {
        subject.administer(admin::disable_table{named(table)});
    }
    return found;
}

/// Adds steps to a story, and follows them in a model.
class author {
public:
    author(story& told, std::uint64_t seed) : told_(told), random_(seed) {
        told_.after.push_back(model_);
    }

    void write_story() {
        create("main", {"row 3"});
        writes("main", 12);
        request("flush", admin::flush{{named("main")}});
        writes("main", 8);
        request("split at a key", admin::split{{named("main")}, "row 6"});
        writes("main", 6);

        model_.snapshots["kept"] = model_.tables["main"];
        request("take a snapshot", admin::take_snapshot{"kept", named("main")});
        writes("main", 6);
        request("flush", admin::flush{{named("main")}});
        request("compact", admin::compact{{named("main")}, true});
        model_.tables["copy"] = model_.snapshots["kept"];
        request("clone", admin::clone_snapshot{"kept", named("copy")});
        writes("copy", 4);
        writes("main", 4);
        told_.middle = told_.steps.size();

        change_families();
        request("split in the middle", admin::split{{named("main")}});
        writes("main", 4);
        merge_first_regions();
        writes("main", 4);
        restore_truncate_and_drop();
        model_.snapshots.erase("kept");
        request("drop a snapshot", admin::drop_snapshot{"kept"});
        writes("main", 4);
    }

private:
    void add(story::step next) {
        told_.steps.push_back(std::move(next));
        told_.after.push_back(model_);
    }

    void request(std::string name, const admin_request& change) {
        add({std::move(name), [change](driven_node& subject) { subject.administer(change); }});
    }

    void create(const std::string& table, std::vector<std::string> split_keys) {
        const table_schema schema{
            named(table), {{"a", {{"BLOCKSIZE", "2048"}}}, {"b", {{"COMPRESSION", "LZ4"}}}}};
        model_.tables[table].families = {"a", "b"};
        request("create", admin::create_table{schema, std::move(split_keys)});
    }

    void change_families() {
        table_contents& copy = model_.tables["copy"];
        copy.families.erase("b");
        for (auto& [row, cells] : copy.rows) {
            std::erase_if(cells, [](const auto& each) { return each.first.first == "b"; });
        }
        std::erase_if(copy.rows, [](const auto& row) { return row.second.empty(); });
        request("drop a family", admin::drop_family{named("copy"), "b"});
        copy.families.insert("b");
        request("add a family", admin::add_family{named("copy"), {"b"}});
        writes("copy", 3);
    }

    void merge_first_regions() {
        add({"merge", [](driven_node& subject) {
                 const auto regions = subject.catalog()->table(named("main"))->regions;
                 subject.administer(admin::merge{{regions[0].id, regions[1].id}});
             }});
    }

    void disable_copy() {
        model_.tables["copy"].enabled = false;
        request("disable", admin::disable_table{named("copy")});
    }

    void restore_truncate_and_drop() {
        table_contents& copy = model_.tables["copy"];
        model_.snapshots["before"] = copy;
        request("take a snapshot", admin::take_snapshot{"before", named("copy")});
        writes("copy", 3);
        disable_copy();
        copy.rows = model_.snapshots["before"].rows;
        request("restore", admin::restore_snapshot{"before"});
        copy.enabled = true;
        request("enable", admin::enable_table{named("copy")});
        writes("copy", 2);
        disable_copy();
        copy = {.families = copy.families};
        request("truncate", admin::truncate_table{named("copy")});
        writes("copy", 2);
        disable_copy();
        model_.tables.erase("copy");
        request("drop", admin::drop_table{named("copy")});
    }

    void writes(const std::string& table, int count) {
        for (int index = 0; index < count; ++index) {
            auto& rows = model_.tables[table].rows;
            mutation change{.row = "row " + std::to_string(random_() % 9)};
            const std::uint64_t choice = random_() % 8;
            if (choice == 0) {
                change.kind = mutation_kind::remove;
                rows.erase(change.row);
            } else if (choice < 4) {
                increment(change, rows[change.row][{"a", "count"}]);
            } else {
                put(change, rows[change.row]);
            }
            const bool counts = change.kind == mutation_kind::increment;
            const write asked{.mutations = {change}, .nonce = {1, counts ? ++last_nonce_ : 0}};
            add({"write", [table, asked](driven_node& subject) { subject.execute(table, asked); },
                 counts && table == "main"});
        }
    }

    static void increment(mutation& change, std::string& counter) {
        change.kind = mutation_kind::increment;
        change.cells.add({"a", "count", encode_counter(1)});
        counter = encode_counter(decode_counter(counter).value_or(0) + 1);
    }

    template <class Cells>
    void put(mutation& change, Cells& cells) {
        for (const char* family : {"a", "b"}) {
            const std::string value =
                std::to_string(random_()) + std::string(random_() % 1500, *family);
            const std::string qualifier = std::to_string(random_() % 2);
            change.cells.add({family, qualifier, value});
            cells[{family, qualifier}] = value;
        }
    }

    story& told_;
    std::mt19937_64 random_;
    node_contents model_;
    std::uint64_t last_nonce_ = 0;
};

void drop(driven_node& subject, const table_name& table) {
    if (subject.catalog()->table(table)->enabled) {
        subject.administer(admin::disable_table{table});
    }
    subject.administer(admin::drop_table{table});
}

} // namespace

story::story(std::uint64_t seed) {
    author(*this, seed).write_story();
}

node_contents contents_of(driven_node& subject) {
    node_contents found;
    const catalog_ptr listed = subject.catalog();
    for (const auto& [name, table] : listed->tables) {
        if (name.name_space == "default") {
            found.tables[name.text()] = read_table(subject, name.text());
        }
    }
    for (const auto& [name, snapshot] : listed->snapshots) {
        subject.administer(admin::clone_snapshot{name, named("probe")});
        found.snapshots[name] = read_table(subject, "probe");
        drop(subject, named("probe"));
    }
    return found;
}

void drop_everything(driven_node& subject) {
    const catalog_ptr listed = subject.catalog();
    for (const auto& [name, table] : listed->tables) {
        if (name.name_space == "default") {
            drop(subject, name);
        }
    }
    for (const auto& [name, snapshot] : listed->snapshots) {
        subject.administer(admin::drop_snapshot{name});
    }
}

} // namespace troupe
