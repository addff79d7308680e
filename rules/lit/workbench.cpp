#include "rules/lit/workbench.h"

#include "rules/lit/pieces.h"
#include "support/paths.h"

namespace irscan {

void add_step(std::string& variant, std::string_view step) {
  variant += variant.empty() || step.empty() ? "" : " | ";
  variant += step;
}

Workbench::Workbench(std::string_view file_name, std::string_view text,
                     std::deque<Material>& materials)
    : budget(TestStreams::work_allowed_for(text)), file_name_(file_name), materials_(materials) {
  materials_.push_back({.source = {.in_file = text}});
}

std::string Workbench::resolve(std::string_view path) const {
  if (path.starts_with("%s"))
    return "%S/" + std::string(file_name_) + std::string(path.substr(2));
  const bool is_absolute = path.starts_with('%') || path.starts_with('/');
  const std::string whole = is_absolute ? std::string(path) : folder_ + '/' + std::string(path);
  return whole.starts_with("%S/") ? "%S/" + normal_path(whole.substr(3)) : normal_path(whole);
}

Stream Workbench::open(std::string_view path) {
  if (path == "%s")
    return {&materials_.front()};
  const bool may_be_source = path.starts_with("%S") || path.starts_with("%s") ||
                             (folder_.starts_with("%S") && !path.starts_with('%'));
  if (files_.empty() && !may_be_source)
    return {};
  const std::string resolved = resolve(path);
  if (const auto found = files_.find(resolved); found != files_.end())
    return found->second;
  if (!resolved.starts_with("%S/"))
    return {};
  if (resolved.substr(3) == file_name_)
    return open("%s");
  return files_[resolved] = make({.other_file = resolved.substr(3)});
}

void Workbench::save(std::string_view path, const Stream& stream) {
  if (path != "/dev/null" && (stream.material || stream.errors_of || !files_.empty()))
    files_[resolve(path)] = stream;
}

Stream Workbench::make(Material material) {
  return {&materials_.emplace_back(std::move(material))};
}

Stream Workbench::give_up(Material* input, std::string_view tool) {
  if (!input)
    return {};
  Material stand_in = budget > 0 || !input->source.is_rewritten ? *input : materials_[0];
  budget -= stand_in.source.rewritten.size();
  stand_in.is_ingredient = false;
  stand_in.altered_by = tool;
  return make(std::move(stand_in));
}

Stream Workbench::concatenate(const std::vector<Stream>& pieces, std::string_view tool) {
  if (pieces.size() == 1)
    return pieces[0];
  Material* main = nullptr;
  bool is_known = true;
  for (const auto& [material, errors_of, has_output, is_assembled] : pieces) {
    is_known &= material && material->other_file.empty() && material->altered_by.empty() &&
                (budget -= material->source.bytes().size()) >= 0;
    if (material && (!main || !main->stems_from_file))
      main = material;
  }
  if (!is_known)
    return give_up(main, tool);
  Material whole{empty_rewrite_of(main->source), {}, {}, main->stems_from_file};
  for (const Stream& piece : pieces) {
    append_source(whole.source, piece.material->source);
    piece.material->is_ingredient = true;
    const ModuleSource& added = piece.material->source;
    if (piece.material != main)
      add_step(whole.source.variant, !added.part.empty()     ? "cat " + added.part
                                     : added.variant.empty() ? "cat %s"
                                                             : added.variant);
  }
  return make(std::move(whole));
}

} // namespace irscan
