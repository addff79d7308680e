#include "tools/irscan/command_line.h"

#include "support/error.h"
#include "support/json.h"
#include "support/text.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

namespace irscan {
namespace {

/// Reads a number off the front of `text`.
template <class Number>
std::optional<Number> take_number(std::string_view& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

/// Reads "4096", "64M", "64MB" or "64MiB".
std::optional<uint64_t> parse_size(std::string_view text) {
  const auto number = take_number<uint64_t>(text);
  const size_t unit = text.empty() ? text.npos : std::string_view("kKmMgGtT").find(text[0]);
  const size_t shift = unit == text.npos ? 0 : 10 * (unit / 2 + 1);
  text.remove_prefix(shift > 0 ? 1 : 0);
  if (!number || *number > UINT64_MAX >> shift || !(text.empty() || text == "B" || text == "iB"))
    return std::nullopt;
  return *number << shift;
}

} // namespace

struct CommandLine::Parser {
  CLI::App app;
  std::vector<std::string> words;

  /// Adds an argument that takes a value. `take` stores it, or returns false if it is bad; the
  /// error then reads "--port takes `wanted`, not 'x'". Of a repeated option, the last value
  /// counts.
  CLI::Option* add(const char* names, const std::string& value_name, const char* help,
                   const std::string& wanted, const std::function<bool(std::string_view)>& take) {
    auto take_all = [=, name = std::string(names)](const CLI::results_t& values) {
      for (const std::string& value : values)
        if (!take(value))
          throw Error(fmt::format("{} takes {}, not '{}'", name.substr(name.rfind(',') + 1), wanted,
                                  value));
      return true;
    };
    CLI::Option* option = app.add_option(names, CLI::callback_t(take_all), help);
    return option->type_name(names[0] == '-' ? value_name : "")->take_last();
  }
};

CommandLine::CommandLine(std::string_view command, std::string_view summary,
                         std::vector<std::string> words)
    : parser_(new Parser{CLI::App(std::string(summary), fmt::format("irscan {}", command)),
                         std::move(words)}) {
  parser_->app.set_help_flag("-h,--help", "Show this help");
  parser_->app.get_formatter()->column_width(28);
}

CommandLine::~CommandLine() = default;

void CommandLine::flag(const char* names, bool& target, const char* help) {
  parser_->app.add_flag_callback(names, [&target] { target = true; }, help)->take_last();
}

void CommandLine::text(const char* names, std::string& target, const char* value_name,
                       const char* help) {
  parser_->add(names, value_name, help, "", [&target](std::string_view value) {
    target = value;
    return true;
  });
}

void CommandLine::path(const char* names, std::string& target, const char* value_name,
                       const char* help) {
  parser_->add(names, value_name, help, "a path", [&target](std::string_view value) {
    target = value;
    return !value.empty();
  });
}

void CommandLine::list(const char* names, std::vector<std::string>& target, const char* value_name,
                       const char* help) {
  CLI::Option* option =
      parser_->add(names, value_name, help, "", [&target](std::string_view value) {
        target.emplace_back(value);
        return true;
      });
  option->take_all();
  // An option takes one value each time, or it would swallow the PATHs that follow it.
  if (names[0] != '-')
    option->expected(0, CLI::detail::expected_max_vector_size)->allow_extra_args();
}

void CommandLine::choice(const char* names, std::string& target,
                         const std::vector<std::string>& choices, const char* help) {
  const std::string all = CLI::detail::join(choices, "|");
  const auto take = [&target, choices](std::string_view value) {
    target = value;
    return std::ranges::count(choices, target) > 0;
  };
  parser_->add(names, all, help, all, take)->type_name(all);
}

void CommandLine::number(const char* names, uint32_t& target, uint32_t least, uint32_t most,
                         const char* help) {
  parser_->add(names, "N", help, fmt::format("a number from {} to {}", least, most),
               [&target, least, most](std::string_view value) {
                 const auto number = take_number<uint32_t>(value);
                 target = number.value_or(0);
                 return number && value.empty() && target >= least && target <= most;
               });
}

void CommandLine::seconds(const char* names, double& target, const char* help) {
  parser_->add(names, "SECONDS", help, "a positive number of seconds",
               [&target](std::string_view value) {
                 target = take_number<double>(value).value_or(0);
                 return value.empty() && target > 0 && std::isfinite(target);
               });
}

void CommandLine::bytes(const char* names, uint64_t& target, const char* help) {
  parser_->add(names, "BYTES", help, "a positive size such as 4096, 64M or 2G",
               [&target](std::string_view value) {
                 target = parse_size(value).value_or(0);
                 return target > 0;
               });
}

void CommandLine::share(const char* names, uint32_t& number, uint32_t& count, const char* help) {
  parser_->add(names, "I/N", help, "I/N with I from 0 to N-1, such as 0/4",
               [&number, &count](std::string_view value) {
                 number = take_number<uint32_t>(value).value_or(UINT32_MAX);
                 if (!value.starts_with('/'))
                   return false;
                 value.remove_prefix(1);
                 count = take_number<uint32_t>(value).value_or(0);
                 return value.empty() && number < count;
               });
}

void CommandLine::footer(std::string text) {
  const std::string earlier = parser_->app.get_footer();
  parser_->app.footer(earlier.empty() ? std::move(text) : text + "\n\n" + earlier);
}

void CommandLine::parse() {
  std::ranges::reverse(parser_->words); // CLI11 takes them from the back
  try {
    parser_->app.parse(parser_->words);
  } catch (const CLI::CallForHelp&) {
    throw HelpWanted{};
  } catch (const CLI::ParseError& error) {
    throw Error(fmt::format("{}\nSee '{} --help'.", error.what(), parser_->app.get_name()));
  }
}

bool CommandLine::given(const char* name) const { return parser_->app.count(name) > 0; }

std::string CommandLine::help() const { return parser_->app.help(); }

void CommandLine::describe(JsonWriter& json) const {
  const CLI::App& app = parser_->app;
  const std::string usage_line = CLI::Formatter().make_usage(&app, app.get_name());
  json.member("usage", trim(usage_line.substr(usage_line.find(app.get_name()))));
  json.objects("arguments", app.get_options(), [&](const CLI::Option* argument) {
    json.key("names").array([&] {
      if (argument->get_positional())
        json.value(argument->get_name(true));
      for (const std::string& letter : argument->get_snames())
        json.value("-" + letter);
      for (const std::string& word : argument->get_lnames())
        json.value("--" + word);
    });
    json.member("value", argument->get_expected_max() == 0 ? "" : argument->get_type_name());
    json.member("help", argument->get_description());
  });
  json.member("footer", app.get_footer());
}

} // namespace irscan
