// The bytes that wait on either side of a socket.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace troupe {

/// Input that its session has not consumed. It grows only with the bytes that are put in it.
class input_buffer {
public:
    std::string_view bytes() const {
        return {storage_.get() + begin_, end_ - begin_};
    }

    std::size_t size() const {
        return end_ - begin_;
    }

    bool empty() const {
        return begin_ == end_;
    }

    std::size_t capacity() const {
        return capacity_;
    }

    /// At least `wanted` bytes to fill, and then to `commit`.
    std::span<char> room(std::size_t wanted);

    void commit(std::size_t size) {
        end_ += size;
    }

    void append(std::string_view added);
    void consume(std::size_t size);

private:
    std::unique_ptr<char[]> storage_;
    std::size_t capacity_ = 0;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
};

/// Output that the socket has not taken: whole strings, and then a tail that is still growing.
class output_queue {
public:
    std::string& tail() {
        return tail_;
    }

    void add(std::string bytes);

    std::size_t size() const {
        return sealed_size_ + tail_.size() - sent_;
    }

    bool empty() const {
        return size() == 0;
    }

    /// Writes what the socket takes. False, with `errno` set, if the connection has failed.
    bool write_to(int socket);

private:
    void seal_tail();
    void advance(std::size_t written);

    std::vector<std::string> sealed_;
    std::size_t sealed_size_ = 0;
    std::string tail_;
    std::size_t sent_ = 0; ///< Of the first string.
};

} // namespace troupe
