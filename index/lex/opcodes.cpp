#include "index/lex/opcodes.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace irscan {
namespace {

using enum Opcode::Form;

constexpr Opcode table[] = {{"add", bare},
                            {"addrspacecast", typed},
                            {"alloca", typed},
                            {"and", bare},
                            {"ashr", bare},
                            {"atomicrmw", typed},
                            {"bitcast", typed},
                            {"br", typed},
                            {"call", call},
                            {"callbr", call},
                            {"catchpad", typed},
                            {"catchret", typed},
                            {"catchswitch", typed},
                            {"cleanuppad", typed},
                            {"cleanupret", typed},
                            {"cmpxchg", typed},
                            {"extractelement", typed},
                            {"extractvalue", bare},
                            {"fadd", bare},
                            {"fcmp", bare},
                            {"fdiv", bare},
                            {"fence", typed},
                            {"fmul", bare},
                            {"fneg", typed},
                            {"fpext", typed},
                            {"fptosi", typed},
                            {"fptoui", typed},
                            {"fptrunc", typed},
                            {"freeze", typed},
                            {"frem", bare},
                            {"fsub", bare},
                            {"getelementptr", typed},
                            {"icmp", bare},
                            {"indirectbr", typed},
                            {"insertelement", typed},
                            {"insertvalue", bare},
                            {"inttoptr", typed},
                            {"invoke", call},
                            {"landingpad", typed},
                            {"load", typed},
                            {"lshr", bare},
                            {"mul", bare},
                            {"or", bare},
                            {"phi", phi},
                            {"ptrtoaddr", typed},
                            {"ptrtoint", typed},
                            {"resume", typed},
                            {"ret", typed},
                            {"sdiv", bare},
                            {"select", typed},
                            {"sext", typed},
                            {"shl", bare},
                            {"shufflevector", typed},
                            {"sitofp", typed},
                            {"srem", bare},
                            {"store", typed},
                            {"sub", bare},
                            {"switch", typed},
                            {"trunc", typed},
                            {"udiv", bare},
                            {"uitofp", typed},
                            {"unreachable", typed},
                            {"urem", bare},
                            {"va_arg", typed},
                            {"xor", bare},
                            {"zext", typed}};
static_assert(std::ranges::is_sorted(table, {}, &Opcode::name));

/// For each character, how many opcodes start with an earlier one.
constexpr auto first_starting_with = [] {
  std::array<uint8_t, 257> first{};
  for (const Opcode& opcode : table)
    for (size_t later = opcode.name[0] + 1; later < first.size(); ++later)
      ++first[later];
  return first;
}();

} // namespace

std::span<const Opcode> opcodes() { return table; }

const Opcode* find_opcode(std::string_view word) {
  const unsigned char initial = word.empty() ? 0 : word[0];
  for (size_t i = first_starting_with[initial]; i < first_starting_with[initial + 1]; ++i)
    if (table[i].name == word)
      return &table[i];
  return nullptr;
}

} // namespace irscan
