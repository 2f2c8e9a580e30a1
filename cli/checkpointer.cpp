#include "checkpointer.hpp"

#include "commands.hpp"
#include "resuming.hpp"
#include "storage/file_names.hpp"
#include "system/system.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <ostream>

namespace carom::cli {

namespace fs = std::filesystem;

Checkpointer::Checkpointer(const Request& request, const Plan& plan, Recorders& recorders)
    : request_(request), plan_(plan), recorders_(recorders) {
  if (request.checkpoint_every) {
    if (!request.checkpoint) throw InputError("--checkpoint-every needs a file to write. Add --checkpoint FILE.");
    interval_ = decltype(interval_)(
        flag_number("--checkpoint-every", *request.checkpoint_every, 0, 1e9, "from 0 to 1e9 seconds"));
  }
  if (!request.checkpoint) return;
  const std::string& name = *request.checkpoint;
  if (name.empty()) throw InputError("--checkpoint is empty. Name a file, such as run.checkpoint.");
  const fs::path file = path_of(name);
  if (name == "-" || detail::descriptor_named(file))
    throw InputError(name + ": a checkpoint is replaced again and again, so it cannot be a stream. Name a file.");
  std::error_code ignored;
  const bool exists = fs::exists(file, ignored);
  if (exists && !is_checkpoint(file) && fs::file_size(file, ignored) != 0)
    throw InputError(name + ": this is no checkpoint, and would be lost. Give --checkpoint another name.");
  if (!detail::os::may_write(full_path(file).parent_path()) || (exists && !detail::os::may_write(file))) {
    throw InputError(
        fmt::format("{}: cannot be written: {}. Give --checkpoint a file in a folder that you may write to.", name,
                    std::generic_category().message(errno)));
  }
}

void Checkpointer::begin(const World& world, std::ostream& errors) {
  last_ = Clock::now();
  if (!request_.checkpoint) return;
  const fs::path file = full_path(path_of(*request_.checkpoint));
  if (file == full_path(path_of(request_.scene))) return;
  if (!is_checkpoint(file)) {
    write(world);
    return;
  }
  fs::path aside = path_of(name_of(file) + ".old");
  if (fs::exists(aside) && !is_checkpoint(aside)) aside = detail::free_old_name(aside);
  fs::rename(file, aside);
  errors << fmt::format("carom: {} held an earlier run, which is now in {}.\n", *request_.checkpoint, name_of(aside));
  write(world);
  fs::permissions(file, fs::status(aside).permissions());
}

bool Checkpointer::is_due() const { return request_.checkpoint && Clock::now() - last_ >= interval_; }

void Checkpointer::write(const World& world, bool ended) {
  if (!request_.checkpoint) return;
  last_ = Clock::now(); // so that a failure is not tried again at once
  Attachments saved;
  save_request(saved, request_, ended);
  save_number(saved, "start", plan_.start);
  for (const std::unique_ptr<Recorder>& recorder : recorders_) recorder->save(saved);
  write_checkpoint(path_of(*request_.checkpoint), world, saved);
  last_ = Clock::now();
}

} // namespace carom::cli
