// irscan merge: joins the indexes of shards, and reports as one scan would.
#include "tools/irscan/commands.h"

#include "scanner/merge/merge.h"
#include "tools/irscan/common_flags.h"
#include "tools/irscan/scan/report.h"

namespace irscan {

int merge_command(CommandLine& line) {
  std::vector<std::string> shards;
  WorkspaceOptions destination;
  line.list("SHARD_INDEX", shards, "SHARD_INDEX", "The index folder of each shard, in any order");
  ScanReportFlags report(line);
  CommonFlags common(line, destination, Llvms::several);
  line.footer("Exit code: as for scan; 2 if a shard is missing, repeated or unlike the others.\n\n"
              "Example:\n"
              "  irscan data --shard 0/2 --index shards/0\n"
              "  irscan data --shard 1/2 --index shards/1\n"
              "  irscan merge shards/0 shards/1 --index whole --report=json");
  line.parse();
  if (shards.empty())
    throw Error("merge needs the index folders of the shards\nSee 'irscan merge --help'.");
  if (destination.index_folder.empty() && !destination.no_index)
    throw Error("merge needs --index DIR for the joined index, or --no-index to report only");
  ignore_settings_files(); // the shards were scanned under them, and their LLVM need not be here
  common.apply();
  report.read_baseline();

  const ScanResult result = merge_shards(shards, destination);
  for (const std::string& message : result.notices)
    notice(message);
  return report.write(result, common);
}

} // namespace irscan
