// A Bloom filter of row hashes that keeps each row's bits in one word: one cache miss a test.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace troupe {

class bloom_filter {
public:
    /// Without words it rules out nothing.
    explicit bloom_filter(std::vector<std::uint64_t> words = {}) : words_(std::move(words)) {}

    static bloom_filter of(std::span<const std::uint64_t> hashes) {
        constexpr std::size_t rows_per_word = 4; // About 0.5% false positives.
        bloom_filter filter(std::vector<std::uint64_t>((hashes.size() / rows_per_word) + 1));
        for (const std::uint64_t hash : hashes) {
            filter.words_[filter.word_of(hash)] |= bits_of(hash);
        }
        return filter;
    }

    bool may_hold(std::uint64_t hash) const {
        return words_.empty() || (~words_[word_of(hash)] & bits_of(hash)) == 0;
    }

    const std::vector<std::uint64_t>& words() const {
        return words_;
    }

private:
    std::size_t word_of(std::uint64_t hash) const {
        return ((hash >> 32) * words_.size()) >> 32;
    }

    static std::uint64_t bits_of(std::uint64_t hash) {
        const auto bit = [hash](int shift) { return std::uint64_t{1} << ((hash >> shift) & 63); };
        return bit(0) | bit(6) | bit(12) | bit(18) | bit(24);
    }

    std::vector<std::uint64_t> words_;
};

} // namespace troupe
