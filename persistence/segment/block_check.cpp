#include "persistence/segment/block_check.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "persistence/segment/block.hpp"
#include "protocol/model/error.hpp"

namespace troupe {

using namespace block_layout;

namespace {

void require(bool holds) {
    if (!holds) {
        checked_reader::throw_malformed();
    }
}

template <class Value>
Value take_fixed(checked_reader& in) {
    return load<Value>(in.take(sizeof(Value)).data());
}

/// Follows a block's pieces, from where its entry in the index begins to where the next does.
class piece_walk {
public:
    explicit piece_walk(const block_entry& entry) : entry_(entry) {}

    /// Returns whether the piece is a whole row.
    bool take(checked_reader& in) {
        const std::string_view row = in.sized();
        const std::uint64_t header = in.varint();
        checked_reader cells(in.sized());
        cell current;
        take_cell(cells, current);
        const bool continues = (header & continuation) != 0;
        begin_piece(row, continues, current.qualifier);

        std::uint64_t count = 1;
        for (; !cells.rest().empty(); ++count) {
            const std::string_view before = current.qualifier;
            take_cell(cells, current);
            require(before <= current.qualifier);
        }
        require(count == header >> flag_bits);
        begun_ = true;
        row_ = row;
        qualifier_ = current.qualifier;
        continued_ = (header & continued) != 0;
        return !continues && !continued_;
    }

    void end_before(const block_entry& next) const {
        begin_piece(next.first_row, next.first_qualifier.has_value(),
                    next.first_qualifier.value_or(""));
    }

    void end_with(std::string_view last_row) const {
        require(!continued_ && row_ == last_row);
    }

private:
    static void take_cell(checked_reader& in, cell& current) {
        require(!in.rest().starts_with(static_cast<char>(packing::family_record)));
        packing::read(in, current);
        require(current.type <= cell_type::put && current.stamp >= stamp{0});
    }

    void begin_piece(std::string_view row, bool continues, std::string_view qualifier) const {
        if (begun_) {
            require(continues == continued_ &&
                    (continues ? row == row_ && qualifier >= qualifier_ : row > row_));
        } else {
            require(row == entry_.first_row &&
                    (continues ? entry_.first_qualifier == qualifier : !entry_.first_qualifier));
        }
    }

    const block_entry& entry_;
    bool begun_ = false;

    // Where the last piece ended.
    std::string row_;
    std::string qualifier_;
    bool continued_ = false;
};

/// A search ends at an empty slot, and there are more slots than pieces.
template <class Table, class Predicate>
void check_table(checked_reader& trailer, std::size_t pieces, Predicate is_place) {
    std::size_t taken = 0;
    for (std::uint32_t left = Table::slot_count(pieces); left > 0; --left) {
        if (const std::uint32_t entry = take_fixed<typename Table::slot>(trailer); entry != 0) {
            require(++taken <= pieces && is_place((entry & Table::place_mask) - 1));
        }
    }
}

void check_unfolded(std::string_view bytes, std::size_t pieces, piece_walk& walk) {
    require(trailer_size(pieces) <= bytes.size());
    const std::size_t pieces_end = bytes.size() - trailer_size(pieces);
    checked_reader in(bytes.substr(0, pieces_end));
    checked_reader trailer(bytes.substr(pieces_end));
    std::vector<std::uint32_t> offsets(pieces);
    for (std::uint32_t& offset : offsets) {
        offset = take_fixed<std::uint32_t>(trailer);
        require(offset == pieces_end - in.rest().size());
        walk.take(in);
    }
    require(in.rest().empty());
    check_table<table_of_offsets>(trailer, pieces, [&](std::uint32_t offset) {
        return std::ranges::binary_search(offsets, offset);
    });
}

struct checked_shape {
    const char* start = nullptr;
    std::size_t own_size = 0; ///< Of a record, without the shape's number.
    std::size_t piece_size = 0;
};

checked_shape take_shape(checked_reader& in) {
    checked_shape shape{in.rest().data()};
    for (std::uint8_t spans = in.byte(); spans > 0; --spans) {
        const std::size_t shared = in.byte();
        const std::size_t own = in.byte();
        in.take(shared);
        shape.own_size += own;
        shape.piece_size += shared + own;
    }
    require(shape.piece_size <= folding::largest_piece);
    return shape;
}

void check_folded(std::string_view bytes, std::size_t pieces, std::size_t shape_count,
                  piece_walk& walk) {
    // `unfold` reads past the last shape, into the trailer.
    const std::size_t trailer_bytes = folded_trailer_size(pieces, shape_count);
    require(trailer_bytes >= folding::stride && trailer_bytes <= bytes.size());
    const std::size_t shapes_end = bytes.size() - trailer_bytes;
    const std::size_t records_end = load<shape_entry>(&bytes[shapes_end]).offset;
    checked_reader in(bytes.substr(0, shapes_end));
    checked_reader records(in.take(records_end));
    checked_reader trailer(bytes.substr(shapes_end));

    std::vector<checked_shape> shapes(shape_count);
    for (checked_shape& shape : shapes) {
        shape = take_shape(in);
        const auto entry = take_fixed<shape_entry>(trailer);
        require(entry.offset == shape.start - bytes.data() &&
                entry.record_size == 1 + shape.own_size);
    }
    folding::piece_buffer room;
    for (std::size_t index = 0; index < pieces; ++index) {
        if (index % records_per_offset == 0) {
            require(take_fixed<std::uint16_t>(trailer) == records_end - records.rest().size());
        }
        const std::size_t number = records.byte();
        require(number < shape_count);
        const checked_shape& shape = shapes[number];
        folding::unfold(shape.start, records.take(shape.own_size).data(), room);
        checked_reader unfolded({room.data(), shape.piece_size});
        require(walk.take(unfolded) && unfolded.rest().empty());
    }
    require(records.rest().empty());
    check_table<table_of_numbers>(trailer, pieces,
                                  [pieces](std::uint32_t index) { return index < pieces; });
}

done check_block(std::string_view bytes, const segment_index& index, std::size_t number) {
    require(bytes.size() >= sizeof(std::uint32_t));
    const auto counts = load<std::uint32_t>(&bytes[bytes.size() - sizeof(std::uint32_t)]);
    const std::uint32_t shapes = counts >> shapes_shift;
    const std::uint32_t pieces = counts - (shapes << shapes_shift);
    require(pieces > 0);
    piece_walk walk(index.blocks[number]);
    shapes == 0 ? check_unfolded(bytes, pieces, walk) : check_folded(bytes, pieces, shapes, walk);
    number + 1 < index.blocks.size() ? walk.end_before(index.blocks[number + 1])
                                     : walk.end_with(index.last_row);
    return {};
}

} // namespace

bool is_well_formed_block(std::string_view bytes, const segment_index& index, std::size_t number) {
    return attempt([&] { return check_block(bytes, index, number); }).ok();
}

} // namespace troupe
