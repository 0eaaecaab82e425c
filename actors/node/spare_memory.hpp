#pragma once

namespace troupe {

/// Gives back to the system what this thread's heap holds unused. The allocator does so only while
/// a thread allocates, so one that has gone quiet must ask.
void release_spare_memory();

} // namespace troupe
