// An argument keeps its fields, whatever defaults its typedef has.
// expect: assertions holds
// expect: deadlock-free holds
typedef T { byte a = 5; chan c = [1] of { byte } }
proctype P(T t) { assert(t.a == 7); t.c!1 }
init { T x; x.a = 7; run P(x); x.c?1 }
