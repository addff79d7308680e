// The names of intrinsics, and the type suffixes that follow them, as in llvm.memcpy.p0.p0.i64.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

constexpr std::string_view intrinsic_prefix = "llvm.";

/// What can be told from a name's last parts, such as "v4i32.p0", by their look alone.
struct TypeSuffix {
  bool is_well_formed = false;    ///< every part is a mangled type, which holds if there are none
  bool has_typed_pointer = false; ///< such as `p0i8`, from before pointers were opaque
};
TypeSuffix read_type_suffix(std::string_view suffix);

/// The intrinsics of one LLVM. It only views its list, and searches it where it lies.
class IntrinsicNames {
public:
  /// Knows no intrinsic.
  IntrinsicNames() = default;
  /// `list` comes from `make_list`.
  explicit IntrinsicNames(std::string_view list) : list_(list) {}

  struct Entry {
    std::string_view name;      ///< with "llvm." and without a suffix
    bool is_overloaded = false; ///< it takes a type suffix

    explicit operator bool() const { return !name.empty(); }
  };
  static std::string make_list(std::vector<Entry> entries);

  /// The intrinsic that LLVM takes a function of this name for; an empty entry if none.
  Entry find(std::string_view name) const;

  /// `name` without its type suffix. If LLVM does not know it, the suffix is told by its look.
  std::string_view base_name(std::string_view name) const;

  /// Stricter than `find`, which like LLVM takes anything at all for a suffix.
  bool knows(std::string_view name) const;

  bool has_name_starting_with(std::string_view start) const;

  /// The name that `name` most likely meant; empty when none is near.
  std::string_view nearest(std::string_view name) const;

  /// Sorted.
  std::vector<std::string_view> names() const;

  std::string_view list() const { return list_; }

private:
  Entry first_from(std::string_view name) const;

  std::string_view list_;
};

} // namespace irscan
