// Damage to a real data directory.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <vector>

namespace troupe {

/// Flips a bit in one of the segment files. False if there is none.
inline bool damage_a_segment(const std::string& data, std::mt19937& random) {
    std::vector<std::filesystem::path> segments;
    for (const auto& file : std::filesystem::directory_iterator(data + "/segments")) {
        if (file.file_size() > 0) {
            segments.push_back(file.path());
        }
    }
    if (segments.empty()) {
        return false;
    }
    std::ranges::sort(segments);
    const std::filesystem::path& chosen = segments[random() % segments.size()];
    const auto offset = static_cast<std::streamoff>(random() % file_size(chosen));
    std::fstream file(chosen, std::ios::in | std::ios::out | std::ios::binary);
    const int byte = file.seekg(offset).get();
    return file.seekp(offset).put(static_cast<char>(byte ^ 1)).flush().good();
}

} // namespace troupe
