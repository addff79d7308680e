// Reads the parameters of a message, which may lack any member or give it the wrong type.
#pragma once

#include "scanner/editor/buffer.h"

#include <llvm/Support/JSON.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace irscan {

/// It points into the message. Asking for a value that it does not have throws RequestError.
class Parameter {
public:
  explicit Parameter(const llvm::json::Value& value) : value_(&value) {}

  /// Never throws, so `a["b"]["c"].is_true()` is simply false if there is no "b".
  Parameter operator[](std::string_view name) const;

  bool exists() const { return value_ != nullptr; }
  bool is_given() const { return exists() && !value_->getAsNull(); }
  bool is_true() const { return value_ != nullptr && value_->getAsBoolean() == true; }
  bool is_text() const { return value_ != nullptr && value_->getAsString(); }
  bool is_integer() const { return value_ != nullptr && value_->getAsInteger(); }

  std::string_view text() const;
  int64_t integer() const;
  /// None unless it is an array.
  std::vector<Parameter> items() const;

  /// Of a position.
  size_t offset_in(const Buffer& buffer) const;
  /// Of a range.
  Span span_in(const Buffer& buffer) const;

private:
  Parameter(const llvm::json::Value* value, std::string_view name) : value_(value), name_(name) {}

  void require(bool holds, std::string_view what) const;
  size_t count() const;

  const llvm::json::Value* value_;
  std::string_view name_ = "params";
};

} // namespace irscan
