// A leading zero means octal, and a backslash continues a comment.
// expect: assertions holds
byte x;
init {
#if 010 != 8
  x = 1;
#endif
  // the next line is a comment too \
  x = 2;
  assert(x == 0)
}
