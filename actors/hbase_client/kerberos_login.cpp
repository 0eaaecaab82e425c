#include "actors/hbase_client/kerberos_login.hpp"

#include <utility>
#include <vector>

#include "protocol/model/bytes.hpp"

namespace troupe::hbase {
namespace {

constexpr std::string_view kerberos_preamble("HBas\0Q", 6);
constexpr std::string_view success("\0\0\0\0", 4);
constexpr std::string_view switch_to_simple = "\xff\xff\xff\xa8";

constexpr std::size_t max_challenge_size = 1 << 20;

std::vector<sasl::protection> levels_for(bool has_tls) {
    using enum sasl::protection;
    return has_tls ? std::vector{authentication, integrity, privacy}
                   : std::vector{privacy, integrity, authentication};
}

} // namespace

kerberos_login::kerberos_login(connection_ptr link, std::string server, std::string host,
                               bool has_tls, callback<done> reply)
    : link_(std::move(link)), reply_(std::move(reply)),
      mechanism_(std::make_shared<sasl::gssapi_client>(levels_for(has_tls))),
      ticket_(
          link_->loop(),
          [mechanism = mechanism_, server = std::move(server), host = std::move(host)] {
              return mechanism->start(server, host);
          },
          [this](const result<std::string>& ticket) {
              if (!ticket.ok()) {
                  finish(ticket.error());
                  return;
              }
              has_sent_ticket_ = true;
              sasl::append_packet(link_->output().append(kerberos_preamble), ticket.value());
          }) {}

std::size_t kerberos_login::receive(std::string_view input) {
    std::string_view rest = input;
    const result<bool> advanced = attempt([&] { return advance(rest); });
    if (!advanced.ok()) {
        finish(advanced.error());
        return input.size();
    }
    if (!advanced.value()) {
        return 0;
    }
    if (const std::optional<sasl::agreement>& agreed = mechanism_->agreed()) {
        if (agreed->layer) {
            link_->wrap(std::make_unique<sasl::packet_stage>(*agreed, max_response_size));
        }
        finish(done{});
    }
    return input.size() - rest.size();
}

bool kerberos_login::advance(std::string_view& input) {
    if (!has_sent_ticket_) {
        throw error(error_code::unsupported, "the server does not speak HBase's RPC");
    }
    if (input.size() < success.size()) {
        return false;
    }
    const bool has_passed = input.starts_with(success);
    input.remove_prefix(success.size());
    if (has_passed && input.starts_with(switch_to_simple)) {
        throw error(error_code::not_authenticated, "the server has no Kerberos; log in without it");
    }
    // A failure is the exception's class, and then its words.
    auto message = sasl::take_packet(input, max_challenge_size);
    if (message && !has_passed) {
        message = sasl::take_packet(input, max_challenge_size);
    }
    if (message && !has_passed) {
        throw error(error_code::not_authenticated,
                    "the server refuses the ticket: " + printable(*message));
    }
    if (message) {
        const std::string response = mechanism_->step(*message);
        sasl::append_packet(link_->output(), response);
    }
    return message.has_value();
}

void kerberos_login::finish(const result<done>& outcome) {
    if (const callback<done> reply = std::exchange(reply_, nullptr)) {
        reply(outcome);
    }
}

} // namespace troupe::hbase
