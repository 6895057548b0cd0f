#include "portfolio/wire.hpp"

#include <cstring>
#include <map>

#include "base/archive.hpp"

namespace unplait {
namespace {

class ClaimArchive : public Archive<ClaimArchive> {
public:
  ClaimArchive(const System& system, std::optional<std::string_view> input)
      : Archive{input}, system_{system} {}

  using Archive::transfer;

  /// A function's number means nothing in another process.
  void transfer(State& state) {
    state.resize(system_.variables.size());
    for (const VariableId id : state.ids()) {
      if (!system_.variables[id].is_function) {
        transfer(state[id]);
        continue;
      }
      Functions& functions = system_.expressions.functions();
      Function function = is_reading() ? Function{} : *functions.find(state[id]);
      std::vector<std::pair<Value, Value>> exceptions{function.exceptions.begin(),
                                                      function.exceptions.end()};
      all(function.otherwise, exceptions);
      function.exceptions = {exceptions.begin(), exceptions.end()};
      state[id] = functions.number_of(std::move(function));
    }
  }

  /// Shared parts stay shared.
  void transfer(Certificate& certificate) {
    std::vector<Certificate> order;
    if (!is_reading() && with_certificates) order = inferences_in({&certificate, 1});
    std::size_t size = order.size();
    transfer(size);
    std::map<Certificate, std::size_t> places;
    for (std::size_t at = 0; at < size; ++at) {
      Inference read;
      auto& [rule, numbers, parts, text] = is_reading() ? read : const_cast<Inference&>(*order[at]);
      std::vector<std::size_t> earlier;
      earlier.reserve(parts.size());
      for (const Certificate& part : parts) earlier.push_back(places.at(part));
      all(rule, numbers, earlier, text);
      if (is_reading()) {
        for (const std::size_t place : earlier) parts.push_back(order.at(place));
        certificate = order.emplace_back(std::make_shared<const Inference>(std::move(read)));
      }
      places.emplace(order[at], at);
    }
  }

  UNPLAIT_MEMBERS(Figure, name, value)
  UNPLAIT_MEMBERS(Step, action, edges, arguments)
  UNPLAIT_MEMBERS(Trace, initial, steps, rounds)
  UNPLAIT_MEMBERS(Lasso, stem, loop)
  UNPLAIT_MEMBERS(Divergence, stem, left, right, conflicts)
  UNPLAIT_MEMBERS(Twins, faulty, sound)
  UNPLAIT_MEMBERS(Cover, traces)
  UNPLAIT_MEMBERS(GuardNode, kind, operands, variable, values)
  UNPLAIT_MEMBERS(Supervisor, states, guarded, dead, narrows_start, nodes, guards)
  UNPLAIT_MEMBERS(Defeat::Branch, run, parent, end, goal, ways)
  UNPLAIT_MEMBERS(Defeat, branches)
  UNPLAIT_MEMBERS(StatementPlace, body, station, statement)
  UNPLAIT_MEMBERS(Exhausted, statistics, dead_actions, method, unreached)
  UNPLAIT_MEMBERS(Proof, invariant, depth, counts_firings, words, is_for_every_size)
  UNPLAIT_MEMBERS(Claim, outcome, evidence, reason, figures, remarks, certificate)

  bool with_certificates = false;

private:
  const System& system_;
};

}  // namespace

std::string Wire::encode(Message message, const System& system, bool with_certificates) {
  ClaimArchive body{system, std::nullopt};
  body.with_certificates = with_certificates;
  std::size_t size = 0;
  body.all(size, message.kind, message.text, message.id);
  // Writing changes nothing, and a long run is not worth a copy.
  if (message.verdict)
    body.all(const_cast<Claim&>(message.verdict->claim()), message.verdict->assurance_);
  size = body.output.size();
  std::memcpy(body.output.data(), &size, sizeof size);
  return std::move(body.output);
}

std::optional<Message> Wire::decode(std::string_view& bytes, const System& system) {
  std::size_t size = 0;
  if (bytes.size() < sizeof size) return std::nullopt;
  ClaimArchive body{system, bytes};
  body.all(size);
  if (bytes.size() < size) return std::nullopt;
  bytes.remove_prefix(size);
  Message message;
  body.all(message.kind, message.text, message.id);
  if (message.kind != Message::Kind::verdict) return message;
  Claim claim;
  Assurance assurance{};
  body.all(claim, assurance);
  message.verdict = Verdict{std::move(claim), assurance};
  return message;
}

}  // namespace unplait
