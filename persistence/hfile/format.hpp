// What the parts of the HFile reader share.
#pragma once

#include <cstddef>
#include <string>

#include <boost/endian/conversion.hpp>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::hfile {

/// Stored or expanded. HBase's blocks are about 64 KiB, or one cell if that is larger.
inline constexpr std::size_t max_block_size = 64 << 20;

template <class Number>
Number read_number(checked_reader& in) {
    return boost::endian::big_to_native(load<Number>(in.take(sizeof(Number)).data()));
}

// The reader puts the file's name before these messages.

[[noreturn]] inline void throw_corrupt(const std::string& fault) {
    throw error(error_code::invalid_argument, fault);
}

[[noreturn]] inline void throw_unsupported(const std::string& fault) {
    throw error(error_code::unsupported, fault);
}

} // namespace troupe::hfile
