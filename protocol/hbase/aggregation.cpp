#include "protocol/hbase/aggregation.hpp"

#include <bit>
#include <limits>
#include <map>

#include <protozero/pbf_writer.hpp>

#include "protocol/hbase/wire.hpp"

namespace troupe::hbase {
namespace {

using protozero::pbf_writer;

constexpr std::string_view response_class =
    "org.apache.hadoop.hbase.protobuf.generated.AggregateProtos$AggregateResponse";

enum class method : std::uint8_t { maximum, minimum, sum, average, deviation, median };

struct long_interpreter {
    using number = std::int64_t;

    static constexpr number least = std::numeric_limits<number>::min();

    static std::optional<number> read(std::string_view value) {
        return decode_counter(value);
    }

    static number add(number left, number right) {
        return static_cast<number>(static_cast<std::uint64_t>(left) + right);
    }

    static number square(number value) {
        return static_cast<number>(static_cast<std::uint64_t>(value) * value);
    }

    static void write(pbf_writer& out, number value) {
        out.add_int64(1, value);
    }
};

struct double_interpreter {
    using number = double;

    static constexpr number least = std::numeric_limits<number>::denorm_min();

    static std::optional<number> read(std::string_view value) {
        const auto bits = decode_counter(value);
        return bits ? std::optional(std::bit_cast<number>(*bits)) : std::nullopt;
    }

    static number add(number left, number right) {
        return left + right;
    }

    static number square(number value) {
        return value * value;
    }

    static void write(pbf_writer& out, number value) {
        out.add_double(1, value);
    }
};

/// A stored decimal is its scale in four bytes, then its digits in two's complement.
struct decimal_interpreter {
    using number = __int128; ///< In hundredths.

    static constexpr std::int32_t places = 2;
    static constexpr std::int64_t max_digits = 38;
    static constexpr number least = 0;

    static std::optional<number> read(std::string_view value) {
        checked_reader in(value);
        const auto scale = read_big_endian<std::int32_t>(in);
        require(in.rest().size() <= sizeof(number));
        number digits = static_cast<std::int8_t>(in.byte()); // NOLINT(*-signed-char-misuse)
        while (!in.rest().empty()) {
            digits = (digits * 256) + in.byte();
        }
        return in_hundredths(digits, scale);
    }

    static number add(number left, number right) {
        require(!__builtin_add_overflow(left, right, &left));
        return left;
    }

    static number square(number value) {
        return in_hundredths(multiply(value, value), 2 * places);
    }

    static void write(pbf_writer& out, number value) {
        std::string bytes;
        append_big_endian(bytes, places);
        append_big_endian(bytes, static_cast<std::int64_t>(value >> 64));
        append_big_endian(bytes, static_cast<std::uint64_t>(value));
        out.add_bytes(1, bytes);
    }

private:
    static void require(bool fits) {
        if (!fits) {
            throw error(error_code::too_large, "a decimal to aggregate has more than 38 digits");
        }
    }

    static number multiply(number left, number right) {
        require(!__builtin_mul_overflow(left, right, &left));
        return left;
    }

    /// Rounds a half to the even neighbour.
    static number in_hundredths(number digits, std::int64_t scale) {
        require(std::abs(scale - places) <= max_digits);
        number factor = 1;
        for (std::int64_t digit = std::abs(scale - places); digit > 0; --digit) {
            factor *= 10;
        }
        if (scale <= places) {
            return multiply(digits, factor);
        }
        const number sign = digits < 0 ? -1 : 1;
        const number whole = digits / factor;
        const number beyond_half = (sign * (digits % factor)) - (factor / 2);
        return beyond_half > 0 || (beyond_half == 0 && whole % 2 != 0) ? whole + sign : whole;
    }
};

template <class Interpreter>
class interpreted final : public aggregation {
public:
    explicit interpreted(method asked) : asked_(asked) {}

    void add(const row_list& rows) override {
        for (const row_view& row : rows) {
            std::optional<number> row_total;
            for (const cell& next : row.cells) {
                if (const auto value = Interpreter::read(next.value)) {
                    combine(row_total, *value);
                }
            }
            ++rows_;
            if (row_total) {
                combine(total_, *row_total);
                if (asked_ == method::deviation) {
                    combine(squares_, Interpreter::square(*row_total));
                }
            }
        }
    }

    endpoint_answer answer() const override {
        endpoint_answer reply{response_class};
        pbf_writer out(reply.message);
        if (asked_ == method::median) {
            // The client takes no absent sum, and passes over the weights unless it gave them.
            add_part(out, total_.value_or(0));
            add_part(out, total_.value_or(Interpreter::least));
        } else if (total_) {
            add_part(out, *total_);
            if (squares_) {
                add_part(out, *squares_);
            }
            if (asked_ == method::average || asked_ == method::deviation) {
                out.add_bytes(2, encode_counter(rows_));
            }
        }
        return reply;
    }

private:
    using number = typename Interpreter::number;

    void combine(std::optional<number>& total, number value) const {
        if (!total) {
            total = value;
        } else if (asked_ == method::maximum) {
            total = std::max(*total, value);
        } else if (asked_ == method::minimum) {
            total = std::min(*total, value);
        } else {
            total = Interpreter::add(*total, value);
        }
    }

    static void add_part(pbf_writer& response, number value) {
        pbf_writer part(response, 1);
        Interpreter::write(part, value);
    }

    method asked_;
    std::int64_t rows_ = 0;
    std::optional<number> total_;
    std::optional<number> squares_;
};

method method_named(std::string_view name) {
    static const std::map<std::string_view, method> methods{
        {"GetMax", method::maximum}, {"GetMin", method::minimum},   {"GetSum", method::sum},
        {"GetAvg", method::average}, {"GetStd", method::deviation}, {"GetMedian", method::median},
    };
    const auto found = methods.find(name);
    if (found == methods.end()) {
        throw java_exception(exceptions::unknown_protocol,
                             "AggregateService has no method " + quote(name));
    }
    return found->second;
}

std::unique_ptr<aggregation> make_aggregation(method asked, std::string_view interpreter) {
    const auto is = [interpreter](const std::string& name) {
        return interpreter == "org.apache.hadoop.hbase.client.coprocessor." + name;
    };
    if (is("LongColumnInterpreter")) {
        return std::make_unique<interpreted<long_interpreter>>(asked);
    }
    if (is("DoubleColumnInterpreter")) {
        return std::make_unique<interpreted<double_interpreter>>(asked);
    }
    if (is("BigDecimalColumnInterpreter")) {
        return std::make_unique<interpreted<decimal_interpreter>>(asked);
    }
    throw error(error_code::unsupported, "Troupe cannot load the column interpreter " +
                                             quote(interpreter) +
                                             "; use HBase's own for Long, Double or BigDecimal");
}

} // namespace

aggregation_call decode_aggregation_call(std::string_view method, std::string_view request) {
    aggregation_call decoded{decode_scan(find_bytes(request, 2)).scan};
    decoded.scan.batch = unlimited;
    if (method != "GetRowNum") {
        decoded.aggregation = make_aggregation(method_named(method), find_bytes(request, 1));
    }
    return decoded;
}

endpoint_answer encode_row_count(std::uint64_t rows) {
    endpoint_answer reply{response_class};
    pbf_writer(reply.message).add_bytes(1, encode_counter(static_cast<std::int64_t>(rows)));
    return reply;
}

} // namespace troupe::hbase
