// Byte strings to and from the `Data` fields of Cap'n Proto messages.
#pragma once

#include <string>
#include <string_view>

#include <capnp/blob.h>

namespace troupe {

inline capnp::Data::Reader as_data(std::string_view bytes) {
    return {reinterpret_cast<const kj::byte*>(bytes.data()), bytes.size()};
}

inline std::string_view as_view(capnp::Data::Reader data) {
    return {data.asChars().begin(), data.size()};
}

inline std::string as_string(capnp::Data::Reader data) {
    return std::string(as_view(data));
}

} // namespace troupe
