#include <fstream>
#include <sstream>

#include "../codegen/Programs.hh"
#include "Kohash_OpenCLKernel.hpp"

namespace Kohash {

OpenCLKernel::OpenCLKernel(OpenCL const& exec, std::string source, std::string name)
    : source_(std::move(source)), name_(std::move(name)) {
  enqueue(exec, 0, {});
}

OpenCLKernel OpenCLKernel::from_file(OpenCL const& exec, std::string const& path,
                                     std::string const& name, std::string const& preamble) {
  std::ifstream const file(path);
  if (!file) throw OpenCLError(name, "cannot read " + path, OpenCLErrorFlag::FileNotFound);
  std::ostringstream text;
  text << file.rdbuf();
  return {exec, preamble + text.str(), name};
}

void OpenCLKernel::enqueue(OpenCL const& exec, std::size_t items,
                           std::vector<Impl::KernelArgument> const& arguments) const {
  if (static_cast<std::ptrdiff_t>(items) < 0)
    throw OpenCLError(name_, "run: items is negative (" +
                                 std::to_string(static_cast<std::ptrdiff_t>(items)) + ")");
  Impl::enqueue(
      exec, name_, source_, [&] { return source_; }, name_, items, exec.local_size(), arguments);
}

}  // namespace Kohash
