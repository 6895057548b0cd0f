// Only the printf reads these variables.
// expect: assertions violated
byte a[2], g;
init { byte i; g = 1; i = 1; printf("%d\n", a[i + g]) }
