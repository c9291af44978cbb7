// Utilities for libraries that are built on Kohash. See docs/map.md.
#ifndef KOHASH_SUPPORT_HPP
#define KOHASH_SUPPORT_HPP

#include "impl/batch/Kohash_BatchViews.hpp"
#include "impl/platform/Kohash_Buffer.hpp"
#include "impl/platform/Kohash_WorkPartition.hpp"
#include "impl/primitives/Kohash_CountingSort.hpp"

namespace Kohash::Support {

using Impl::abort_kernel;
using Impl::allocate;
using Impl::Buffer;
using Impl::Cache;
using Impl::check_key_conversion;
using Impl::check_value_conversion;
using Impl::count_less;
using Impl::counting_sort;
using Impl::counting_sort_blocks;
using Impl::Input;
using Impl::input;
using Impl::is_cpu;
using Impl::Lanes;
using Impl::max;
using Impl::min;
using Impl::Output;
using Impl::output;
using Impl::prefetch;
using Impl::ProfilingRegion;
using Impl::Range;
using Impl::read_back;
using Impl::share_out;
using Impl::wait_for;

}  // namespace Kohash::Support

#endif
