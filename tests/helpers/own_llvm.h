// Stands in for a user's own build of LLVM: a small library that changes a few functions, and takes
// the rest from an installed libLLVM.
#pragma once

#include "engine/choice/find.h"
#include "helpers/sandbox.h"

#include <gtest/gtest.h>

namespace irscan::testing {

class WithOwnLlvm : public ::testing::Test, public Sandbox {
protected:
  void SetUp() override {
    if (installed_llvms().empty())
      GTEST_SKIP() << "no libLLVM is installed";
    newest = std::to_string(installed_llvms().back());
    library = find_llvm(newest).place;
  }

  /// `check` is C code that runs whenever `module` is verified. It may use `has("name")`, which
  /// asks for a function of that name, and `verify()`; it rejects the module by `return
  /// reject("why")`.
  /// The library leaves the files "loaded" and "verified" in the current folder when that happens.
  void build_llvm(const std::string& output, const std::string& check = {}) const {
    write(output + ".c", R"(
      #define _GNU_SOURCE
      #include <assert.h>
      #include <dlfcn.h>
      #include <stdio.h>
      #include <stdlib.h>
      #include <string.h>
      void* LLVMGetNamedFunction(void*, const char*);
      #define has(name) (LLVMGetNamedFunction(module, name) != 0)
      #define reject(why) (*message = strdup(why "\n"), 1)
      #define verify() ((int (*)(void*, int, char**))dlsym(RTLD_NEXT, __func__))(module, action, message)
      __attribute__((constructor)) static void leave_a_mark(void) { fclose(fopen("loaded", "w")); }
      int LLVMVerifyModule(void* module, int action, char** message) {
        fclose(fopen("verified", "w"));)" +
                             check + "; return verify(); }");
    const RunResult built =
        shell("cc -shared -fPIC -Wl,--no-as-needed -o " + output + " " + output + ".c " + library +
              " -Wl,-rpath,$(dirname " + library + ")");
    ASSERT_EQ(built.exit_code, 0) << built.err;
  }

  std::string newest;  ///< its major version
  std::string library; ///< its path
};

inline std::vector<unsigned> loadable_llvms() {
  std::vector<unsigned> majors = installed_llvms();
  std::erase_if(majors, [](unsigned major) { return major < oldest_llvm; });
  return majors;
}

} // namespace irscan::testing
