// The types of a model whose values can only be stored, compared for equality and used as
// arguments. Renaming their values maps the model, as it was read, onto itself.
//
// Ip and Dill, "Better verification through symmetry", Formal Methods in System Design 9 (1996).
#pragma once

#include "model/system.hpp"

namespace unplait {

using ScalarsetId = Id<struct ScalarsetTag>;

/// Its values are 1 to `size`. A variable that holds them may have others too, which no renaming
/// changes.
struct Scalarset {
  std::string name;
  Value size = 1;
  bool has_size = false;  ///< Otherwise the model stands for every size, and was read with 1.
};

/// A variable for each tuple of subscripts, in lexicographic order.
struct VariableFamily {
  struct Subscript {
    Type type;
    std::optional<ScalarsetId> scalarset;
  };

  VariableId first;
  std::vector<Subscript> subscripts;
  std::optional<ScalarsetId> holds;
  /// How a condition names a member: the text before each subscript, and after the last.
  std::vector<std::string> words;
};

struct Symmetry {
  Table<ScalarsetId, Scalarset> scalarsets;
  /// Every variable of the model as it was read is in one, except for functions and parameters.
  std::vector<VariableFamily> families;
};

}  // namespace unplait
