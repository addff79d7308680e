#include "tools/irscan/lsp/parameters.h"

#include "tools/irscan/lsp/channel.h"

#include <fmt/format.h>

namespace irscan {

Parameter Parameter::operator[](std::string_view name) const {
  const llvm::json::Object* object = value_ != nullptr ? value_->getAsObject() : nullptr;
  return {object != nullptr ? object->get(name) : nullptr, name};
}

void Parameter::require(bool holds, std::string_view what) const {
  if (!holds)
    throw RequestError(RequestError::Code::invalid_params,
                       fmt::format("'{}' must be {}", name_, what));
}

std::string_view Parameter::text() const {
  require(is_text(), "a string");
  return *value_->getAsString();
}

int64_t Parameter::integer() const {
  require(is_integer(), "an integer");
  return *value_->getAsInteger();
}

size_t Parameter::count() const {
  require(integer() >= 0, "0 or more");
  return integer();
}

std::vector<Parameter> Parameter::items() const {
  std::vector<Parameter> items;
  if (const llvm::json::Array* array = value_ != nullptr ? value_->getAsArray() : nullptr)
    for (const llvm::json::Value& item : *array)
      items.push_back({&item, name_});
  return items;
}

size_t Parameter::offset_in(const Buffer& buffer) const {
  return buffer.offset_of({(*this)["line"].count(), (*this)["character"].count()});
}

Span Parameter::span_in(const Buffer& buffer) const {
  const Span span{(*this)["start"].offset_in(buffer), (*this)["end"].offset_in(buffer)};
  require(span.begin <= span.end, "in order, with its start first");
  return span;
}

} // namespace irscan
