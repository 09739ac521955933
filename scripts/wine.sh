# shellcheck shell=bash
# Sourced after cross.sh: runs Windows programs under Wine 10, which is the first with a client for UI Automation.
# Debian 12 has only Wine 8, so it gets a root folder of Debian 13.

wine_root=$cross/trixie

need_wine() {
  need debootstrap debootstrap test -x /usr/sbin/debootstrap
  need Xvfb xvfb has Xvfb
}

prepare_wine() {
  [[ -e $wine_root/complete ]] && return
  local mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -1)
  as_root /usr/sbin/debootstrap --variant=minbase --include=wine,wine64,fonts-wine trixie "$wine_root" "$mirror" >&2
  as_root touch "$wine_root/complete"
}

# in_wine_root COMMAND... sees /tmp and this repository where they are.
in_wine_root() {
  # shellcheck disable=SC2016
  as_root env -u TMPDIR DISPLAY="$DISPLAY" WINEPREFIX=/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=;winedbg.exe=' LANG=C.UTF-8 \
    unshare --mount sh -c '
      root=$1 project=$2 built=$3; shift 3
      for folder in /dev /proc /tmp "$project" "$built"; do
        mkdir -p "$root$folder" && mount --rbind "$folder" "$root$folder" || exit
      done
      exec chroot "$root" env -C "$PWD" "$@"' sh "$wine_root" "$project" "$cross/../$WINDOWS" "$@"
}
