#include "actors/node/time_slice.hpp"

// The C library has no wrapper for these calls, and its <sched.h> clashes with the kernel's header.
#define sched_param kernel_sched_param
#include <linux/sched/types.h>
#undef sched_param

#include <sys/syscall.h>
#include <unistd.h>

namespace troupe {

void ask_for_time_slice(std::chrono::microseconds slice) {
    sched_attr attributes{};
    if (::syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0) {
        attributes.sched_runtime = std::chrono::nanoseconds(slice).count();
        ::syscall(SYS_sched_setattr, 0, &attributes, 0);
    }
}

} // namespace troupe
