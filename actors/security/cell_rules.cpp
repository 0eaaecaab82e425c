#include "actors/security/cell_rules.hpp"

#include <string>
#include <utility>

namespace troupe::security {

cell_rules::cell_rules(const clearance& caller, const table_schema& schema)
    : caller_(caller), schema_(schema), table_(scope::of(schema.name)),
      writes_somewhere_(has_any(caller.within(table_), rights::write)) {
    for (const family_schema& family : schema.families) {
        families_.emplace(family.name, caller.on(scope::of(schema.name, family.name)));
    }
}

std::optional<error> cell_rules::narrow(query& asked) {
    if (caller_.holds(rights::read, table_)) {
        return std::nullopt;
    }
    const family_selection whole;
    decltype(asked.families) allowed;
    for (const auto& [family, held] : families_) {
        const auto named = asked.families.find(family);
        if (named == asked.families.end() && !asked.families.empty()) {
            continue;
        }
        const family_selection& wanted = asked.families.empty() ? whole : named->second;
        if (has_any(held, rights::read)) {
            allowed.emplace(family, wanted);
        } else if (!asked.raw) { // A raw scan takes only whole families.
            for (auto& column :
                 caller_.columns_with(rights::read, scope::of(schema_.name, family))) {
                if (wanted.qualifiers.empty() || wanted.qualifiers.contains(column)) {
                    allowed[std::string(family)].qualifiers.insert(std::move(column));
                }
            }
        }
    }
    if (allowed.empty()) {
        const bool names_one = asked.families.size() == 1;
        return denial({names_one ? scope::of(schema_.name, asked.families.begin()->first) : table_,
                       rights::read});
    }
    asked.families = std::move(allowed);
    return std::nullopt;
}

std::optional<error> cell_rules::apply(operation& asked) {
    auto* read = std::get_if<get>(&asked);
    if (read == nullptr) {
        return check(std::get<write>(asked));
    }
    if (!last_narrowed_ || read->query != last_asked_) {
        auto narrowed = std::make_shared<query>(read->query ? *read->query : query());
        last_narrowing_refusal_ = narrow(*narrowed);
        last_asked_ = read->query;
        last_narrowed_ = std::move(narrowed);
    }
    read->query = last_narrowed_;
    return last_narrowing_refusal_;
}

std::optional<error> cell_rules::check(const write& asked) {
    if (!writes_somewhere_) {
        return denial({table_, rights::write});
    }
    for (const condition& each : asked.conditions) {
        if (auto refusal =
                each.filter ? require_every_family(rights::read)
                            : require(rights::read | rights::write, each.family, each.qualifier)) {
            return refusal;
        }
    }
    for (const mutation& change : asked.mutations) {
        if (auto refusal = check(change)) {
            return refusal;
        }
    }
    return std::nullopt;
}

std::optional<error> cell_rules::check(const mutation& change) {
    for (const cell& each : change.cells) {
        const bool is_for_family =
            each.type == cell_type::delete_family || each.type == cell_type::delete_family_version;
        if (auto refusal = is_for_family ? require(rights::write, each.family)
                                         : require(rights::write, each.family, each.qualifier)) {
            return refusal;
        }
    }
    return change.cells.empty() ? require_every_family(rights::write) : std::nullopt;
}

std::optional<error> cell_rules::require(rights needed, std::string_view family,
                                         std::optional<std::string_view> qualifier) {
    if (const auto known = families_.find(family);
        known != families_.end() && has_all(known->second, needed)) {
        return std::nullopt;
    }
    const scope where = scope::of(schema_.name, family, std::optional<std::string>(qualifier));
    const rights lacking = without(needed, caller_.on(where));
    if (lacking == rights::none) {
        return std::nullopt;
    }
    return denial({where, has_any(lacking, rights::read) ? rights::read : lacking});
}

std::optional<error> cell_rules::require_every_family(rights needed) {
    for (const auto& [family, held] : families_) {
        if (!has_all(held, needed)) {
            return denial({scope::of(schema_.name, family), needed});
        }
    }
    return std::nullopt;
}

error cell_rules::denial(const permission& lacking) {
    if (!last_denial_ || lacking != last_lacking_) {
        last_lacking_ = lacking;
        last_denial_ = caller_.denial(lacking.rights, lacking.scope);
    }
    return *last_denial_;
}

} // namespace troupe::security
