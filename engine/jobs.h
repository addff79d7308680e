// All that the rest of irscan can ask of LLVM: each job with its request and reply, and the means
// to run it. Of the engine's other headers, only llvm.h can be included from outside it.
//
// A job runs in a worker, a child process that belongs to the calling thread, so that no file can
// crash or hang irscan itself. A job is a struct that holds the request and names its number and
// its `Reply`; both travel through support/codec.h. Beside the request goes an input, which is the
// module unless the job says otherwise.
//
//   const JobOutcome outcome = run_job(limits, VerifyJob{}, text, Transfer::without_comments);
//   if (outcome.returned())
//     use(outcome.reply<VerifyJob>().verdict);
//
// To add a job, give it a number and a struct here, and a function in engine/any/jobs.h.
#pragma once

#include "engine/llvm.h"
#include "support/codec.h"

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace irscan {

enum class JobNumber : uint8_t {
  verify,
  print,
  match,
  match_table,
  derive_pattern,
  spell_type,
  list_intrinsics,
  declare_intrinsic,
  find_upgrades,
  probe_intrinsic,
  time_verifier,
  file_check,
  run_passes,
  demangle,

  // These need LLVM's C++ interface, so only the tuned engine does them.
  list_constructs,
  survey,
  shrink,
  cut_example,
  repeat_example,
  sample_example,
  time_functions,

  /// Tests and benchmarks number their own jobs from here.
  first_spare,
  last_spare = 31,
};

// ---- The engine ----

/// What a worker says before its first job.
struct Hello {
  std::string llvm_version;
  std::string program;            ///< its build id
  std::vector<StampedFile> files; ///< those of the LLVM that it has loaded
  uint32_t jobs = 0;              ///< a bit for each JobNumber that it can do
  std::string missing_functions;  ///< those of the C interface for want of which it does fewer

  bool can_do(JobNumber job) const { return (jobs >> uint32_t(job) & 1) != 0; }
  IRSCAN_FIELDS(llvm_version, program, files, jobs, missing_functions)
};

/// That of the first LLVM that was chosen, such as "22.1.8".
inline std::string_view llvm_version() { return first_llvm().version; }
inline unsigned llvm_major_version() { return first_llvm().major_version(); }

/// False once the tuned engine has failed its self-test. Replies then come from the other engine,
/// so they must not be stored under the built-in LLVM's identity.
bool runs_chosen_engine();

// ---- Running jobs ----

/// Where a job runs, and how far it may go.
struct Limits {
  double timeout_seconds = 60;
  uint64_t max_size = uint64_t{1} << 30;
  uint64_t max_memory = uint64_t{4} << 30;
  bool in_process = false;      ///< run jobs on the calling thread, with no time or memory limit
  const Llvm* llvm = nullptr;   ///< null for the first that was chosen
  bool confirms_crashes = true; ///< in a fresh worker, since an earlier job may be to blame

  const Llvm& chosen_llvm() const { return llvm != nullptr ? *llvm : first_llvm(); }
  Limits with(const Llvm& other) const {
    Limits limits = *this;
    limits.llvm = &other;
    return limits;
  }
};

/// The part of LLVM that a message or a crash comes from. `printer` is all that a
/// VerifyJob does after the verdict.
enum class Stage : uint8_t { parser, verifier, printer, passes };

struct JobOutcome {
  enum class End : uint8_t { returned, fatal, timeout, out_of_memory };

  End end = End::returned;
  std::string text; ///< the encoded reply if it returned, else a sentence on what happened
  Stage stage = Stage::parser;    ///< the last that it entered, if it did not return
  std::string detail;             ///< where an assertion failed
  bool is_machines_fault = false; ///< it was not irscan's limit on memory that was met
  std::string attachment;         ///< a long text that came beside the reply, if the job has one
  std::string step;               ///< the last that it named, if it did not return

  bool returned() const { return end == End::returned; }
  /// Whether the same job may well end otherwise next time.
  bool met_limit() const { return end == End::timeout || end == End::out_of_memory; }
  template <class Job>
  typename Job::Reply reply() const {
    return decode<typename Job::Reply>(text);
  }
  /// An empty reply if the job did not return.
  template <class Job>
  typename Job::Reply reply_or_empty() const {
    return returned() ? reply<Job>() : typename Job::Reply{};
  }
};

/// How a job's input reaches it.
enum class Transfer : uint8_t {
  verbatim,
  without_comments, ///< for IR text; every token keeps its line and column
};

class Worker;

/// Gathers jobs and runs them in one round trip. Use one batch at a time for each LLVM on a thread,
/// and start no oneTBB work between `add` and `run`, or the thread may take up a task that does the
/// same.
class JobBatch {
public:
  explicit JobBatch(const Limits& limits);
  JobBatch(const JobBatch&) = delete;
  JobBatch& operator=(const JobBatch&) = delete;
  ~JobBatch();

  /// Copies `input` at once. Returns the place of the job's outcome in what `run` returns.
  template <class Job>
  size_t add(const Job& job, std::string_view input, Transfer transfer = Transfer::verbatim) {
    return add_encoded(Job::number, encode(job), input, transfer);
  }

  /// Runs the jobs added since the last call. Throws Error only if the machine lets no worker run
  /// them, or the LLVM cannot do such jobs. `meanwhile` is called once, and must run no job.
  std::vector<JobOutcome> run(std::function<void()> meanwhile = {});

private:
  size_t add_encoded(JobNumber job, std::string_view request, std::string_view input,
                     Transfer transfer);

  Limits limits_;
  Worker& worker_;
};

/// A worker that has had a large module is ended after its batch, to give its memory back. While
/// one of these lives, this thread's are kept for the next, since fresh memory is slow to fill.
class KeepLargeWorkers {
public:
  KeepLargeWorkers();
  KeepLargeWorkers(const KeepLargeWorkers&) = delete;
  KeepLargeWorkers& operator=(const KeepLargeWorkers&) = delete;
  ~KeepLargeWorkers();
};

/// Runs a single job.
template <class Job>
JobOutcome run_job(const Limits& limits, const Job& job, std::string_view input = {},
                   Transfer transfer = Transfer::verbatim) {
  JobBatch batch(limits);
  batch.add(job, input, transfer);
  return std::move(batch.run().front());
}

/// Runs a job that reads no user's module, and so can fail only if the machine does. Throws Error.
template <class Job>
typename Job::Reply ask_llvm(const Limits& limits, const Job& job, std::string_view input = {}) {
  // The user's limits on time and memory are meant for modules.
  const JobOutcome outcome =
      run_job({.in_process = limits.in_process, .llvm = limits.llvm}, job, input);
  if (!outcome.returned())
    throw Error(outcome.text);
  return outcome.template reply<Job>();
}

/// How many of this thread's jobs have met a limit. What is made of such an outcome must not be
/// stored as if the file had decided it.
uint64_t jobs_that_met_a_limit();

/// The thread's next job goes to a worker that has run none. On some malformed modules LLVM reads
/// memory that it never set, and so judges by what earlier jobs left there.
void use_fresh_worker(const Limits& limits);

/// Starts this thread's worker if it has none. Throws Error if it cannot.
Hello greet_engine(const Limits& limits);

/// Workers are this same program started again, so `main` must call this first. In a worker it does
/// not return.
void become_worker_if_asked(int argc, char** argv);

/// Ends every thread's worker, so that none outlives the program even for a moment. Call it when no
/// job is running.
void end_all_workers();

// ---- Reading and verifying a module ----

/// LLVM's tools do not all read a module alike.
enum class Reader : uint8_t {
  llvm_as, ///< takes the module as it is written
  opt,     ///< infers a missing data layout from the triple, and merges debug types by ODR
  llc,     ///< always takes the data layout from the triple, which is the host's if there is none
};

/// How a tool's command line has it read a module.
struct Reading {
  Reader reader = Reader::llvm_as;
  std::string triple;      ///< replaces the module's, unless empty
  std::string data_layout; ///< likewise
  bool allow_incomplete_ir = false;
  std::string back_end; ///< as in `llc -march`: it chooses the layout, and leaves the triple alone
  bool keeps_debug_info = false; ///< the reader neither verifies the module nor drops debug info
  bool verifies_scope_dominance = false; ///< -verify-noalias-scope-decl-dom
  std::optional<bool> opaque_pointers;   ///< a flag of LLVM 13 to 16

  IRSCAN_FIELDS(reader, triple, data_layout, allow_incomplete_ir, back_end, keeps_debug_info,
                verifies_scope_dominance, opaque_pointers)
  bool operator==(const Reading&) const = default;
};

/// How a job is to take its input.
struct ModuleForm {
  Reading reading;
  bool is_bitcode = false;
  /// Read as `opt` does, but merge no debug types: merging makes them `distinct`, which shows when
  /// the module is printed. The verdict is then that of `opt` only if no two have one identifier.
  bool keeps_types_apart = false;

  IRSCAN_FIELDS(reading, is_bitcode, keeps_types_apart)
};

enum class Verdict : uint8_t {
  valid,
  broken_debug_info,
  invalid,
  parse_error,
  fatal,
  timeout,
  too_large
};
constexpr std::array<std::string_view, 7> verdict_names = {
    "valid", "broken-debug-info", "invalid", "parse-error", "fatal", "timeout", "too-large"};
constexpr std::string_view name_of(Verdict verdict) { return verdict_names.at(size_t(verdict)); }

/// Both count from 1 in the job's input, and are 0 when unknown. The column is in bytes.
struct TextPlace {
  uint32_t line = 0;
  uint32_t column = 0;

  IRSCAN_FIELDS(line, column)
};

/// One thing that LLVM said of a module.
struct Complaint {
  enum class Kind : uint8_t {
    reader,             ///< the error of the parser or the bitcode reader
    verifier,           ///< a check that failed
    dropped_debug_info, ///< the warning on debug info of another version
    unread_summary,     ///< the engine's own warning that it could not check `^0 = ...` lines
  };

  Kind kind = Kind::verifier;
  std::string message;
  std::string detail; ///< the values that LLVM printed below the message
  TextPlace place;
  bool is_only_enclosing = false; ///< the place is that of the function around the fault
  std::string function;
  std::string callee;    ///< the function that it is about, or that its instruction calls
  std::string producer;  ///< of bitcode that could not be read, such as "LLVM23.1.0"
  uint32_t left_out = 0; ///< how many later ones with this message were not kept
  /// `detail` with the numbers that the text gives its metadata, and `!?` for a node that has none
  /// there. It comes with the place, and is empty if `detail` names no numbered metadata.
  std::string renumbered_detail;

  IRSCAN_FIELDS(kind, message, detail, place, is_only_enclosing, function, callee, producer,
                left_out, renumbered_detail)
};

/// Past this many, a complaint is kept only if it is the first with its message.
constexpr size_t max_complaints = 1000;

/// What LLVM printed about a module, byte for byte, for the checks of a test to be matched against.
struct Transcript {
  static constexpr size_t max_bytes = 512 << 10;

  /// The reader verifies a module that has current debug info, and aborts if it is invalid.
  std::string in_reader;
  std::string after_reading; ///< from the tool's own run of the verifier
  bool is_cut = false;       ///< one of them would have been longer than `max_bytes`

  void add(std::string& part, std::string_view text) {
    is_cut |= part.size() + text.size() > max_bytes;
    part += text.substr(0, max_bytes - part.size());
  }
  IRSCAN_FIELDS(in_reader, after_reading, is_cut)
};

struct VerifyJob {
  static constexpr JobNumber number = JobNumber::verify;
  ModuleForm form;
  bool wants_places = false; ///< for the verifier's complaints, which is slower
  bool wants_facts = false;
  // The index would need the module read again for these two. They come only if LLVM has nothing
  // at all to say of it.
  bool wants_table = false;       ///< which takes the place of the facts
  bool wants_disassembly = false; ///< as the attachment, and as a PrintJob gives it
  std::string_view name;          ///< for that
  IRSCAN_FIELDS(form, wants_places, wants_facts, wants_table, wants_disassembly, name)

  struct Reply {
    Verdict verdict = Verdict::valid;
    std::string triple; ///< the module's own, even if the reading replaces it
    std::vector<Complaint> complaints;
    std::vector<uint32_t> facts; ///< see index/match/facts.h
    Transcript transcript;
    std::string table; ///< an encoded DraftTable, of index/match/stored_table.h, or empty
    IRSCAN_FIELDS(verdict, triple, complaints, facts, transcript, table)
  };
};

/// Prints a module as `llvm-dis` does, valid or not. The text is the outcome's attachment.
struct PrintJob {
  static constexpr JobNumber number = JobNumber::print;
  bool is_bitcode = false;
  std::string_view name;         ///< for the "ModuleID" line
  bool keeps_debug_info = false; ///< even if it is broken or too old
  IRSCAN_FIELDS(is_bitcode, name, keeps_debug_info)

  struct Reply {
    std::optional<Complaint> error;
    IRSCAN_FIELDS(error)
  };
};

/// The input is a function's name. This is a job because a name of 300 bytes can stand for
/// gigabytes of text.
struct DemangleJob {
  static constexpr JobNumber number = JobNumber::demangle;
  uint32_t max_size = 0; ///< a longer result is cut
  IRSCAN_FIELDS(max_size)

  using Reply = std::string; ///< empty if the name is not mangled
};

// ---- Passes ----

/// Runs a pipeline on a module as `opt` does, and verifies the result. It takes an LLVM that
/// `with_passes` gave.
struct RunPassesJob {
  static constexpr JobNumber number = JobNumber::run_passes;

  /// How closely the passes are watched. Each way is slower than the one before.
  enum class Watch : uint8_t {
    none,
    steps,      ///< each pass is a step, such as "GVNPass on f (12 instructions)"
    verify_each ///< and the run ends after the first that leaves the module broken
  };

  ModuleForm form;
  std::string_view pipeline;
  Watch watch = Watch::none;
  bool tries_every_target = false; ///< until one knows the pipeline
  IRSCAN_FIELDS(form, pipeline, watch, tries_every_target)

  struct Reply {
    enum class Result : uint8_t {
      passed,
      not_valid,    ///< the module was broken before any pass ran
      bad_pipeline, ///< LLVM cannot parse it, at least not with the module's target
      broken,
      error, ///< a pass reported one, after which `opt` exits
    };

    Result result = Result::passed;
    std::string error;
    std::vector<Complaint> complaints; ///< about the first broken function, or else the module
    std::string printed;               ///< the start of what the passes printed
    uint64_t printed_lines = 0;        ///< in all
    std::string step;                  ///< the last, or the one that reported the error
    IRSCAN_FIELDS(result, error, complaints, printed, printed_lines, step)
  };
};

// ---- FileCheck ----

/// Matches a check file against the job's input, with the built-in LLVM's FileCheck library.
struct FileCheckJob {
  static constexpr JobNumber number = JobNumber::file_check;
  std::string checks;
  // The rest are FileCheck's options.
  std::vector<std::string> prefixes;
  std::vector<std::string> comment_prefixes;
  std::vector<std::string> implicit_check_not;
  std::vector<std::string> defines;
  bool allow_empty = false;
  bool allow_unused_prefixes = false;
  bool allow_dag_overlap = false;
  bool enable_var_scope = false;
  bool ignore_case = false;
  bool match_full_lines = false;
  bool strict_whitespace = false;
  IRSCAN_FIELDS(checks, prefixes, comment_prefixes, implicit_check_not, defines, allow_empty,
                allow_unused_prefixes, allow_dag_overlap, enable_var_scope, ignore_case,
                match_full_lines, strict_whitespace)

  struct Reply {
    enum class Result : uint8_t {
      passed,
      refused,   ///< the checks or the options are malformed, whatever the input
      missing,   ///< a pattern has no match where it needs one, or the input is empty
      forbidden, ///< a pattern that must not match does
    };

    Result result = Result::passed;
    uint32_t line = 0;                   ///< of the check at fault; 0 if it is on no line
    std::vector<uint32_t> matched_lines; ///< of the input, on which wanted matches start
    IRSCAN_FIELDS(result, line, matched_lines)
  };
};

// ---- Instruction patterns ----

/// Lines and columns count from 1 in the module's text, or for bitcode in its disassembly.
struct PlacedMatch {
  uint32_t line = 0;
  uint32_t column = 0;
  std::vector<uint32_t> related_lines;
  std::vector<std::pair<std::string, std::string>> bindings; ///< each name, and its value

  IRSCAN_FIELDS(line, column, related_lines, bindings)
};

/// For bitcode that has a match, the attachment is its disassembly.
struct MatchJob {
  static constexpr JobNumber number = JobNumber::match;
  ModuleForm form;
  std::string_view pattern; ///< an encoded Pattern, of index/match/pattern.h
  bool ordered = false;     ///< never try operands the other way round
  std::string_view name;    ///< as for a PrintJob
  IRSCAN_FIELDS(form, pattern, ordered, name)

  struct Reply {
    bool parsed = false;
    std::vector<PlacedMatch> matches;
    IRSCAN_FIELDS(parsed, matches)
  };
};

/// Its input is a table of index/match/stored_table.h. It needs no LLVM, and is a job so that
/// `Limits` bound it.
struct MatchTableJob {
  static constexpr JobNumber number = JobNumber::match_table;
  std::string_view pattern;
  bool ordered = false;
  bool wants_details = true; ///< related lines and bindings
  IRSCAN_FIELDS(pattern, ordered, wants_details)

  /// Nothing if the table lacks a line or a name that a match needs. Columns are 0.
  using Reply = std::optional<std::vector<PlacedMatch>>;
};

/// Writes the pattern for what `@src` returns, or the first function if none has that name.
struct DerivePatternJob {
  static constexpr JobNumber number = JobNumber::derive_pattern;
  ModuleForm form;
  IRSCAN_FIELDS(form)

  struct Reply {
    std::optional<Complaint> error;
    std::string function; ///< such as "@src"; empty if the module defines none
    std::string pattern;  ///< empty if the function returns no instruction's result
    IRSCAN_FIELDS(error, function, pattern)
  };
};

/// Its input is a type as a user wrote it.
struct SpellTypeJob {
  static constexpr JobNumber number = JobNumber::spell_type;
  IRSCAN_FIELDS()

  struct Reply {
    std::string text;    ///< as LLVM prints it
    uint32_t digest = 0; ///< as facts have it
    std::string error;
    IRSCAN_FIELDS(text, digest, error)
  };
};

// ---- Intrinsics ----

/// Has no input. The reply is a list for `IntrinsicNames`, of index/lex/intrinsics.h.
struct ListIntrinsicsJob {
  static constexpr JobNumber number = JobNumber::list_intrinsics;
  IRSCAN_FIELDS()
  using Reply = std::string;
};

/// Its input is the name of an intrinsic that takes no type suffix. The attachment is a module that
/// declares it, or nothing if there is no such intrinsic.
struct DeclareIntrinsicJob {
  static constexpr JobNumber number = JobNumber::declare_intrinsic;
  IRSCAN_FIELDS()
  using Reply = bool; ///< whether there is one
};

/// What LLVM's readers make of the declaration of an `llvm.*` function.
struct Upgrade {
  enum class Kind : uint8_t {
    none,
    renamed,         ///< to `new_name`, with the same signature
    other_signature, ///< replaced by `new_name`
    removed,         ///< its calls become other instructions, or debug records
  };

  Kind kind = Kind::none;
  std::string new_name;

  IRSCAN_FIELDS(kind, new_name)
};

/// Finds what LLVM would silently change in a text as it reads it. The input must have no
/// comments. Nothing is found in a module that cannot be parsed.
struct FindUpgradesJob {
  static constexpr JobNumber number = JobNumber::find_upgrades;
  Reading reading;
  bool checks_debug_info = false;
  IRSCAN_FIELDS(reading, checks_debug_info)

  struct Call {
    std::string name;
    TextPlace place; ///< of the first call
    Upgrade upgrade;
    IRSCAN_FIELDS(name, place, upgrade)
  };
  struct Reply {
    std::vector<Call> calls; ///< one for each `llvm.*` function that is called, by name
    std::optional<TextPlace> dropped_debug_info; ///< its first mention, if LLVM drops it
    IRSCAN_FIELDS(calls, dropped_debug_info)
  };
};

/// Its input is the name of an intrinsic that takes no type suffix.
struct ProbeIntrinsicJob {
  static constexpr JobNumber number = JobNumber::probe_intrinsic;
  IRSCAN_FIELDS()
  using Reply = Upgrade;
};

// ---- Timing the verifier ----

struct Timing {
  double nanoseconds = 0;
  double yardstick = 0;       ///< the nanoseconds of fixed work, timed in turn with the verifier
  std::string error;          ///< why there is no time
  bool was_cut_short = false; ///< LLVM crashed or met a limit

  IRSCAN_FIELDS(nanoseconds, yardstick, error, was_cut_short)
};

/// One repetition of a benchmark: the time to verify a valid text.
struct TimeVerifierJob {
  static constexpr JobNumber number = JobNumber::time_verifier;
  bool by_function = false; ///< give each function to a new verifier, as a pass manager does
  std::string control;      ///< a module whose time is taken off, unless empty
  IRSCAN_FIELDS(by_function, control)
  using Reply = Timing;
};

/// A construct is a thing whose verification can be timed by itself: a function's definition, its
/// declaration, an instruction, or a call of an intrinsic. This numbers their kinds.
using ConstructKind = uint32_t;

/// Has no input. The reply names each kind: "function/define", "op/add", "intrinsic/masked.load".
struct ListConstructsJob {
  static constexpr JobNumber number = JobNumber::list_constructs;
  IRSCAN_FIELDS()
  using Reply = std::vector<std::string>;
};

/// Code addresses, innermost first. A worker is this same position-dependent program, so those
/// within the program mean the same to its parent.
using Stack = std::vector<uint64_t>;

struct Samples {
  std::vector<Stack> stacks;
  double nanoseconds_each = 0; ///< the time that one of them stands for

  IRSCAN_FIELDS(stacks, nanoseconds_each)
};

/// How often a module has one form of a construct.
struct ConstructUse {
  ConstructKind kind = 0;
  uint32_t form = 0; ///< equal for those that are much alike in their types and operands
  uint64_t count = 0;
  uint32_t smallest_function = UINT32_MAX; ///< in instructions, of those that have it

  IRSCAN_FIELDS(kind, form, count, smallest_function)
};

struct ModuleSurvey {
  double parse_nanoseconds = 0;
  double verify_nanoseconds = 0;
  Samples samples;
  std::vector<ConstructUse> uses;

  IRSCAN_FIELDS(parse_nanoseconds, verify_nanoseconds, samples, uses)
};

/// Times a module and counts its constructs. There is no reply for one that is not valid.
struct SurveyJob {
  static constexpr JobNumber number = JobNumber::survey;
  ModuleForm form;
  bool wants_samples = false;
  IRSCAN_FIELDS(form, wants_samples)
  using Reply = std::optional<ModuleSurvey>;
};

/// Stands for the construct of that kind, and form if one is given, in the smallest function.
struct WantedConstruct {
  ConstructKind kind = 0;
  std::optional<uint32_t> form;

  IRSCAN_FIELDS(kind, form)
};

/// Prints a module with only the functions that these constructs lie in, so that a large one need
/// not be read again for each example.
struct ShrinkJob {
  static constexpr JobNumber number = JobNumber::shrink;
  ModuleForm form;
  std::vector<WantedConstruct> wanted;
  IRSCAN_FIELDS(form, wanted)
  using Reply = std::string;
};

/// Where copies of a construct go. Which keeps the module valid is found by trying, in this order.
enum class Placement : uint8_t {
  beside,       ///< next to the original
  own_block,    ///< each in a new block; a terminator is counted with that block
  own_function, ///< each in a new function, after the instructions that lead up to it
};

/// A small module in which one construct can be repeated.
struct Example {
  static constexpr uint32_t copies = 256;

  std::string module; ///< as text
  ConstructKind kind = 0;
  uint32_t ordinal = 0; ///< among the module's constructs of that kind
  Placement placement = Placement::beside;

  IRSCAN_FIELDS(module, kind, ordinal, placement)
};

/// There is no reply if the construct does not stay valid when it is repeated.
struct CutExampleJob {
  static constexpr JobNumber number = JobNumber::cut_example;
  ModuleForm form;
  WantedConstruct wanted;
  IRSCAN_FIELDS(form, wanted)
  using Reply = std::optional<Example>;
};

/// Has no input. Makes the two modules that a TimeVerifierJob takes.
struct RepeatExampleJob {
  static constexpr JobNumber number = JobNumber::repeat_example;
  Example example;
  IRSCAN_FIELDS(example)

  struct Reply {
    std::string repeated;
    std::string control; ///< with the blocks or functions that hold the copies, but no copy
    IRSCAN_FIELDS(repeated, control)
  };
};

/// Has no input. Samples the verifier on the repeated example.
struct SampleExampleJob {
  static constexpr JobNumber number = JobNumber::sample_example;
  Example example;
  IRSCAN_FIELDS(example)
  using Reply = Samples;
};

/// The best of a few times, in nanoseconds: for the whole module under an empty name, and then for
/// each function. There are none for a module that is not valid.
struct TimeFunctionsJob {
  static constexpr JobNumber number = JobNumber::time_functions;
  ModuleForm form;
  IRSCAN_FIELDS(form)
  using Reply = std::vector<std::pair<std::string, double>>;
};

} // namespace irscan
