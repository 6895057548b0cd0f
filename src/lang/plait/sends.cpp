#include "lang/plait/sends.hpp"

#include <fmt/core.h>

#include "lang/plait/grammar.hpp"
#include "model/errors.hpp"
#include "syntax/spelling.hpp"

namespace unplait::plait {
namespace {

void for_each_protocol(const FileSyntax& file, const std::function<void(const Clauses&)>& visit) {
  for (const auto* agent : file.all<AgentSyntax>()) {
    for (const EdgeSyntax& edge : agent->body.edges) visit(edge.clauses);
  }
  for (const auto* action : file.all<ActionSyntax>()) {
    for (const auto& choice : action->participants) std::ranges::for_each(choice, visit);
  }
}

}  // namespace

bool at_send(const TokenCursor& tokens) { return at_word_and_name(tokens, "send"); }

std::optional<SyntaxId> parse_receiver(ExpressionParser& parser) {
  if (!at_word_and_name(parser.tokens(), "to")) return std::nullopt;
  parser.tokens().take();
  return parse_operand(parser);
}

bool is_sent(const std::string& event, const FileSyntax& file) {
  bool found = false;
  for_each_protocol(file, [&](const Clauses& clauses) {
    for (const SendSyntax& send : clauses.sends) found = found || send.event.name == event;
  });
  return found;
}

void check_sends(Lowering& lowering) {
  const Names& names = lowering.names;
  std::set<std::string> awaited;
  for_each_protocol(names.file, [&](const Clauses& clauses) {
    if (clauses.trigger) awaited.insert(clauses.trigger->name);
  });
  const auto check = [&](const Head& event) {
    const auto found = names.events.find(event.name);
    if (found == names.events.end())
      return lowering.error(event.span, unknown_name("event", event.name, names_in(names.events)));
    if (const std::size_t wanted = found->second.second.size(); wanted != event.parameters.size())
      return lowering.error(event.span, fmt::format("'{}' takes {} argument(s), not {}", event.name,
                                                    wanted, event.parameters.size()));
    if (awaited.contains(event.name))
      lowering.error(event.span,
                     fmt::format("a protocol waits for '{}', so it comes from outside at any time, "
                                 "and cannot be sent; to set off another agent, share an 'action' "
                                 "or add to a list",
                                 event.name));
    for (const SyntaxId id : event.parameters) {
      if (is_form(lowering.tree()[id], ":"))
        lowering.error(lowering.tree()[id].span, "declare the parameter after the protocol's name");
    }
  };
  for_each_protocol(names.file, [&](const Clauses& clauses) {
    for (const SendSyntax& send : clauses.sends) check(send.event);
  });
  lowering.diagnostics().throw_if_errors();
}

ExprId lower_sends(std::span<const SendSyntax> sends, Clause& clause, Lowering& lowering) {
  Expressions& expressions = lowering.expressions;
  std::vector<ExprId> tests;
  const auto checked = [&](Term term, const Domain& domain) {
    const ExprId value = lowering.stays_in(term.id, domain)
                             ? term.id
                             : lowering.within(term.id, domain, Fault::argument);
    if (expressions[value].can_fail) tests.push_back(evaluation_of(expressions, value));
    return value;
  };
  clause.sends.reserve(sends.size());
  for (const auto& [event, receiver] : sends) {
    const auto& [id, domains] = lowering.names.events.at(event.name);
    Dispatch& sent = clause.sends.emplace_back(Dispatch{id});
    sent.arguments.reserve(domains.size());
    for (std::size_t at = 0; at < domains.size(); ++at)
      sent.arguments.push_back(
          checked(lowering.argument(event.parameters[at], domains[at]), domains[at]));
    std::vector<Term> self;
    const Family* family = receiver ? lowering.family_of(*receiver, self) : nullptr;
    if (family == nullptr) continue;
    ExprId offset = expressions.constant(0);
    for (std::size_t at = 0; at < self.size(); ++at) {
      const Domain& range = family->domains[at];
      const ExprId digit =
          expressions.subtract(checked(self[at], range), expressions.constant(range.min));
      offset = expressions.add(
          expressions.binary(Op::multiply, offset, expressions.constant(range.size())), digit);
    }
    sent.receiver = expressions.add(offset, expressions.constant(family->first.index()));
  }
  return expressions.all(tests);
}

}  // namespace unplait::plait
