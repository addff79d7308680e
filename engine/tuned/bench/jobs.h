// The jobs of `irscan bench` that edit modules or look into the verifier, which takes LLVM's C++
// interface. engine/jobs.h says what each is for.
#pragma once

#include "engine/jobs.h"

#include <string_view>

namespace irscan::tuned {

// constructs.cpp
ListConstructsJob::Reply list_constructs(const ListConstructsJob& job, std::string_view input);

// survey.cpp
SurveyJob::Reply survey(const SurveyJob& job, std::string_view input);
TimeFunctionsJob::Reply time_functions(const TimeFunctionsJob& job, std::string_view input);

// example.cpp
std::string shrink(const ShrinkJob& job, std::string_view input);
CutExampleJob::Reply cut_example(const CutExampleJob& job, std::string_view input);
RepeatExampleJob::Reply repeat_example(const RepeatExampleJob& job, std::string_view input);
Samples sample_example(const SampleExampleJob& job, std::string_view input);

} // namespace irscan::tuned
