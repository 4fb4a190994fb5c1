# shellcheck shell=bash
# Completion of cglua in bash. It takes the words from the program's own help, and never runs a user's script.

# _cglua_offer WORD: offers the lines of standard input that start with it.
_cglua_offer() {
  local line
  while IFS= read -r line; do
    if [[ $line == "$1"* ]]; then COMPREPLY+=("$line"); fi
  done
}

# _cglua_files WORD [OPTION OF compgen...]: offers folders, and the files that the options select.
_cglua_files() {
  compopt -o filenames 2>/dev/null
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <({ compgen -d -- "$1"; compgen "${@:2}" -- "$1"; } | sort -u)
}

# The options that a help text lists, which in that of a command leaves out cglua's own.
_cglua_options() { grep -oE '(^  |Also |LAB )--?[a-z][a-z_-]*' <<<"$1"$'\n  --help' | grep -oE -- '-.*' | sort -u; }

# _cglua_value HELP OPTION: prints what the help calls the option's value, and fails if it takes none.
_cglua_value() { [[ $2 == -* && $1 =~ $'\n  '"$2 "([A-Z][^ ]*) ]] && echo "${BASH_REMATCH[1]}"; }

_cglua_labs() { "$1" lab list 2>/dev/null | cut -d' ' -f1; }

# The entries of the reference. Methods are left out, since bash ends a word at their colon.
_cglua_entries() {
  "$1" -e 'for _, entry in ipairs(require("cg.cli.help.entries").all()) do
    if not entry.owner then print(entry.name) end
  end' 2>/dev/null
}

# _cglua_argument PROGRAM WORD HELP "THE COMMAND AND ITS ARGUMENTS SO FAR"
_cglua_argument() {
  case $4 in
    '')
      _cglua_offer "$2" < <(sed -n '/^Commands/,/^$/s/^  \([a-z]\{1,\}\) .*/\1/p' <<<"$3")
      _cglua_files "$2" -f -X '!*.lua'
      ;;
    lab) _cglua_offer "$2" < <(sed -n 's/^  \([a-z]\{1,\}\) .*/\1/p' <<<"$3" | sort -u) ;;
    'lab start' | 'lab check' | grade)
      _cglua_offer "$2" < <(_cglua_labs "$1")
      _cglua_files "$2" -d
      ;;
    lab* | grade*) _cglua_files "$2" -d ;;
    data) _cglua_offer "$2" <<<fetch ;;
    'data fetch') _cglua_offer "$2" < <(sed -n 's/^NAME is one of: //p' <<<"$3" | grep -oE '[a-z_]+') ;;
    doc) _cglua_offer "$2" < <(_cglua_entries "$1") ;;
    test*) _cglua_files "$2" -f -X '!*.lua' ;;
    events | checkpoint) _cglua_files "$2" -f ;;
  esac
}

_cglua() {
  local program=${1/#\~\//$HOME/} current=$2 help at word value='' so_far=''
  COMPREPLY=()
  help=$("$program" --help 2>/dev/null) || return 0
  for ((at = 1; at < COMP_CWORD; at++)); do
    word=${COMP_WORDS[at]}
    if [ -n "$value" ]; then
      [ "$word" = = ] || value='' # bash makes three words of --seed=1
    elif [[ $word == -?* ]]; then
      value=$(_cglua_value "$help" "$word")
    elif [ -n "$so_far" ]; then
      so_far+=" $word"
    elif [[ $word =~ ^[a-z]+$ && ${help#*$'\nCommands'} == *$'\n  '"$word "* ]]; then
      so_far=$word help=$("$program" "$word" --help 2>/dev/null)
    else
      value=FILE # what follows a script's name is the script's
      break
    fi
  done
  case $value/$current in
    DIR/*) _cglua_files "$current" -d ;;
    FILE*) _cglua_files "$current" -f ;;
    /-*) _cglua_offer "$current" < <(_cglua_options "$help") ;;
    /*) _cglua_argument "$program" "$current" "$help" "$so_far" ;;
  esac
}

complete -F _cglua cglua
