#include "engine/file_check.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/FileCheck/FileCheck.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

#include <algorithm>

namespace irscan {
namespace {

llvm::FileCheckRequest request_for(const FileCheckJob& job) {
  llvm::FileCheckRequest request;
  request.CheckPrefixes.assign(job.prefixes.begin(), job.prefixes.end());
  request.CommentPrefixes.assign(job.comment_prefixes.begin(), job.comment_prefixes.end());
  request.ImplicitCheckNot.assign(job.implicit_check_not.begin(), job.implicit_check_not.end());
  request.GlobalDefines.assign(job.defines.begin(), job.defines.end());
  request.AllowEmptyInput = job.allow_empty;
  request.AllowUnusedPrefixes = job.allow_unused_prefixes;
  request.AllowDeprecatedDagOverlap = job.allow_dag_overlap;
  request.EnableVarScope = job.enable_var_scope;
  request.IgnoreCase = job.ignore_case;
  request.MatchFullLines = job.match_full_lines;
  request.NoCanonicalizeWhiteSpace = job.strict_whitespace;
  request.Verbose = true; // or it would not tell of the patterns that match
  return request;
}

/// Adds `text` to `sources` in the form that FileCheck works on, and returns that.
llvm::StringRef add_canonical(llvm::FileCheck& checker, llvm::SourceMgr& sources,
                              std::string_view text, llvm::StringRef name) {
  llvm::SmallString<0> storage;
  const auto original = llvm::MemoryBuffer::getMemBuffer(text, name, false);
  auto canonical =
      llvm::MemoryBuffer::getMemBufferCopy(checker.CanonicalizeFile(*original, storage), name);
  return sources.getMemoryBuffer(sources.AddNewSourceBuffer(std::move(canonical), {}))->getBuffer();
}

constexpr llvm::StringLiteral check_file_name = "checks";

void note_first_faulty_line(const llvm::SMDiagnostic& diagnostic, void* reply) {
  uint32_t& line = static_cast<FileCheckJob::Reply*>(reply)->line;
  if (line == 0 && diagnostic.getKind() == llvm::SourceMgr::DK_Error &&
      diagnostic.getFilename() == check_file_name)
    line = diagnostic.getLineNo();
}

} // namespace

FileCheckJob::Reply run_file_check(const FileCheckJob& job, std::string_view input) {
  using Result = FileCheckJob::Reply::Result;
  FileCheckJob::Reply reply{.result = Result::refused};
  llvm::SourceMgr sources;
  sources.setDiagHandler(note_first_faulty_line, &reply);
  llvm::FileCheck checker(request_for(job));
  // The library takes it for granted that each definition has a name and a `=`.
  const auto is_malformed = [](const std::string& define) {
    return define.find('=') == define.npos || define.starts_with('=');
  };
  if (std::ranges::any_of(job.defines, is_malformed) || !checker.ValidateCheckPrefixes() ||
      checker.readCheckFile(sources, add_canonical(checker, sources, job.checks, check_file_name)))
    return reply;

  reply.result = Result::missing;
  if (input.empty() && !job.allow_empty)
    return reply;
  std::vector<llvm::FileCheckDiag> events;
  if (checker.checkInput(sources, add_canonical(checker, sources, input, "input"), &events))
    reply.result = Result::passed;
  for (const llvm::FileCheckDiag& event : events)
    if (event.MatchTy == llvm::FileCheckDiag::MatchFoundButExcluded)
      reply.result = Result::forbidden;
    else if (event.MatchTy == llvm::FileCheckDiag::MatchFoundAndExpected)
      reply.matched_lines.push_back(event.InputStartLine);
  return reply;
}

} // namespace irscan
