// What one caller may be shown, for the answers that a gateway makes from the catalog by itself.
// This class allows everything; a node that requires logins gives out stricter ones. Immutable.
#pragma once

#include <memory>
#include <string_view>

#include "protocol/model/catalog.hpp"
#include "protocol/model/permission.hpp"

namespace troupe {

class viewer {
public:
    virtual ~viewer() = default;

    /// Whether it holds one of the rights on all of the scope.
    virtual bool holds(rights /*any_of*/, const scope& /*where*/) const {
        return true;
    }

    /// Whether the table is listed and described: any right within it will do.
    virtual bool sees(const table_name& /*table*/) const {
        return true;
    }

    virtual bool sees(const snapshot_entry& /*snapshot*/) const {
        return true;
    }

    bool sees_properties(const std::string& name_space) const {
        return holds(rights::admin, {name_space});
    }

    // These record a refusal of the action and throw `error` (access_denied).

    void require(std::string_view action, rights any_of, const scope& where = {}) const {
        if (!holds(any_of, where)) {
            refuse(action, any_of, where);
        }
    }

    void require_sight(const table_name& table) const {
        if (!sees(table)) {
            refuse("describe_table", rights::all, scope::of(table));
        }
    }

    void require_properties(const std::string& name_space) const {
        require("describe_namespace", rights::admin, {name_space});
    }

private:
    virtual void refuse(std::string_view /*action*/, rights /*any_of*/,
                        const scope& /*where*/) const {}
};

using viewer_ptr = std::shared_ptr<const viewer>;

} // namespace troupe
