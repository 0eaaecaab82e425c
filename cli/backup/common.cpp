#include "cli/backup/common.hpp"

#include <algorithm>
#include <optional>
#include <thread>

#include <fmt/core.h>

#include "cli/transfer/terminal.hpp"

namespace troupe::backup {

void persist(std::chrono::milliseconds patience, const std::function<void()>& work,
             const std::stop_token& stop) {
    using namespace std::chrono_literals;
    using clock = std::chrono::steady_clock;
    constexpr int most_tries = 30;
    std::optional<clock::time_point> deadline;
    for (int tries = 1;; ++tries) {
        const clock::time_point begun = clock::now();
        try {
            work();
            return;
        } catch (const error& failure) {
            const clock::time_point now = clock::now();
            if (!deadline || now - begun > 2 * patience) {
                deadline = now + patience;
            }
            if (!failure.is_passing() || now > *deadline || tries == most_tries ||
                stop.stop_requested() || transfer::was_interrupted()) {
                throw;
            }
        }
        std::this_thread::sleep_for(std::min(tries * tries * 50ms, 3000ms));
    }
}

error with_advice(const error& failure, std::string_view advice) {
    if (failure.code() != error_code::data_damaged) {
        return failure;
    }
    const std::string_view message = failure.what();
    return {failure.code(), fmt::format("{}; {}", message.substr(0, message.rfind("; ")), advice)};
}

std::string size_text(std::uint64_t bytes) {
    if (bytes < 1000) {
        return transfer::counted(bytes, "byte");
    }
    double size = static_cast<double>(bytes) / 1000;
    std::string_view units = "kMGTPE";
    while (size >= 999.95) {
        size /= 1000;
        units.remove_prefix(1);
    }
    return fmt::format("{:.1f} {}B", size, units.front());
}

} // namespace troupe::backup
