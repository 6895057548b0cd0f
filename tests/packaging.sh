#!/bin/sh
# Usage: tests/packaging.sh BUILD_FOLDER
# Makes the Debian package, installs it, and uses it from outside the checkout. Then removes it.
set -eu
build=$(readlink -f "$1")
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
cd "$(mktemp -d)"
trap '$as_root dpkg --purge unplait >/dev/null; rm -r "$PWD"' EXIT

cpack --config "$build/CPackConfig.cmake" -B . >cpack.log
# Some container images leave out manuals.
$as_root dpkg --path-include '/usr/share/*' --install unplait_*.deb >dpkg.log
examples=/usr/share/doc/unplait/examples

unplait --version | grep -q '^unplait [0-9]'
unplait check $examples/philosophers.pnml | grep -q '^deadlock-free: violated'
unplait check $examples/readers_writers.spec | grep -q '^target: holds'
unplait check $examples/readers_writers.spec --certificate saved.cert >/dev/null
unplait-check $examples/readers_writers.spec saved.cert | grep -q '^target: holds, verified'
unplait check $examples/order.pnml $examples/circuits | grep -q '^models: 3; hold: 1, violated: 2'
unplait synthesise $examples/synthesis/buffer.cif -o supervisor.cif --no-check >/dev/null
unplait check supervisor.cif --controllable | grep -q '^controllable: holds'
for program in unplait unplait-check; do
  groff -man -ww -Tutf8 -P-cbou /usr/share/man/man1/$program.1 >>manual.txt 2>>warnings.txt
done
grep -q 'unplait-check .OPTIONS. MODEL FILE' manual.txt
for word in --deadlock-free --relaxed-sound --csc SYNTHESISE DIAGNOSE; do
  grep -q -- $word manual.txt
done
diff /dev/null warnings.txt

for name in asmjit cadical cli11 fmt gmp libstdc++ nlohmann-json pugixml z3 GPL-3 LGPL-3; do
  [ -s /usr/share/doc/unplait/licences/$name ]
done
# GMP is under the LGPL: the program loads it, and holds none of its code.
if grep -q 'GNU MP' /usr/bin/unplait; then exit 1; fi
unplait count $examples/philosophers.pnml --engine symbolic | grep -q '^states: [0-9]'

completions() {
  bash -c '. /usr/share/bash-completion/completions/unplait
           COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _unplait unplait; echo "${COMPREPLY[*]}"' - "$@"
}
[ "$(completions unplait co)" = "count convert" ]
[ "$(completions unplait sy)" = synthesise ]
[ "$(completions unplait check --cs)" = --csc ]
[ "$(completions unplait check --dead)" = --deadlock-free ]
[ "$(completions unplait check --engine sy)" = symbolic ]

cmake -S $examples/library -B consumer -G Ninja >cmake.log
cmake --build consumer >>cmake.log || { cat cmake.log && false; }
consumer/locks | sort >answers.txt
printf '%s\n' '  p_locks' '  q_locks' 'deadlock-free: violated' 'invariant: holds' | sort |
  diff - answers.txt
