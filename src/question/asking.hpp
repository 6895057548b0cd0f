// All that a user asks of a model in one check.
#pragma once

#include "question/query.hpp"

namespace unplait {

struct Asking {
  std::vector<Query> queries;          ///< Without any, the model's usual ones.
  Fairness fairness = Fairness::none;  ///< For every question in LTL and CTL.
  ResponseSettings responses;          ///< For every question that they apply to.
  bool ignore_events = false;
  bool lists_findings = false;        ///< The usual ones then include those about requirements.
  bool lists_runs = false;            ///< Every run to an answer is wanted.
  std::vector<std::string> observed;  ///< Patterns, for every question about alarms.
};

}  // namespace unplait
