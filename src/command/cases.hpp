// The questions about the cases of a workflow. One is violated as soon as a part of it is, so its
// evidence is checked as the answer to that part.
//
// Checked by: WorkflowTest.
#pragma once

#include "command/request.hpp"
#include "command/session.hpp"
#include "portfolio/board.hpp"
#include "workflow/case_search.hpp"

namespace unplait {

class CaseJudge {
public:
  /// Adds expressions to the session's system, which must be a net with an end.
  explicit CaseJudge(Session& session);

  /// Posts what a short search, and then the engines on the parts, can tell.
  void settle(const Table<PropertyId, Query>& queries, const Request& request, Board& board) const;

  /// The part of `whole` that the claim is about.
  [[nodiscard]] Question part_shown(Query::Kind kind, const Claim& claim,
                                    const Question& whole) const;
  /// What the checker's rule for that part does not see. The claim must have passed that rule.
  [[nodiscard]] std::optional<Flaw> find_flaw(Query::Kind kind, const Claim& claim) const;

  /// Gives each result about cases its `story`.
  void explain(Report& report) const;

private:
  static constexpr const char* case_search_name = "workflow";

  [[nodiscard]] CaseFindings search(const Table<PropertyId, Query>& queries) const;
  [[nodiscard]] std::optional<Claim> claim_from(const CaseFindings& found, Query::Kind kind) const;
  void post(PropertyId id, Query::Kind kind, Claim claim, const std::string& engine,
            Board& board) const;
  void settle_parts(PropertyId id, const Request& request, Board& board) const;
  void settle_each_task(PropertyId id, const CaseFindings& found, const Request& request,
                        Board& board) const;

  [[nodiscard]] bool meets(ExprId condition, const State& state) const;
  /// Nothing if a short search cannot tell.
  [[nodiscard]] std::optional<bool> can_finish(const State& state) const;
  [[nodiscard]] std::optional<std::size_t> fatal_step(const Trace& trace) const;
  void tell_run(const Trace& trace, Query::Kind kind, CaseStory& story) const;
  void tell_cause(const Trace& trace, bool has_surplus, CaseStory& story) const;

  Session& session_;
  const System& system_;
  Workflow workflow_;
  CaseConditions conditions_;
  ExprId total_;
  bool suits_search_ = false;
};

}  // namespace unplait
