#pragma once

#include <cstddef>
#include <functional>

namespace carom::detail {

/// Those that this process may use.
unsigned core_count();

/// Calls `job(k)` for each k below `count`, in any order, on up to so many threads. If a job throws, or the caller is
/// interrupted, the other jobs are interrupted, and that is thrown once all have ended.
void run_jobs(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& job);

} // namespace carom::detail
