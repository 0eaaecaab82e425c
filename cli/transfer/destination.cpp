#include "cli/transfer/destination.hpp"

#include <fmt/core.h>

#include "protocol/model/schema_attributes.hpp"

namespace troupe::transfer {
namespace {

constexpr std::size_t max_new_families = 100;

} // namespace

destination::destination(client& node, const import_options& options)
    : node_(node), name_(table_name::parse(options.table)), plain_family_(options.family) {
    const catalog_ptr contents = node_.administer(admin::read_catalog{});
    if (!contents->tables.contains(name_)) {
        return;
    }
    const table_entry& table = *contents->table(name_);
    existing_ = table.schema;
    if (!table.enabled) {
        throw error(error_code::table_disabled,
                    fmt::format("table {} is disabled; enable it first", quote(name_.text())));
    }
    if (existing_->settings.read_only) {
        throw error(error_code::table_read_only,
                    fmt::format("table {} is read-only; alter it with READONLY => false",
                                quote(name_.text())));
    }
}

void destination::admit(column& named) {
    if (named.family.empty()) {
        named.family = choose_family(existing_.get(), plain_family_);
    }
    if (existing_) {
        check_has_family(*existing_, named.family);
    } else if (!families_.contains(named.family)) {
        check_family_name(named.family);
        if (families_.size() == max_new_families) {
            throw error(error_code::too_large,
                        fmt::format("the file names more than {} families; if that is meant, "
                                    "create the table first",
                                    max_new_families));
        }
        families_.insert(named.family);
        missing_.push_back({.name = named.family});
    }
}

std::string destination::prepare() {
    const std::vector<family_schema> added = std::exchange(missing_, {});
    if (added.empty()) {
        return {};
    }
    std::string names = added.size() == 1 ? "family" : "families";
    for (const family_schema& family : added) {
        names += (&family == &added.front() ? " " : ", ") + quote(family.name);
    }
    if (added.size() == families_.size()) {
        node_.administer(admin::create_table{{.name = name_, .families = added}});
        return fmt::format("Created table {} with {}.", quote(name_.text()), names);
    }
    for (const family_schema& family : added) {
        node_.administer(admin::add_family{name_, family});
    }
    return fmt::format("Added {}.", names);
}

} // namespace troupe::transfer
