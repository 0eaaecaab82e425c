// The znode /troupe/NAME is the head. It names a generation, whose parts are its children: a whole
// catalog in chunks, and then a difference each. A write commits by setting the head at the version
// that it read. See docs/formats.md.
#include "actors/peer/zookeeper_store.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <mutex>

#include <fmt/core.h>

#include "actors/peer/zookeeper_session.hpp"
#include "persistence/files/checksum.hpp"
#include "protocol/model/digits.hpp"
#include "protocol/model/error.hpp"
#include "protocol/model/schema_codec.hpp"

namespace troupe {

namespace {

constexpr const char* root_path = "/troupe";
constexpr std::string_view magic = "TROUPZK1";
constexpr std::size_t max_part_size = 512 << 10; ///< ZooKeeper takes requests of under 1 MB.
constexpr std::uint64_t max_differences = 128;
constexpr std::size_t max_name_size = 100;
constexpr std::size_t removals_per_request = 1000;

struct head {
    std::string cluster_id;
    std::uint64_t version = 0; ///< The catalog's. Zero if there is none.
    /// The version that the generation's first write replaced, a dash, and a random number.
    std::string generation;
    std::uint64_t chunks = 0;
    std::uint64_t parts = 0;
    std::uint64_t sum = 0; ///< Of the last part, seeded with that of the one before.

    void add_part(std::string_view bytes) {
        ++parts;
        sum = checksum(bytes, sum);
    }

    std::string encode() const {
        std::string bytes(magic);
        append_sized(bytes, cluster_id);
        append_sized(bytes, generation);
        for (const std::uint64_t number : {version, chunks, parts, sum}) {
            append_varint(bytes, number);
        }
        append_varint(bytes, checksum(bytes, 0));
        return bytes;
    }

    /// Throws `error` unless `encode` made the bytes.
    static head decode(std::string_view bytes) {
        checked_reader in(bytes);
        in.take(magic.size());
        head found;
        found.cluster_id = in.sized();
        found.generation = in.sized();
        for (std::uint64_t* number : {&found.version, &found.chunks, &found.parts, &found.sum}) {
            *number = in.varint();
        }
        if (found.encode() != bytes) {
            checked_reader::throw_malformed();
        }
        return found;
    }

    bool operator==(const head&) const = default;
};

struct stored_head {
    head value;
    std::optional<std::int32_t> znode_version; ///< Nothing if there is no znode.
};

class zookeeper_store final : public catalog_store {
public:
    zookeeper_store(const std::string& hosts, const std::string& name,
                    const zookeeper_access& access)
        : session_(hosts, access), path_(fmt::format("{}/{}", root_path, name)),
          needs_protection_(!access.secret.empty()) {}

    catalog_ptr load() override {
        const std::scoped_lock lock(mutex_);
        head wanted = read_head().value;
        while (wanted.version != 0 && !catch_up(wanted)) {
            // A writer removes a generation's parts once it has started another.
            const head newer = read_head().value;
            if (newer.generation == wanted.generation) {
                throw_damaged("a part is missing");
            }
            wanted = newer;
        }
        return wanted.version != 0 ? known_ : nullptr;
    }

    void compare_and_set(const catalog_ptr& before, const catalog_ptr& next) override {
        const std::scoped_lock lock(mutex_);
        stored_head stored = read_head();
        if (stored.value.version != (before ? before->version : 0) ||
            (before && stored.value.cluster_id != before->cluster_id)) {
            throw_changed();
        }
        if (!stored.znode_version) {
            make_head();
        }

        head written = stored.value;
        std::string last_part;
        const bool has_room = before && written.parts - written.chunks < max_differences;
        if (has_room) {
            last_part = encode_difference(*before, *next);
        }
        if (!has_room || last_part.size() > max_part_size) {
            last_part = start_generation(written, encode(*next));
        }
        const std::string last_path = part_path(written, written.parts);
        written.add_part(last_part);
        written.cluster_id = next->cluster_id;
        written.version = next->version;
        if (!session_.commit(
                {{znode_action::set, path_, written.encode(), stored.znode_version.value_or(0)},
                 {znode_action::create, last_path, last_part}})) {
            throw_changed();
        }
        known_ = next;
        known_head_ = written;
        if (written.generation != stored.value.generation) {
            // What a failure leaves goes with the next generation.
            attempt([&] { return remove_dead_parts(written); });
        }
    }

private:
    std::string part_path(const head& of, std::uint64_t number) const {
        return fmt::format("{}/{}-{}", path_, of.generation, number);
    }

    stored_head read_head() {
        session_.sync();
        const std::optional<znode> found = session_.get(path_);
        if (!found) {
            return {};
        }
        protect_once();
        const auto value =
            attempt([&] { return found->data.empty() ? head{} : head::decode(found->data); });
        if (!value.ok()) {
            throw_damaged("it is not the head of a catalog that this version reads");
        }
        return {value.value(), found->version};
    }

    /// The cluster may have begun without a secret.
    void protect_once() {
        if (!needs_protection_) {
            return;
        }
        session_.protect(path_);
        for (const std::string& name : session_.children(path_)) {
            session_.protect(fmt::format("{}/{}", path_, name));
        }
        needs_protection_ = false;
    }

    /// False if a part is missing.
    bool catch_up(const head& wanted) {
        if (known_head_ == wanted) {
            return true;
        }
        const bool continues =
            known_head_.generation == wanted.generation && known_head_.parts < wanted.parts;
        head reached = continues ? known_head_ : head{};
        std::string whole;
        std::vector<std::string> differences;
        while (reached.parts < wanted.parts) {
            std::optional<znode> part = session_.get(part_path(wanted, reached.parts));
            if (!part) {
                return false;
            }
            reached.add_part(part->data);
            if (reached.parts <= wanted.chunks) {
                whole += part->data;
            } else {
                differences.push_back(std::move(part->data));
            }
        }
        if (reached.sum != wanted.sum) {
            throw_damaged("its checksum does not match");
        }
        try {
            catalog contents = continues ? *known_ : decode_catalog(whole);
            for (const std::string& difference : differences) {
                contents = apply_difference(contents, difference);
            }
            known_ = std::make_shared<catalog>(std::move(contents));
        } catch (const error& fault) {
            throw_damaged(fault.what());
        }
        known_head_ = wanted;
        return true;
    }

    /// For an edit that commits nothing, so that a doubt about it is none about the catalog.
    bool prepare(const znode_edit& edit) {
        const auto made = attempt([&] { return session_.commit({edit}); });
        if (!made.ok() && made.error().remedy() == remedy::outcome_unknown) {
            throw error(error_code::unavailable, made.error().what());
        }
        return made.value();
    }

    void make_head() {
        if (!prepare({znode_action::create_shared, root_path}) && !session_.get(root_path)) {
            throw error(error_code::invalid_argument,
                        fmt::format("ZooKeeper lacks the path that {} ends with; create it",
                                    session_.hosts()));
        }
        prepare({znode_action::create, path_});
    }

    /// Stores all the chunks but the last, which it returns.
    std::string start_generation(head& written, std::string_view whole) {
        written = {.generation = fmt::format("{}-{}", written.version, random_hex(16))};
        for (; whole.size() > max_part_size; whole.remove_prefix(max_part_size)) {
            const std::string_view chunk = whole.substr(0, max_part_size);
            if (!prepare({znode_action::create, part_path(written, written.parts), chunk})) {
                throw_changed();
            }
            written.add_part(chunk);
        }
        written.chunks = written.parts + 1;
        return std::string(whole);
    }

    /// A generation that set out from an earlier version is past, or can no longer commit. Others
    /// may be another writer's work in progress.
    done remove_dead_parts(const head& live) {
        std::vector<znode_edit> removals;
        for (const std::string& name : session_.children(path_)) {
            std::uint64_t replaced = 0;
            const auto parsed = std::from_chars(name.data(), name.data() + name.size(), replaced);
            if (parsed.ec == std::errc() && replaced < live.version &&
                !name.starts_with(live.generation) && removals.size() < removals_per_request) {
                removals.push_back({znode_action::remove, fmt::format("{}/{}", path_, name)});
            }
        }
        if (!removals.empty()) {
            session_.commit(removals);
        }
        return {};
    }

    [[noreturn]] void throw_changed() const {
        throw error(error_code::busy, "the catalog in ZooKeeper has changed meanwhile; try again");
    }

    [[noreturn]] void throw_damaged(std::string_view fault) const {
        throw error(error_code::data_damaged,
                    fmt::format("{} in ZooKeeper at {} is damaged: {}; restore ZooKeeper's data",
                                path_, session_.hosts(), fault));
    }

    std::mutex mutex_;
    zookeeper_session session_;
    std::string path_;
    bool needs_protection_;
    catalog_ptr known_;
    head known_head_;
};

} // namespace

std::unique_ptr<catalog_store> make_zookeeper_store(const std::string& hosts,
                                                    const std::string& cluster_name,
                                                    const zookeeper_access& access) {
    const auto allowed = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
    };
    if (cluster_name.empty() || cluster_name.size() > max_name_size ||
        cluster_name.starts_with('.') || !std::ranges::all_of(cluster_name, allowed)) {
        throw error(error_code::invalid_argument,
                    fmt::format("{} cannot name a cluster; use up to {} letters, digits, dashes, "
                                "underscores and, after the first, dots",
                                quote(cluster_name), max_name_size));
    }
    return std::make_unique<zookeeper_store>(hosts, cluster_name, access);
}

} // namespace troupe
