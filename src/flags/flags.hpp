// The kinds of flag. Each stores its value in the invocation when the app parses it.
#pragma once

#include <CLI/App.hpp>
#include <charconv>

#include "flags/arguments.hpp"

namespace unplait {

/// Reads the positive number that the text starts with, and leaves the rest.
template <class Number>
std::optional<Number> take_number(std::string_view& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc{} && number > 0 ? std::optional{number} : std::nullopt;
}

template <class Number>
std::optional<Number> positive(std::string_view text) {
  const auto number = take_number<Number>(text);
  return text.empty() ? number : std::nullopt;
}

struct Flags {
  CLI::App& app;
  Invocation& invocation;
  Request& request = invocation.request;

  /// The help shows the flags that are added from now on under this title; see flags/help.cpp.
  void begin(const std::string& title) const { app.option_defaults()->group(title); }

  /// `store` says whether the text was acceptable.
  CLI::Option* add_value(const std::string& flag, const std::string& kind,
                         const std::string& wanted, const std::string& help,
                         const std::function<bool(const std::string&)>& store);
  /// `store` gets the index of the name that was chosen.
  CLI::Option* add_choice(const std::string& flag, const std::vector<std::string>& names,
                          const std::string& help, const std::function<void(std::size_t)>& store);
  CLI::Option* add_list(const std::string& flag, std::vector<std::string>& target,
                        const std::string& help, const std::string& kind);
  CLI::Option* add_switch(const std::string& flag, bool& target, const std::string& help);
  CLI::Option* add_path(const std::string& flag, std::string& path, const std::string& help);
  CLI::Option* add_output(const std::string& help);

  template <class Number, class Target>
  CLI::Option* add_count(const std::string& flag, Target& target, const std::string& help) {
    return add_value(flag, "N", "a positive whole number", help, [&target](const auto& text) {
      const auto number = positive<Number>(text);
      if (number) target = *number;
      return number.has_value();
    });
  }
};

}  // namespace unplait
