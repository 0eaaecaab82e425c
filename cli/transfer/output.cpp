#include "cli/transfer/output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/transfer/terminal.hpp"

namespace troupe::transfer {
namespace {

namespace fs = std::filesystem;

void write_all(std::FILE* file, std::string_view bytes, const std::string& name) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() ||
        std::fflush(file) != 0) {
        throw_file_error("write", name);
    }
    check_interruption();
}

} // namespace

scratch_file::scratch_file(const fs::path& directory)
    : name_("a scratch file in " + directory.string()) {
    std::string path = directory / ".troupe-XXXXXX";
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0) {
        throw_file_error("create", name_);
    }
    unlink(path.c_str());
    file_.reset(fdopen(descriptor, "w+b"));
}

void scratch_file::write(std::string_view page) {
    write_all(file_.get(), page, name_);
    page_sizes_.push_back(page.size());
}

void scratch_file::replay(const std::function<void(std::string)>& take) {
    if (std::fseek(file_.get(), 0, SEEK_SET) != 0) {
        throw_file_error("read", name_);
    }
    for (const std::size_t size : page_sizes_) {
        std::string page(size, '\0');
        if (std::fread(page.data(), 1, size, file_.get()) != size) {
            throw_file_error("read", name_);
        }
        take(std::move(page));
    }
}

output::output(const std::string& path) : name_(path == "-" ? "standard output" : path) {
    std::error_code unreadable; // Opening the file then reports the cause.
    const fs::file_status existing = fs::status(path, unreadable);
    if (path == "-" || path == "/dev/stdout") {
        file_.reset(stdout);
    } else if (fs::exists(existing) && !fs::is_regular_file(existing)) {
        file_.reset(std::fopen(path.c_str(), "wbe"));
    } else {
        target_ = fs::exists(existing) ? fs::canonical(path) : fs::path(".") / path;
        partial_ = fmt::format("{}.{}.partial", target_.string(), getpid());
        file_.reset(std::fopen(partial_.c_str(), "wbxe"));
    }
    if (!file_) {
        throw_file_error("create", name_);
    }
    if (!partial_.empty() && fs::exists(existing)) {
        fs::permissions(partial_, existing.permissions(), unreadable);
    }
}

output::~output() {
    if (!partial_.empty()) {
        unlink(partial_.c_str());
    }
}

scratch_file output::make_scratch() const {
    std::error_code unusable;
    return scratch_file(partial_.empty() ? fs::temp_directory_path(unusable)
                                         : partial_.parent_path());
}

void output::drain() {
    write_all(file_.get(), buffer_, name_);
    buffer_.clear();
}

void output::commit() {
    drain();
    if (partial_.empty()) {
        return;
    }
    if (fsync(fileno(file_.get())) != 0 || std::rename(partial_.c_str(), target_.c_str()) != 0) {
        throw_file_error("write", name_);
    }
    partial_.clear();
}

} // namespace troupe::transfer
