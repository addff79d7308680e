#include "tools/irscan/printers/counts.h"

#include "tools/irscan/reports/json.h"

namespace irscan {

void write_counts_as_json(Output& output, const std::vector<Count>& counts) {
  write_report_object(output, row_layout, [&](JsonWriter& json) {
    write_rows(json.break_line(section_indent), "counts", counts, [&](const Count& count) {
      json.member("name", count.name).member("count", count.count).member("files", count.files);
    });
  });
}

void write_counts(Output& output, const std::vector<Count>& counts, std::string_view subject,
                  const Palette& palette) {
  if (output.is_terminal() && !counts.empty())
    output.print("{}{:>9} {:>7}  {}{}\n", palette.bold, "count", "files", printable(subject),
                 palette.reset);
  for (const Count& count : counts)
    output.print("{:>9} {:>7}  {}\n", count.count, count.files, printable(count.name));
}

} // namespace irscan
