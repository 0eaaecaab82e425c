// libFuzzer's entry points, for the target that FUZZ_TARGET names. Its seeds are written into the
// folder FUZZ_CORPUS first. Without a target the program lists them.
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "tests/fuzz/targets/targets.hpp"

namespace {

troupe::fuzz::target& chosen() {
    static troupe::fuzz::target parsers;
    return parsers;
}

} // namespace

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
    const char* name = std::getenv("FUZZ_TARGET");
    for (const auto& each : troupe::fuzz::all_targets()) {
        if (name == nullptr) {
            std::cout << each.name << '\n';
        } else if (each.name == name) {
            chosen() = each.make();
        }
    }
    if (chosen().empty()) {
        std::cerr << (name == nullptr ? "" : "FUZZ_TARGET names no target\n");
        std::exit(name == nullptr ? 0 : 2);
    }
    if (const char* corpus = std::getenv("FUZZ_CORPUS")) {
        for (int number = 0; const std::string& seed : troupe::fuzz::seeds_of(chosen())) {
            std::ofstream(std::string(corpus) + "/seed-" + std::to_string(number++)) << seed;
        }
    }
    return 0;
}
// NOLINTEND(concurrency-mt-unsafe)

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    troupe::fuzz::feed(chosen(), {reinterpret_cast<const char*>(bytes), size});
    return 0;
}
