#include "force_chains.hpp"

#include "commands.hpp"
#include "storage/whole_file.hpp"

namespace carom::cli {
namespace {

class ForceChains final : public Recorder {
public:
  explicit ForceChains(const std::optional<std::string>& name) {
    if (!name) return;
    if (path_of(*name).extension() != ".svg")
      throw InputError("--force-chains is " + *name + ", but writes a picture. Give a name that ends in .svg.");
    file_.emplace(path_of(*name));
  }

  double next_time() const override { return never; }
  void look(World& /*world*/) override {}
  void save(Attachments& /*saved*/) override {}

  void finish(const World& world) override {
    if (!file_) return;
    write_force_chains(file_->stream(), world.result());
    file_->commit();
  }

private:
  std::optional<detail::WholeFile> file_;
};

} // namespace

std::unique_ptr<Recorder> force_chain_recorder(const Request& request) {
  return std::make_unique<ForceChains>(request.force_chains);
}

} // namespace carom::cli
