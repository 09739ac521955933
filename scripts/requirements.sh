# shellcheck shell=bash
# Sourced by the scripts beside it: they name their needs, then call install_missing.

missing_things=()
missing_packages=()

has() {
  command -v "$1" >/dev/null
}

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# need DESCRIPTION DEBIAN_PACKAGES CHECK...
need() {
  local description=$1 packages
  read -ra packages <<<"$2"
  shift 2
  if ! "$@" >/dev/null 2>&1; then
    missing_things+=("$description")
    missing_packages+=("${packages[@]}")
  fi
}

has_browser() {
  local browser
  [[ -n ${LEET_BROWSER:-} ]] && return
  for browser in chromium chromium-browser google-chrome google-chrome-stable chrome \
    microsoft-edge microsoft-edge-stable \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
    "/Applications/Chromium.app/Contents/MacOS/Chromium" \
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"; do
    has "$browser" && return
  done
  return 1
}

# Without one, text has no size, and so neither have links.
has_font() {
  if [[ $(uname) != Linux ]]; then
    return 0
  elif has fc-list; then
    [[ -n $(fc-list) ]]
  else
    [[ -n $(find /usr/share/fonts -name '*.[ot]tf' -print -quit) ]]
  fi
}

need_leet() {
  has cargo || fail "Rust is missing. Install it from https://rustup.rs and run this again."
  need "a C compiler" "gcc libc6-dev" has cc
  need "Chrome, Chromium or Edge (or set LEET_BROWSER to one)" chromium has_browser
  need "a font" fonts-liberation has_font
}

# Derivatives do not count: Ubuntu, for one, has no Chromium package.
is_debian() {
  grep -qsx 'ID=debian' /etc/os-release
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_missing() {
  ((${#missing_things[@]})) || return 0
  is_debian || fail "Install these, then run this again:" "${missing_things[@]/#/  - }"
  ((EUID == 0)) || has sudo ||
    fail "Run this as root, then try again:" "  apt-get install ${missing_packages[*]}"

  echo "Installing ${missing_packages[*]}" >&2
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing_packages[@]}"
}
