#include "helpers/reports.h"

#include <llvm/ADT/StringExtras.h>

namespace irscan::testing {
namespace {

using llvm::json::Value;

const Value* find(const Value* value, llvm::StringRef path) {
  for (const llvm::StringRef step : llvm::split(path, '/')) {
    if (!value)
      break;
    size_t index = 0;
    if (const auto* array = value->getAsArray(); array && !step.getAsInteger(10, index))
      value = index < array->size() ? &(*array)[index] : nullptr;
    else
      value = value->getAsObject() ? value->getAsObject()->get(step) : nullptr;
  }
  return value;
}

std::string text_of(const Value* value) {
  if (!value)
    return "missing";
  if (const auto string = value->getAsString())
    return string->str();
  std::string text;
  llvm::raw_string_ostream(text) << *value;
  return text;
}

} // namespace

std::string json_at(const RunResult& result, std::string_view path) {
  const Value document = result.json();
  return text_of(find(&document, path));
}

Words json_each(const RunResult& result, std::string_view path, std::string_view field) {
  const Value document = result.json();
  const Value* array = find(&document, path);
  if (!array || !array->getAsArray())
    return {"missing"};
  Words texts;
  for (const Value& element : *array->getAsArray())
    texts.push_back(text_of(find(&element, field)));
  return texts;
}

} // namespace irscan::testing
