#include "actors/gateway/thrift/caller.hpp"

namespace troupe::thrift {

caller::caller(connection_ptr link, std::shared_ptr<backend> node, dialect spoken)
    : link_(std::move(link)), node_(std::move(node)), spoken_(spoken),
      reader_(make_reader(spoken.encoding)), writer_(make_writer(spoken)) {}

void caller::serve(const call_header& header, const method& called, const found_call& call) {
    header_ = header;
    errors_ = called.errors;
    waiting_ = true;
    admitted_ = call_size_ = call.size;
    link_->admit(admitted_);
    reader_->start(call.arguments);
    const auto reject = [this](const error& cause) {
        reader_ = make_reader(spoken_.encoding);
        fail(failure_of_arguments(cause, errors_));
    };
    try {
        called.serve(*this);
    } catch (const error& cause) {
        reject(cause);
    } catch (const apache::thrift::TException& cause) {
        reject({error_code::invalid_argument,
                "the arguments are malformed: " + printable(cause.what())});
    }
}

void caller::refuse(const call_header& header, const failure& cause) {
    header_ = header;
    fail(cause);
}

void caller::admit(std::size_t bytes) {
    link_->admit(admitted_ + bytes);
    link_->release(admitted_);
    admitted_ += bytes;
}

void caller::fail(const failure& cause) {
    if (reply_start_) {
        link_->output().resize(*reply_start_);
        writer_ = make_writer(spoken_);
    }
    begin_reply(cause.message_type());
    cause.write(*writer_);
    end_reply();
}

void caller::begin_reply(library::TMessageType type) {
    std::string& output = link_->output();
    reply_start_ = output.size();
    writer_->begin(output, header_, type);
}

void caller::end_reply() {
    writer_->end();
    reply_start_.reset();
    if (std::exchange(waiting_, false)) {
        link_->release(admitted_);
        link_->resume();
    }
}

} // namespace troupe::thrift
