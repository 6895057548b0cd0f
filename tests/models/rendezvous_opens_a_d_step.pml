// The receiver's side of a rendezvous may be the first statement of a d_step. The count is SPIN's.
// expect: assertions holds
// expect: never_two violated
// expect: states 3
chan c = [0] of { byte };
byte x;
active proctype R() { do :: d_step { c?x; x++ } od }
active proctype S() { do :: c!1 :: c!2 od }
ltl never_two { [] (x != 2) }
