#include "tests/simulation/harness/store.hpp"

#include "tests/simulation/harness/describe.hpp"

namespace troupe::simulation {

bool store::replace(const catalog_ptr& before, const catalog_ptr& next) {
    if ((before ? before->version : 0) != (contents_ ? contents_->version : 0) ||
        !before != !contents_) {
        return false;
    }
    contents_ = next;
    on_write();
    if (time_.is_tracing()) {
        time_.note("store", describe(*next));
    }
    return true;
}

void store_session::reach() {
    spent_ += time_.between(200us, 4ms);
    if (outages > 0) {
        spent_ += time_.between(0s, 2s);
        throw error(error_code::unavailable, "the store is out of reach");
    }
}

catalog_ptr store_session::load() {
    reach();
    return store_.contents();
}

void store_session::compare_and_set(const catalog_ptr& before, const catalog_ptr& next) {
    reach();
    if (doubts > 0 && time_.chance(60)) {
        if (time_.chance(40)) {
            store_.replace(before, next);
        } else if (time_.chance(60)) {
            time_.after(time_.between(0s, 2s), [=, this] { store_.replace(before, next); });
        }
        spent_ += time_.between(0s, 500ms);
        throw error(error_code::timed_out, "the store did not answer");
    }
    if (!store_.replace(before, next)) {
        throw error(error_code::busy, "the catalog has changed");
    }
}

} // namespace troupe::simulation
