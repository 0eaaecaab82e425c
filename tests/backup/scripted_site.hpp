// An HTTP server on loopback that gives prepared answers, one to a connection.
#pragma once

#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "actors/runtime/kernel_handle.hpp"

namespace troupe {

class scripted_site {
public:
    struct answer {
        int status = 200; ///< Zero hangs up instead.
        std::string body;
        std::string headers; ///< Each with its line end.
    };

    /// The last answer repeats.
    explicit scripted_site(std::vector<answer> answers);
    ~scripted_site();

    const std::string& address() const {
        return address_;
    }

    /// The heads of those so far.
    std::vector<std::string> requests();

private:
    void serve(int connection);

    std::vector<answer> answers_;
    kernel_handle listener_;
    std::string address_;
    std::mutex mutex_;
    std::vector<std::string> requests_;
    std::jthread thread_;
};

} // namespace troupe
