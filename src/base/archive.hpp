// Carries values between processes of the same program, as bytes.
#pragma once

#include <array>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/assert.hpp"
#include "base/id.hpp"

/// In a subclass of Archive. A binding takes the structure apart, so that a new member cannot be
/// forgotten.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define UNPLAIT_MEMBERS(Type, ...) \
  void transfer(Type& whole) {     \
    auto& [__VA_ARGS__] = whole;   \
    all(__VA_ARGS__);              \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace unplait {

/// Writes values, or with an input reads into them. `Whole` adds a `transfer` for each own type.
template <class Whole>
class Archive {
public:
  explicit Archive(std::optional<std::string_view> input = std::nullopt) : input_{input} {}

  template <class... Parts>
  void all(Parts&... parts) {
    (static_cast<Whole&>(*this).transfer(parts), ...);
  }

  [[nodiscard]] bool is_reading() const { return input_.has_value(); }

  template <class Plain>
  requires std::is_scalar_v<Plain>
  void transfer(Plain& value) {
    if (!input_) return void(output.append(reinterpret_cast<const char*>(&value), sizeof value));
    if (input_->size() < sizeof value) throw InternalError{"a worker's message is cut short"};
    std::memcpy(&value, input_->data(), sizeof value);
    input_->remove_prefix(sizeof value);
  }

  template <class Tag>
  void transfer(Id<Tag>& id) {
    std::uint32_t index = id.index();
    all(index);
    id = Id<Tag>{index};
  }

  template <class Sequence>
  requires requires(Sequence sequence) { sequence.resize(0); }
  void transfer(Sequence& sequence) {
    std::size_t size = sequence.size();
    all(size);
    sequence.resize(size);
    for (auto& item : sequence) all(item);
  }

  template <class Key, class Mapped>
  void transfer(std::map<Key, Mapped>& map) {
    std::vector<std::pair<Key, Mapped>> entries{map.begin(), map.end()};
    all(entries);
    if (input_) map = {entries.begin(), entries.end()};
  }

  template <class First, class Second>
  void transfer(std::pair<First, Second>& pair) {
    all(pair.first, pair.second);
  }

  template <class Item>
  void transfer(std::optional<Item>& item) {
    bool is_there = item.has_value();
    all(is_there);
    if (is_there) all(item ? *item : item.emplace());
  }

  template <class... Kinds>
  void transfer(std::variant<Kinds...>& choice) {
    std::size_t index = choice.index();
    all(index);
    if (input_) choice = std::array<std::variant<Kinds...>, sizeof...(Kinds)>{Kinds{}...}.at(index);
    std::visit([this](auto& chosen) { this->all(chosen); }, choice);
  }

  void transfer(std::monostate /*nothing*/) {}

  std::string output;

private:
  std::optional<std::string_view> input_;
};

}  // namespace unplait
