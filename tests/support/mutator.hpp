// Seeded damage to a well-formed input, for the tests of parsers and decoders.
#pragma once

#include <random>
#include <string>

namespace troupe {

class mutator {
public:
    explicit mutator(unsigned seed) : random_(seed) {}

    /// Changes, adds, drops or repeats bytes in one to three places.
    std::string operator()(std::string bytes) {
        for (std::size_t left = 1 + below(3); left > 0 && !bytes.empty(); --left) {
            const std::size_t at = below(bytes.size());
            switch (below(5)) {
            case 0:
                bytes[at] = static_cast<char>(below(256));
                break;
            case 1:
                bytes[at] = static_cast<char>(bytes[at] ^ (1 << below(8)));
                break;
            case 2:
                bytes.insert(at, 1, static_cast<char>(below(256)));
                break;
            case 3:
                bytes.erase(at, 1 + below(8));
                break;
            default:
                const std::size_t from = below(bytes.size());
                bytes.insert(at, bytes.substr(from, 1 + below(8)));
            }
        }
        return bytes;
    }

private:
    std::size_t below(std::size_t bound) {
        return random_() % bound;
    }

    std::mt19937 random_;
};

} // namespace troupe
