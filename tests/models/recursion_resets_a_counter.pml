// The pid that a recursive run stores lets init start a second P.
// expect: deadlock-free holds
byte g;
proctype P() { end: false }
proctype Q(bit d) { if :: d -> g == 1; g = run Q(0) :: else fi }
init { run Q(1); end: do :: g != 1 -> g = 1; run P() od }
