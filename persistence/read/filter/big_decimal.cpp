#include "persistence/read/filter/big_decimal.hpp"

#include <cmath>
#include <cstdint>

#include <boost/multiprecision/cpp_int.hpp>
#include <fmt/core.h>

#include "protocol/model/bytes.hpp"
#include "protocol/model/error.hpp"

namespace troupe::filtering {
namespace {

using integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;

struct decimal {
    explicit decimal(std::string_view bytes) {
        if (bytes.size() <= sizeof(std::int32_t) || bytes.size() > max_big_decimal_size) {
            throw error(error_code::invalid_argument,
                        fmt::format("a BigDecimalComparator met {}, which is not 5 to {} bytes "
                                    "long; use it only on columns that hold BigDecimals",
                                    quote(bytes), max_big_decimal_size));
        }
        scale = static_cast<std::int32_t>(__builtin_bswap32(load<std::uint32_t>(bytes.data())));
        bytes.remove_prefix(sizeof(std::int32_t));
        const auto* digits = reinterpret_cast<const std::uint8_t*>(bytes.data());
        import_bits(unscaled, digits, digits + bytes.size());
        if (digits[0] >= 0x80) {
            unscaled -= integer(1) << (8 * bytes.size());
        }
    }

    /// The decimal logarithm of a number that is not zero, too low by less than a third.
    double magnitude() const {
        return static_cast<double>(msb(abs(unscaled))) * std::log10(2.0) -
               static_cast<double>(scale);
    }

    integer unscaled;
    std::int64_t scale = 0;
};

} // namespace

int compare_big_decimals(std::string_view left, std::string_view right) {
    decimal one(left);
    decimal other(right);
    const int sign = one.unscaled.sign();
    if (sign == 0 || sign != other.unscaled.sign()) {
        return sign - other.unscaled.sign();
    }
    // This also bounds the difference of the scales by the number of digits.
    if (const double gap = one.magnitude() - other.magnitude(); std::abs(gap) > 1) {
        return gap > 0 ? sign : -sign;
    }
    decimal& coarser = one.scale < other.scale ? one : other;
    coarser.unscaled *= pow(integer(10), static_cast<unsigned>(std::abs(one.scale - other.scale)));
    return one.unscaled.compare(other.unscaled);
}

} // namespace troupe::filtering
