// Two processes of one proctype meet, and reset the counter that bounds their number.
// expect: assertions violated
byte n;
chan c = [0] of { byte };
proctype P() { if :: c!0 :: c?n fi; end: false }
init { end: do :: n < 2 -> n++; run P(); assert(_nr_pr <= 3) od }
