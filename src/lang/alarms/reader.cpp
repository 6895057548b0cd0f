#include "lang/alarms/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "base/text.hpp"
#include "lang/alarms/cells.hpp"
#include "syntax/spelling.hpp"

namespace unplait {
namespace {

using alarm_file::Cell;
using alarm_file::Row;
using alarm_file::RowReader;

constexpr std::size_t most_pieces_of_a_name = 4;
constexpr std::size_t most_rows_above_a_header = 50;
constexpr std::array<std::string_view, 4> column_separators{",", ";", "\t", "|"};
constexpr std::array<std::string_view, 6> alarm_headings{"alarm", "alarms",    "alarmname",
                                                         "event", "eventname", "action"};
constexpr std::array<std::string_view, 1> sensor_headings{"sensor"};
constexpr std::array<std::string_view, 3> time_headings{"time", "timestamp", "date"};

std::string without_blanks(std::string_view name) {
  std::string text{name};
  for (auto at = text.find("\u00a0"); at != std::string::npos; at = text.find("\u00a0", at))
    text.erase(at, 2);
  std::erase_if(text, [](unsigned char letter) { return letter <= ' '; });
  return text;
}

/// The numbers of a time that is a number, or is written from its largest unit down. None if its
/// order cannot be told.
std::vector<double> moment_of(std::string text) {
  std::ranges::replace(text, ',', '.');
  const std::string ending = lower_case(text.substr(std::max<std::size_t>(text.size(), 2) - 2));
  const bool has_half = ending == "am" || ending == "pm";
  if (has_half) text.erase(text.find_last_of("0123456789") + 1);
  const bool is_dated = text.size() > 4 && text.find_first_not_of("0123456789") == 4;
  const char* end = text.data() + text.size();
  std::vector<double> parts;
  for (const char* at = text.data(); at < end; ++at) {
    const auto [next, error] = std::from_chars(at, end, parts.emplace_back());
    const std::string_view joints = is_dated ? "-/T :Z" : ":";
    if (error != std::errc{} || (next != end && joints.find(*next) == std::string_view::npos))
      return {};
    at = next;
  }
  if (const std::size_t hour = is_dated ? 3 : 0; has_half && hour < parts.size())
    parts[hour] += (ending == "pm" ? 12 : 0) - (parts[hour] == 12 ? 12 : 0);
  return parts;
}

class AlarmReader {
public:
  AlarmReader(const System& system, const Alarms& alarms, Diagnostics& diagnostics)
      : system_{system}, alarms_{alarms}, diagnostics_{diagnostics} {
    for (const AlarmId id : alarms.names.ids()) ids_.emplace(alarms.names[id], id);
    for (const ActionId id : system.actions.ids()) {
      if (const auto alarm = alarms.of(id)) ids_.emplace(system.actions[id].name, *alarm);
    }
    for (const auto& [name, id] : ids_) {
      const auto [entry, is_new] = loose_ids_.try_emplace(without_blanks(name), id);
      if (!is_new && entry->second != id) entry->second.reset();
    }
  }

  std::vector<Sensor> read(FileId file, std::string_view text) {
    const RowReader start{file, text, diagnostics_};
    const auto is_table = [&](std::string_view separator) { return read_table(start, separator); };
    if (std::ranges::none_of(column_separators, is_table)) read_list(start);
    diagnostics_.throw_if_errors();
    return std::move(sensors_);
  }

private:
  [[nodiscard]] std::optional<AlarmId> find(const std::string& name) const {
    if (const auto exact = ids_.find(name); exact != ids_.end()) return exact->second;
    const auto loose = loose_ids_.find(without_blanks(name));
    return loose != loose_ids_.end() ? loose->second : std::nullopt;
  }

  void add(const Cell& cell, Sensor& sensor) {
    if (++count_ > most_alarms) diagnostics_.fail(cell.span, "there are more than 100,000 alarms");
    if (const auto alarm = find(cell.text)) return sensor.alarms.push_back({*alarm, cell.span});
    const auto is_it = [&](const Action& action) {
      return action.name == cell.text || action.caption == cell.text;
    };
    const std::vector<std::string_view> known{alarms_.names.begin(), alarms_.names.end()};
    diagnostics_.error(cell.span,
                       std::ranges::any_of(system_.actions, is_it)
                           ? fmt::format("'{}' raises no alarm; --observe must name it", cell.text)
                           : unknown_name("alarm", cell.text.substr(0, 200), known));
  }

  /// A name may have a comma in it, as Promela's do.
  Row list_row(RowReader& rows) const {
    const Row cells = rows.next(",;\t");
    Row names;
    for (std::size_t at = 0; at < cells.size(); ++at) {
      if (without_blanks(cells[at].text).empty()) continue;
      names.push_back(cells[at]);
      std::string text = cells[at].text;
      const std::size_t end = std::min(cells.size(), at + most_pieces_of_a_name);
      for (std::size_t last = at + 1; last < end && !find(names.back().text); ++last) {
        text += ", " + cells[last].text;
        if (!find(text)) continue;
        names.back().text = text;
        at = last;
      }
    }
    return names;
  }

  void read_list(RowReader rows) {
    Sensor& sensor = sensors_.emplace_back();
    while (!rows.at_end()) {
      for (const Cell& cell : list_row(rows)) add(cell, sensor);
    }
  }

  /// The first that has one of the headings, in their order.
  std::optional<std::size_t> column(const Row& header, std::span<const std::string_view> headings) {
    for (const std::string_view heading : headings) {
      const auto is_it = [&](const Cell& cell) {
        return lower_case(without_blanks(cell.text)) == heading;
      };
      const auto found = std::ranges::find_if(header, is_it);
      if (found == header.end()) continue;
      if (const auto other = std::find_if(found + 1, header.end(), is_it); other != header.end())
        diagnostics_.fail(other->span, fmt::format("a second column is called '{}'", heading));
      return found - header.begin();
    }
    return std::nullopt;
  }

  /// Or else one such as `Sensor ID`. To miss the sensors would put all alarms in one order.
  std::optional<std::size_t> column_like(const Row& header,
                                         std::span<const std::string_view> headings) {
    if (const auto exact = column(header, headings)) return exact;
    for (std::size_t at = 0; at < header.size(); ++at) {
      if (lower_case(header[at].text).starts_with(headings[0])) return at;
    }
    return std::nullopt;
  }

  /// Passes over titles, but never over an alarm. Where an action is itself called `alarm`, a row
  /// is a header only if it names sensors or times too.
  std::optional<Row> find_header(RowReader& rows, std::string_view separator) {
    for (std::size_t above = 0; above < most_rows_above_a_header && !rows.at_end(); ++above) {
      RowReader as_list = rows;
      Row row = rows.next(separator);
      const auto is_alarm = [&](const Cell& cell) { return find(cell.text).has_value(); };
      if (std::ranges::all_of(row, [](const Cell& cell) { return cell.text.empty(); })) continue;
      if (std::ranges::all_of(row, is_alarm)) break;
      const bool has_alarms = std::ranges::any_of(list_row(as_list), is_alarm);
      if ((!has_alarms || column(row, sensor_headings) || column(row, time_headings)) &&
          column(row, alarm_headings))
        return row;
      if (has_alarms) break;
    }
    return std::nullopt;
  }

  bool read_table(RowReader rows, std::string_view separator) {
    const std::optional<Row> header = find_header(rows, separator);
    if (!header) return false;
    const std::size_t alarm = column(*header, alarm_headings).value();
    const auto sensor = column_like(*header, sensor_headings);
    const auto time = column_like(*header, time_headings);
    const auto date = column(*header, std::span{time_headings}.last(1));
    std::map<std::string, std::size_t> places;
    std::map<std::size_t, std::vector<double>> latest;
    while (!rows.at_end()) {
      rows.refuse_doubtful_comment(separator);
      Row row = rows.next(separator);
      const auto is_blank = [](const Cell& cell) { return without_blanks(cell.text).empty(); };
      if (std::ranges::all_of(row, is_blank)) continue;
      if (row.size() > header->size() &&
          !std::all_of(row.begin() + std::ssize(*header), row.end(), is_blank))
        diagnostics_.fail(row[header->size()].span, "this row has more cells than the header");
      row.resize(header->size(), {"", row.back().span});
      if (is_blank(row[alarm])) diagnostics_.fail(row[alarm].span, "this row has no alarm");
      if (sensor && is_blank(row[*sensor]))
        diagnostics_.fail(row[*sensor].span, "this row has no sensor");
      const std::string name = sensor ? row[*sensor].text : "";
      const auto [place, is_new] =
          places.try_emplace(lower_case(without_blanks(name)), sensors_.size());
      if (is_new) sensors_.push_back({name});
      add(row[alarm], sensors_[place->second]);
      if (!time) continue;
      const std::string day = date && date != time ? row[*date].text + ' ' : "";
      require_order(moment_of(day + row[*time].text), row[*time].span, latest[place->second]);
    }
    return true;
  }

  /// Many logs put the newest row first, and would be explained backward.
  void require_order(std::vector<double> moment, Span span, std::vector<double>& latest) {
    if (moment.empty()) return;
    if (moment.size() == latest.size() && moment < latest)
      diagnostics_.fail(span, "this is earlier than a row above it; put the oldest alarm first");
    latest = std::move(moment);
  }

  const System& system_;
  const Alarms& alarms_;
  Diagnostics& diagnostics_;
  std::map<std::string, AlarmId> ids_;
  std::map<std::string, std::optional<AlarmId>> loose_ids_;  // none where blanks tell two apart
  std::vector<Sensor> sensors_;
  std::size_t count_ = 0;
};

}  // namespace

std::vector<Sensor> read_alarms(FileId file, const Sources& sources, const System& system,
                                const Alarms& alarms, Diagnostics& diagnostics) {
  return AlarmReader{system, alarms, diagnostics}.read(file, sources.text(file));
}

}  // namespace unplait
