// The sender evaluates a field, also if the receiver does not keep it.
// expect: assertions violated
byte a[2], i = 2;
chan c = [0] of { byte };
active proctype S() { c!a[i] }
active proctype R() { c?_ }
