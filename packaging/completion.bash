# Completes unplait's commands, flags and choices in bash. It takes them from the program's help.
# shellcheck shell=bash

_unplait() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$1" --help | sed -n 's/^  \([a-z]\+\)  .*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help-all 2>&1 | sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p')
  elif [[ $before =~ ^--[a-z-]+$ ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help-all 2>&1 |
      sed -n "s/^  $before \([a-z_]*|[a-z_|]*\).*/\1/p" | tr '|' ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _unplait unplait
