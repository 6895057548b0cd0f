// This else belongs to the choice outside its d_step. The count is SPIN's.
// expect: assertions holds
// expect: states 4
byte x;
active proctype P() {
  if
  :: d_step { x == 0 -> x = 3 }
  :: d_step { else -> x = 2 }
  fi;
  assert(x == 3)
}
