#include "protocol/model/row.hpp"

namespace troupe {

namespace {

/// After the key comes this word: the size of the cells, doubled, plus one if the row is partial.
using row_header = std::uint32_t;

/// Fills the row in place: a copy of one just made would stall the processor.
template <class Reader>
void read_row(Reader& in, row_view& row) {
    row.key = in.sized();
    const auto header = load<row_header>(&in.take(sizeof(row_header)).front());
    row.cells = cell_span(in.take(header / 2));
    row.partial = header % 2 == 1;
}

} // namespace

row_list::iterator& row_list::iterator::operator++() {
    ended_ = in_.position() == end_;
    if (!ended_) {
        read_row(in_, current_);
    }
    return *this;
}

row_list row_list::checked(std::string bytes) {
    row_list rows;
    for (checked_reader in(bytes); !in.rest().empty(); ++rows.size_) {
        rows.last_row_ = bytes.size() - in.rest().size();
        row_view row;
        read_row(in, row);
        cell_span::checked(row.cells.bytes());
    }
    rows.bytes_ = std::move(bytes);
    return rows;
}

void row_list::add(const row_view& row) {
    start_row(row.key);
    bytes_.append(row.cells.bytes());
    finish_row(row.partial);
}

void row_list::add(std::string_view key, std::string_view family, std::string_view run) {
    char* const cells = add_head(key, packing::family_record_size(family));
    packing::store_family_record(cells, family);
    bytes_.append(run);
    finish_row(false);
}

void row_list::start_row(std::string_view key) {
    add_head(key, 0);
    writer_ = {};
}

/// Returns the first `more` bytes of the cells, which are yet to be written.
char* row_list::add_head(std::string_view key, std::size_t more) {
    const std::size_t size = sized_size(key) + sizeof(row_header);
    last_row_ = bytes_.size();
    last_cells_ = last_row_ + size;
    return store_sized(lengthen(bytes_, size + more), key) + sizeof(row_header);
}

void row_list::finish_row(bool partial) {
    const auto header = ((bytes_.size() - last_cells_) * 2) + (partial ? 1 : 0);
    store(&bytes_[last_cells_ - sizeof(row_header)], static_cast<row_header>(header));
    ++size_;
}

} // namespace troupe
