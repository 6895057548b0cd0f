// The label lies deeper than the jump, and the inline is used twice. The count is SPIN's.
// expect: assertions holds
// expect: states 10
byte r;
inline g() { if :: r == 0 -> goto out :: else fi; r = 5; { skip; out: skip } }
active proctype P() { g(); r++; g(); assert(r == 5) }
