#include "actors/runtime/socket_buffers.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include <sys/socket.h>

namespace troupe {

namespace {

constexpr std::size_t worth_moving = 16 << 10;
constexpr std::size_t worth_freeing = 256 << 10;
constexpr std::size_t max_pieces = 64;

} // namespace

std::span<char> input_buffer::room(std::size_t wanted) {
    if (capacity_ - end_ < wanted) {
        const std::string_view held = bytes();
        // Sliding is worth it only if it moves no more than it frees.
        if (held.size() <= begin_ && capacity_ - held.size() >= wanted) {
            held.copy(storage_.get(), held.size());
        } else {
            capacity_ = held.size() + std::max(held.size(), wanted);
            auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
            held.copy(larger.get(), held.size());
            storage_ = std::move(larger);
        }
        begin_ = 0;
        end_ = held.size();
    }
    return {storage_.get() + end_, capacity_ - end_};
}

void input_buffer::append(std::string_view added) {
    added.copy(room(added.size()).data(), added.size());
    commit(added.size());
}

void input_buffer::consume(std::size_t size) {
    begin_ += size;
    if (empty()) {
        begin_ = end_ = 0;
    }
}

void output_queue::add(std::string bytes) {
    if (bytes.size() < worth_moving) {
        tail_ += bytes;
        return;
    }
    seal_tail();
    sealed_size_ += bytes.size();
    sealed_.push_back(std::move(bytes));
}

bool output_queue::write_to(int socket) {
    while (!empty()) {
        ssize_t written = 0;
        std::size_t offered = 0;
        if (sealed_.empty()) {
            offered = tail_.size();
            written = send(socket, tail_.data(), offered, MSG_NOSIGNAL);
        } else {
            std::array<iovec, max_pieces> pieces;
            const std::size_t count = std::min(sealed_.size() + 1, max_pieces);
            for (std::size_t index = 0; index < count; ++index) {
                std::string& piece = index < sealed_.size() ? sealed_[index] : tail_;
                const std::size_t skipped = index == 0 ? sent_ : 0;
                pieces[index] = {piece.data() + skipped, piece.size() - skipped};
                offered += pieces[index].iov_len;
            }
            const msghdr message{.msg_iov = pieces.data(), .msg_iovlen = count};
            written = sendmsg(socket, &message, MSG_NOSIGNAL);
        }
        if (written < 0) {
            return errno == EAGAIN;
        }
        advance(written);
        if (static_cast<std::size_t>(written) < offered) {
            break;
        }
    }
    return true;
}

void output_queue::seal_tail() {
    if (!tail_.empty()) {
        sealed_size_ += tail_.size();
        sealed_.push_back(std::move(tail_));
        tail_.clear();
    }
}

void output_queue::advance(std::size_t written) {
    sent_ += written;
    auto unsent = sealed_.begin();
    for (; unsent != sealed_.end() && sent_ >= unsent->size(); ++unsent) {
        sent_ -= unsent->size();
        sealed_size_ -= unsent->size();
    }
    sealed_.erase(sealed_.begin(), unsent);
    if (sealed_.empty() && sent_ == tail_.size()) {
        tail_.clear();
        sent_ = 0;
    } else if (sealed_.empty() && sent_ > 0) {
        seal_tail();
    }
    // A peer that stops reading would otherwise hold far more than it has yet to take.
    if (sent_ >= worth_freeing && sent_ >= sealed_.front().size() / 2) {
        std::string rest = sealed_.front().substr(sent_);
        sealed_.front().swap(rest);
        sealed_size_ -= std::exchange(sent_, 0);
    }
}

} // namespace troupe
