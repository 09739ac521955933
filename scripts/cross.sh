# shellcheck shell=bash
# Sourced after requirements.sh: lets cargo build for Windows on Debian.
# What this builds is for tests only, since it mixes C runtimes.

WINDOWS=x86_64-pc-windows-msvc
cross=$(realpath -m "${CARGO_TARGET_DIR:-target}/cross")

need_cross() {
  need "MinGW's C compiler" gcc-mingw-w64-x86-64-win32 has x86_64-w64-mingw32-gcc
}

# Prints the folder that holds a target's standard library, which comes from rustup or else from conda-forge.
sysroot_for() {
  local own version
  own=$(rustc --print sysroot)
  version=$(rustc --version | cut -d' ' -f2)
  if [[ -d $own/lib/rustlib/$1 ]]; then
    echo "$own"
  elif has micromamba; then
    [[ -d $cross/$1-$version/lib/rustlib/$1 ]] ||
      micromamba create -qy --no-deps -p "$cross/$1-$version" -c conda-forge "rust-std-$1=$version" >&2 || return
    echo "$cross/$1-$version"
  else
    rustup target add "$1" >&2 && echo "$own"
  fi
}

prepare_windows() {
  local sysroot libs=$cross/libs mingw=x86_64-w64-mingw32 linker name flags
  sysroot=$(sysroot_for $WINDOWS)
  linker=$(rustc --print target-libdir)/../bin/rust-lld
  if [[ ! -e $libs/ar ]]; then
    mkdir -p "$libs"
    for name in kernel32 ntdll userenv ws2_32 dbghelp msvcrt advapi32 bcrypt user32 shell32 ole32; do
      ln -sf "$($mingw-gcc -print-file-name=lib$name.a)" "$libs/$name.lib"
    done
    ln -sf msvcrt.lib "$libs/legacy_stdio_definitions.lib"
    printf 'LIBRARY vcruntime140.dll\nEXPORTS\n__CxxFrameHandler3\n' >"$libs/vcruntime.def"
    $mingw-dlltool -d "$libs/vcruntime.def" -l "$libs/vcruntime.a"
    # What Microsoft's runtime would bring, and a start for the DLLs that some crates also make and nothing loads.
    $mingw-as -o "$libs/symbols.o" <<'ASSEMBLY'
.globl "??_7type_info@@6B@", _fltused, __chkstk, WinMain
.data
"??_7type_info@@6B@": .quad 0
_fltused: .long 1
.text
__chkstk: jmp ___chkstk_ms
WinMain: ret
ASSEMBLY
    printf '#!/bin/sh\nexec "%s" -flavor link /lib "$@"\n' "$linker" >"$libs/ar"
    chmod +x "$libs/ar"
  fi
  flags="--sysroot=$sysroot -L$libs"
  for name in -lldmingw /alternatename:__image_base__=__ImageBase /entry:mainCRTStartup "$libs"/{vcruntime.a,symbols.o} \
    $(for name in crt2.o libmingw32.a libmingwex.a libgcc.a; do $mingw-gcc -print-file-name=$name; done); do
    flags+=" -Clink-arg=$name"
  done
  export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS=$flags CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=$linker
  export CC_x86_64_pc_windows_msvc=$mingw-gcc AR_x86_64_pc_windows_msvc=$libs/ar
}
