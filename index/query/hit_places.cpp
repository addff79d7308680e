#include "index/query/hit_places.h"

#include "index/lex/dumps.h"
#include "index/lex/ir_syntax.h"
#include "support/text.h"

#include <algorithm>
#include <utility>

namespace irscan {
namespace {

/// Follows the banners of a log. In any other text it finds none.
class DumpTracker {
public:
  explicit DumpTracker(RegionMap& document) : text_(document.text()) {
    if (const Language language = document.language();
        language == Language::text || language == Language::ll)
      next_ = first_banner_of_log(text_, language == Language::ll ? NamedAs::either : NamedAs::log);
  }

  const std::string& dump_at(size_t offset) {
    for (; next_ && next_->start <= offset; next_ = next_banner(text_, next_->end))
      name_ = dump_name(*next_);
    return name_;
  }

private:
  std::string_view text_;
  std::optional<Banner> next_;
  std::string name_;
};

} // namespace

/// The first place up to `offset` at which `function_` may change in a way that matters there.
size_t FunctionTracker::next_boundary(size_t offset) const {
  const std::string_view ahead = Span{done_, offset}.in(text_);
  return done_ + std::min(find_text(ahead, function_.empty() ? "define" : "}"), ahead.size());
}

const std::string& FunctionTracker::function_at(size_t offset) {
  for (size_t boundary = done_; true;) {
    if (!waiting_ && done_ < offset && boundary <= done_)
      reader_.skip_towards(boundary = next_boundary(offset));
    if (!waiting_ && !(waiting_ = reader_.next()))
      return function_;
    const Span statement = Span::of(text_of(waiting_->tokens), text_);
    // The `}` still lies in its function.
    if (statement.begin + (waiting_->kind == IrStatement::Kind::function_end ? 1 : 0) > offset)
      return function_;
    if (waiting_->kind == IrStatement::Kind::function_end)
      function_.clear();
    else if (waiting_->kind == IrStatement::Kind::define)
      function_ = waiting_->defined() ? waiting_->defined()->name() : "";
    done_ = statement.end;
    waiting_ = nullptr;
  }
}

size_t offset_of_hit(const HitLine& line) {
  return line.offset + (line.spans.empty() ? ascii::run_end(line.text, 0, ascii::is_blank)
                                           : line.spans.front().begin);
}

void set_place(std::span<HitLine> lines, size_t number, std::string_view function,
               std::string_view dump) {
  if (const HitPlace* last = number > 0 ? lines[number - 1].place.get() : nullptr;
      last && last->function == function && last->dump == dump)
    lines[number].place = lines[number - 1].place;
  else if (!function.empty() || !dump.empty())
    lines[number].place =
        std::make_shared<HitPlace>(HitPlace{std::string(function), std::string(dump)});
}

void add_places(std::span<HitLine> lines, RegionMap& document) {
  if (lines.empty())
    return;
  const std::vector<Span>& modules = document.ir_modules();
  DumpTracker dumps(document);
  std::optional<FunctionTracker> functions;
  auto tracked = modules.end();
  for (size_t number = 0; number < lines.size(); ++number) {
    const size_t offset = offset_of_hit(lines[number]);
    std::string_view function;
    if (const auto module = std::ranges::upper_bound(modules, offset, {}, &Span::end);
        module != modules.end() && module->contains(offset)) {
      if (std::exchange(tracked, module) != module)
        functions.emplace(module->in(document.ir_text()));
      function = functions->function_at(offset - module->begin);
    } else if (const MachineFunction* machine = document.machine_code().function_at(offset)) {
      function = machine->name;
    }
    set_place(lines, number, function, dumps.dump_at(offset));
  }
}

} // namespace irscan
