#include <atomic>
#include <future>

#include <boost/test/unit_test.hpp>

#include "actors/gateway/http/server.hpp"
#include "tests/runtime/raw_socket.hpp"
#include "tests/support/mutator.hpp"

using namespace troupe;
using testing::raw_socket;

namespace {

constexpr std::size_t piece_size = 1 << 20;

/// Echoes a request in brackets, at once or later; streams; or fails.
struct served {
    explicit served(http::guard guard = {.host_names = {"Node.example", "*.svc"}})
        : port(http::serve(loops, {}, {std::move(guard), 1000}, [this](const connection& link) {
              return [this, &loop = link.loop()](http::request& asked, const auto& respond) {
                  handle(loop, asked, respond);
              };
          })) {}

    void handle(event_loop& loop, const http::request& asked, const http::responder& respond) {
        const http::response echo{.body = "[" + asked.method + " " + asked.path + " " + asked.body +
                                          "]"};
        if (asked.path == "/later") {
            loop.after_io([=] { respond(echo); });
        } else if (asked.path == "/pieces" || asked.path == "/broken") {
            respond({.body = "first", .more = pieces(asked.path == "/broken")});
        } else if (asked.path == "/endless") {
            respond({.more = endless()});
        } else if (asked.path == "/missing") {
            throw error(error_code::table_not_found, "no such table");
        } else if (const http::parameters given(asked.query); given.first("header")) {
            respond({.headers = {{"X-Given", std::string(*given.first("header"))}}});
        } else {
            respond(echo);
        }
    }

    static http::body_source pieces(bool breaks) {
        return [breaks, left = 2](const callback<std::string>& give) mutable {
            if (left-- > 0) {
                give(std::string("more"));
            } else if (breaks) {
                give(error(error_code::unavailable, "gone"));
            } else {
                give(std::string());
            }
        };
    }

    http::body_source endless() {
        const std::shared_ptr<served> watch(this, [](served* self) { self->dropped.set_value(); });
        return [watch](const callback<std::string>& give) {
            ++watch->pulled;
            give(std::string(piece_size, 'x'));
        };
    }

    std::string exchange(std::string_view bytes) const {
        raw_socket peer(port->port());
        peer.send(bytes);
        peer.finish_sending();
        return peer.receive_to_end();
    }

    int status(const std::string& method, const std::string& headers) const {
        return std::stoi(exchange(method + " / HTTP/1.1\r\n" + headers + "\r\n\r\n").substr(9, 3));
    }

    std::atomic<int> pulled = 0;
    std::promise<void> dropped;
    runtime loops{1};
    std::unique_ptr<listener> port;
};

std::string echoes_in(std::string_view replies) {
    std::string echoes;
    for (std::size_t at = 0; (at = replies.find('[', at)) != replies.npos; ++at) {
        echoes += replies.substr(at, replies.find(']', at) - at + 1);
    }
    return echoes;
}

bool has(std::string_view text, std::string_view part) {
    return text.find(part) != text.npos;
}

const std::string conversation = "GET /later HTTP/1.1\r\nHost: localhost\r\n\r\n"
                                 "PUT /a?x=%41 HTTP/1.1\r\nContent-Length: 3\r\n\r\nabc\r\n"
                                 "POST /later HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
                                 "2;x=y\r\nde\r\n1\r\nf\r\n0\r\nOrigin: http://elsewhere\r\n\r\n"
                                 "HEAD /unseen HTTP/1.1\r\n\r\n"
                                 "GET http://127.0.0.1:1/b HTTP/1.1\r\nConnection: close\r\n\r\n";
const std::string its_echoes = "[GET /later ][PUT /a abc][POST /later def][GET /b ]";

} // namespace

BOOST_FIXTURE_TEST_SUITE(http_server, served)

BOOST_AUTO_TEST_CASE(pipelined_requests_are_answered_in_order_until_one_closes) {
    BOOST_TEST(echoes_in(exchange(conversation + "GET /late HTTP/1.1\r\n\r\n")) == its_echoes);
}

BOOST_AUTO_TEST_CASE(requests_may_arrive_a_byte_at_a_time) {
    raw_socket peer(port->port());
    for (const char byte : conversation) {
        peer.send({&byte, 1});
        run_and_wait(loops.loop(0), [] {});
    }
    BOOST_TEST(echoes_in(peer.receive_to_end()) == its_echoes);
}

BOOST_AUTO_TEST_CASE(a_head_request_gets_the_length_without_the_body) {
    const std::string reply = exchange("HEAD /a HTTP/1.1\r\n\r\n");
    BOOST_TEST(has(reply, "Content-Length: 9\r\n"));
    BOOST_TEST(reply.ends_with("\r\n\r\n"));
}

BOOST_AUTO_TEST_CASE(a_client_that_waits_is_told_to_continue_and_holds_up_nobody) {
    const std::string go_on = "HTTP/1.1 100 Continue\r\n\r\n";
    raw_socket peer(port->port());
    peer.send("PUT /a HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
    BOOST_TEST(peer.receive(go_on.size()) == go_on);
    BOOST_TEST(status("GET", "Host: localhost") == 200);
    peer.send("ok");
    peer.finish_sending();
    BOOST_TEST(echoes_in(peer.receive_to_end()) == "[PUT /a ok]");
}

BOOST_AUTO_TEST_CASE(what_is_too_large_or_malformed_is_refused_at_once) {
    BOOST_TEST(status("PUT", "Content-Length: 1001") == 413);
    BOOST_TEST(status("PUT", "Transfer-Encoding: chunked\r\n\r\nfff") == 413);
    BOOST_TEST(status("GET", "Long: " + std::string(300 << 10, 'x')) == 431);
    BOOST_TEST(status("PUT", "Transfer-Encoding: gzip") == 400);
    BOOST_TEST(status("PUT", "Content-Length: 1\r\nTransfer-Encoding: chunked") == 400);
    BOOST_TEST(status("PUT", "Content-Length: 1\r\nContent-Length: 2") == 400);
    BOOST_TEST(exchange("\x16\x03\x01").starts_with("HTTP/1.1 400"));
    BOOST_TEST(exchange("GET /?a=%4 HTTP/1.1\r\n\r\n").starts_with("HTTP/1.1 400"));
}

BOOST_AUTO_TEST_CASE(an_error_of_the_handler_becomes_a_status_and_the_connection_goes_on) {
    const std::string replies = exchange("GET /missing HTTP/1.1\r\n\r\nGET /a HTTP/1.1\r\n\r\n");
    BOOST_TEST(replies.starts_with("HTTP/1.1 404 Not Found"));
    BOOST_TEST(has(replies, "no such table\nHTTP/1.1 200"));
}

BOOST_AUTO_TEST_CASE(a_streamed_body_is_chunked_and_shows_whether_it_is_whole) {
    const std::string chunks = "5\r\nfirst\r\n4\r\nmore\r\n4\r\nmore\r\n";
    BOOST_TEST(has(exchange("GET /pieces HTTP/1.1\r\n\r\nGET /a HTTP/1.1\r\n\r\n"),
                   chunks + "0\r\n\r\nHTTP/1.1 200"));
    BOOST_TEST(exchange("GET /broken HTTP/1.1\r\n\r\nGET /a HTTP/1.1\r\n\r\n").ends_with(chunks));
    BOOST_TEST(exchange("GET /pieces HTTP/1.0\r\n\r\n").ends_with("\r\n\r\nfirstmoremore"));
}

BOOST_AUTO_TEST_CASE(a_stream_keeps_pace_with_its_reader_and_ends_when_it_leaves) {
    {
        raw_socket peer(port->port());
        peer.send("GET /endless HTTP/1.1\r\n\r\n");
        BOOST_TEST(peer.receive(piece_size).size() == piece_size);
        for (int turn = 0; turn < 200; ++turn) {
            run_and_wait(loops.loop(0), [] {});
        }
        BOOST_TEST(pulled < 64);
    }
    dropped.get_future().get();
}

BOOST_AUTO_TEST_CASE(text_cannot_add_a_header_and_a_browser_will_not_run_a_body) {
    const std::string reply = exchange("GET /?header=a%0D%0ASet-Cookie:+b HTTP/1.1\r\n\r\n");
    BOOST_TEST(has(reply, "X-Given: a  Set-Cookie: b\r\n"));
    BOOST_TEST(has(reply, "X-Content-Type-Options: nosniff\r\n"));
    BOOST_TEST(has(reply, "Content-Security-Policy: sandbox;"));
    BOOST_TEST(!has(reply, "Access-Control"));
}

BOOST_AUTO_TEST_CASE(only_addresses_and_the_nodes_own_names_are_answered) {
    for (const std::string host : {"localhost:80", "LOCALHOST.", "192.0.2.1:8080", "[::1]:8080",
                                   "[::1]", "node.example:1", "troupe.default.svc"}) {
        BOOST_TEST(status("GET", "Host: " + host) == 200, host);
    }
    for (const std::string host : {"other.example", "localhost.other.example", "127.0.0.1.example",
                                   "xnode.example", "xsvc", "localhost:x"}) {
        BOOST_TEST(status("GET", "Host: " + host) == 403, host);
    }
}

BOOST_AUTO_TEST_CASE(pages_of_other_origins_are_refused) {
    const std::string host = "Host: localhost:8080\r\n";
    for (const std::string own :
         {"Origin: http://localhost:8080", "Sec-Fetch-Site: none", "Sec-Fetch-Site: same-origin",
          "Referer: http://localhost:8080/page"}) {
        BOOST_TEST(status("POST", host + own) == 200, own);
    }
    for (const std::string other :
         {"Origin: http://localhost:3000", "Origin: null", "Sec-Fetch-Site: same-site",
          "Sec-Fetch-Site: cross-site", "Referer: http://other.example/localhost:8080"}) {
        BOOST_TEST(status("GET", host + other) == 403, other);
        BOOST_TEST(status("POST", host + other + "\r\nContent-Length: 9") == 403, other);
    }
}

BOOST_AUTO_TEST_CASE(a_port_may_allow_links_to_its_pages_and_nothing_else) {
    const served pages({.allows_links = true});
    const std::string linked = "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: ";
    BOOST_TEST(pages.status("GET", linked + "document") == 200);
    BOOST_TEST(pages.status("GET", linked + "iframe") == 403);
    BOOST_TEST(pages.status("GET", linked + "script") == 403);
    BOOST_TEST(pages.status("POST", linked + "document") == 403);
}

BOOST_AUTO_TEST_CASE(damaged_requests_never_give_a_server_error) {
    mutator damage(1);
    for (int round = 0; round < 2000; ++round) {
        BOOST_REQUIRE(!has(exchange(damage(conversation)), "HTTP/1.1 5"));
    }
    BOOST_TEST(echoes_in(exchange(conversation)) == its_echoes);
}

BOOST_AUTO_TEST_SUITE_END()
