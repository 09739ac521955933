# shellcheck shell=bash
# Sourced after requirements.sh: lets cargo build for Windows on Debian.
# What this builds is for tests only, since it mixes C runtimes.

WINDOWS=x86_64-pc-windows-msvc
cross=$(realpath -m "${CARGO_TARGET_DIR:-target}/cross")

need_cross() {
  need "MinGW's C compiler" gcc-mingw-w64-x86-64-win32 has x86_64-w64-mingw32-gcc
}

prepare_windows() {
  local libs=$cross/libs mingw=x86_64-w64-mingw32 linker name flags
  [[ -d $(rustc --print target-libdir --target $WINDOWS) ]] || rustup target add $WINDOWS
  linker=$(rustc --print target-libdir)/../bin/rust-lld
  if [[ ! -e $libs/ar ]]; then
    mkdir -p "$libs"
    for name in kernel32 ntdll userenv ws2_32 dbghelp msvcrt advapi32 bcrypt user32 shell32 ole32 synchronization crypt32; do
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
  flags=-L$libs
  for name in -lldmingw /alternatename:__image_base__=__ImageBase /entry:mainCRTStartup "$libs"/{vcruntime.a,symbols.o} \
    $(for name in crt2.o libmingw32.a libmingwex.a libgcc.a; do $mingw-gcc -print-file-name=$name; done); do
    flags+=" -Clink-arg=$name"
  done
  export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS=$flags CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=$linker
  export CC_x86_64_pc_windows_msvc=$mingw-gcc AR_x86_64_pc_windows_msvc=$libs/ar
}
