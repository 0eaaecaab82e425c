// An open socket, timer or poller of the kernel's, with one owner.
#pragma once

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include <unistd.h>

namespace troupe {

class kernel_handle {
public:
    /// A negative number makes an empty one.
    explicit kernel_handle(int number = -1) : number_(number) {}
    kernel_handle(kernel_handle&& other) noexcept : number_(other.release()) {}

    kernel_handle& operator=(kernel_handle other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }

    ~kernel_handle() {
        if (number_ >= 0) {
            ::close(number_);
        }
    }

    explicit operator bool() const {
        return number_ >= 0;
    }

    int get() const {
        return number_;
    }

    int release() {
        return std::exchange(number_, -1);
    }

private:
    int number_;
};

/// Describes `errno`.
inline std::string last_system_error() {
    return std::generic_category().message(errno);
}

} // namespace troupe
