#include "actors/gateway/zookeeper/session.hpp"

#include <atomic>

#include "actors/kerberos/sasl_login.hpp"
#include "actors/kerberos/service.hpp"
#include "protocol/hbase/wire.hpp"
#include "protocol/hbase/zookeeper.hpp"

namespace troupe::hbase {
namespace {

class zookeeper_session final : public session,
                                public std::enable_shared_from_this<zookeeper_session> {
public:
    zookeeper_session(connection_ptr link, std::function<directory_ptr()> names)
        : link_(std::move(link)), names_(std::move(names)) {}

    std::size_t receive(std::string_view input) override {
        if (input.size() < sizeof(std::uint32_t)) {
            return 0;
        }
        if (!greeted_ && input.starts_with("ruok")) {
            link_->output() += "imok";
            link_->close();
            return input.size();
        }
        checked_reader in(input);
        const std::size_t size = read_big_endian<std::uint32_t>(in);
        if (size > zookeeper::max_frame_size) {
            throw error(error_code::too_large, "a ZooKeeper frame may have at most 1 MiB");
        }
        if (in.rest().size() < size) {
            return 0;
        }
        answer(in.take(size));
        return input.size() - in.rest().size();
    }

    /// Looks once in each timeout for whether the client has spoken since the last look.
    void watch_for_silence() {
        heard_ = false;
        link_->loop().after(timeout_, [weak = weak_from_this()] {
            if (const auto self = weak.lock()) {
                self->heard_ ? self->watch_for_silence() : self->link_->close();
            }
        });
    }

private:
    void answer(std::string_view frame) {
        heard_ = true;
        const directory_ptr names = names_();
        if (!std::exchange(greeted_, true)) {
            static std::atomic<std::int64_t> sessions = 0;
            const std::int64_t fresh = (raw(names->server().started) << 20) + ++sessions;
            timeout_ = zookeeper::answer_handshake(frame, fresh, *names, link_->output());
        } else if (const auto login = zookeeper::find_login_request(frame)) {
            log_in(*login);
        } else if (!zookeeper::answer_request(frame, *names, watches_, link_->output())) {
            link_->close();
        }
    }

    /// It gives no further right, but a client with a JAAS section reads nothing until it is done.
    void log_in(const zookeeper::login_request& request) {
        kerberos_service* const kerberos = kerberos_of(*link_);
        if (kerberos == nullptr) {
            const error refusal(error_code::unsupported, "this node has no Kerberos");
            zookeeper::answer_login(request.id, refusal, link_->output());
            return;
        }
        if (!login_) {
            login_ =
                make_ticket_login(link_, *kerberos, "zookeeper", sasl::protection::authentication);
        }
        login_->take(request.response, [self = shared_from_this(),
                                        id = request.id](const result<sasl_step>& step) {
            zookeeper::answer_login(id, attempt([&] { return step.value().challenge; }),
                                    self->link_->output());
            if (step.ok() && step.value().who) {
                self->login_ = nullptr;
            }
        });
    }

    connection_ptr link_;
    sasl_login_ptr login_;
    std::function<directory_ptr()> names_;
    zookeeper::child_watches watches_;
    std::chrono::milliseconds timeout_{30'000};
    bool greeted_ = false;
    bool heard_ = false;
};

} // namespace

std::shared_ptr<session> make_zookeeper_session(connection_ptr link,
                                                std::function<directory_ptr()> names) {
    auto made = std::make_shared<zookeeper_session>(std::move(link), std::move(names));
    made->watch_for_silence();
    return made;
}

} // namespace troupe::hbase
