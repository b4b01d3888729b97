# shellcheck shell=sh disable=SC2015,SC2154
# What the shell of another machine is sent first. clgate then calls these functions, and goes by
# the lines that they say. It has set $build, which names its own programs by their content, $system,
# which `uname -sm` prints where those run, and $protocol.
umask 077
builds=${XDG_CACHE_HOME:-$HOME/.cache}/clgate/agent/builds
own=$builds/$build
libraries=$own/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

say() { echo "clgate-says: $*"; }
give_up() { say "$@" && exit 1; }

own_programs_run() {
  for program in "$own"/clgate*; do
    LD_LIBRARY_PATH=$libraries "$program" --help </dev/null >/dev/null 2>&1 || return
  done
}

start_agent() {
  if [ -d "$own" ] && own_programs_run; then
    touch "$own"
    say starting
    LD_LIBRARY_PATH=$libraries exec "$own/clgate" agent
  elif [ ! -d "$own" ] && [ "$(uname -sm)" = "$system" ]; then
    say lacking
  elif [ "$(clgate agent --protocol </dev/null 2>/dev/null)" = "$protocol" ]; then
    say starting
    exec clgate agent
  else
    give_up unfit "$(uname -m)" "$(clgate --version </dev/null 2>/dev/null)"
  fi
}

# Takes each file's name and compressed size. clgate sends a file only when it is asked for, so the
# shell never reads one as commands.
receive_programs() {
  mkdir -p "$builds" && draft=$(mktemp -d "$own.XXXXXX") && mkdir "$draft/lib" || give_up unwritable
  trap 'rm -rf "$draft"' EXIT
  while [ $# -gt 0 ]; do
    say ready
    head -c "$2" | { gzip -d >"$draft/$1" || ! cat >/dev/null; } || give_up unwritable
    chmod 700 "$draft/$1"
    shift 2
  done
  # Another gate may have been quicker.
  mv -T "$draft" "$own" 2>/dev/null || rm -rf "$draft"
  [ -d "$own" ] || give_up unwritable
  start_agent
}
