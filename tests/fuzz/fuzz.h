// What every fuzz target shares. A target defines `fuzz`; main.cpp hands it libFuzzer's inputs.
#pragma once

#include <string_view>

namespace irscan {

/// `input` is not followed by a NUL, so the sanitizer sees any read past its end.
void fuzz(std::string_view input);

/// Ends the run, which makes libFuzzer keep the input, unless `holds`.
void require(bool holds, const char* property);

/// Reads every byte, so that the sanitizer sees a view that dangles or overruns.
void touch(std::string_view bytes);

} // namespace irscan
