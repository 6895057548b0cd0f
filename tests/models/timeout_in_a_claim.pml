// The claim sees that a local step is left, so that step may not be merged.
// expect: p violated
byte x;
active proctype P() { byte l; x = 1; l = 1; end: false }
ltl p { [] (x == 1 -> timeout) }
