# Builds for other platforms on Linux x86-64, and sets up the emulators that run those builds.

cross_rust=1.94.0
other_platforms=(linux-aarch64 linux-musl-x86_64 macos-aarch64 macos-x86_64 windows-x86_64)

can_cross_build() {
  [ "$(uname -sm)" = "Linux x86_64" ]
}

target_of() {
  case $1 in
    linux-musl-*) echo "${1##*-}-unknown-linux-musl" ;;
    linux-*) echo "${1##*-}-unknown-linux-gnu" ;;
    macos-*) echo "${1##*-}-apple-darwin" ;;
    windows-*) echo "${1##*-}-pc-windows-gnu" ;;
  esac
}

need_debian() {
  command -v "$1" >/dev/null || fail "$1 is missing: install Debian's ${*:2}, or its like"
}

provide_cross_rust() {
  local prefix=$tools/rust-$cross_rust
  local libraries=(rust-std-{{aarch64,x86_64}-{unknown-linux-gnu,apple-darwin},x86_64-pc-windows-msvc}=$cross_rust)
  [ -x "$prefix/bin/cargo" ] || conda_install "$prefix" --no-deps "${libraries[@]}" {rust-src,rust}=$cross_rust ||
    fail "Rust for other platforms is missing: put micromamba on the PATH"
}

provide_zig() {
  [ -x "$tools/zig/bin/cargo-zigbuild" ] || { python3 -m venv "$tools/zig" &&
    "$tools/zig/bin/pip" install --quiet --disable-pip-version-check cargo-zigbuild==0.24.1 ziglang==0.17.1 >&2; } ||
    fail "zig is missing, and pip cannot install it"
}

# The standard library is built too where conda-forge has none. A change of RUSTC_BOOTSTRAP would have all macros built anew.
cross_cargo() {
  local command=$1 std=()
  [[ $* != *-musl* && $* != *windows-gnu* ]] || std=(-Zbuild-std=std,panic_unwind)
  PATH=$tools/rust-$cross_rust/bin:$tools/zig/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=target/platforms \
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_MUSL_RUSTFLAGS=-Ctarget-feature=-crt-static \
    cargo "$command" --locked ${std[@]+"${std[@]}"} "${@:2}"
}

# All is checked for each system. For a further processor or C library, only the crates that have code of their own for one.
check_platforms() {
  local crates=(--package=calltape-{control,recorder,system})
  provide_cross_rust
  cross_cargo clippy -p calltape-bridge -p calltape-cli --target={aarch64-apple-darwin,x86_64-pc-windows-msvc} -- -D warnings
  cross_cargo clippy "${crates[@]}" --target={aarch64-unknown-linux-gnu,x86_64-apple-darwin} -- -D warnings
  cross_cargo clippy "${crates[@]}" --target=x86_64-unknown-linux-musl -- -D warnings
}

# Leaves the library and the command in build/platforms/NAME.
cross_build() {
  local platform=$1 target command=zigbuild suffix=
  target=$(target_of "$platform")
  case $platform in
    windows-*) need_debian x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32; command=build ;;
    linux-aarch64) suffix=.2.17 ;;
  esac
  local -x CALLTAPE_PAGE=$PWD/viewer/build/page MACOSX_DEPLOYMENT_TARGET=11.0
  local -x CARGO_TARGET_{AARCH64,X86_64}_APPLE_DARWIN_RUSTFLAGS=-Lframework=$PWD/scripts/macos
  cross_cargo $command --release -p calltape-bridge -p calltape-cli --target "$target$suffix"
  rm -rf "build/platforms/$platform"
  mkdir -p "build/platforms/$platform"
  find "target/platforms/$target/release" -maxdepth 1 -regextype egrep -regex '.*/(lib)?calltape(\.(so|dylib|dll|exe))?' \
    -exec cp -p {} "build/platforms/$platform" \;
}

cross_build_all() {
  provide_cross_rust
  provide_zig
  run_gradle pageBuild
  local platform
  for platform in "${other_platforms[@]}"; do cross_build "$platform"; done
}

# Takes a file, and the command that it shall run with its own arguments.
write_launcher() {
  mkdir -p "$(dirname "$1")"
  printf '#!/usr/bin/env bash\nexec%s "$@"\n' "$(printf ' %q' "${@:2}")" >"$1"
  chmod +x "$1"
}

# Each of these two makes build/emulated/NAME, whose bin has a java, a calltape, and a run for any other program.
provide_arm64() {
  local root=$tools/debian-arm64 bin=build/emulated/linux-aarch64/bin link
  need_debian qemu-aarch64 qemu-user
  if [ ! -f "$root/ready" ]; then
    unpack_debian "$root" -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::status=/dev/null \
      openjdk-17-jre-headless || fail "Debian's JDK for arm64 cannot be fetched"
    find "$root" -lname '/*' | while read -r link; do ln -sfn "$root$(readlink "$link")" "$link"; done
    touch "$root/ready"
  fi
  write_launcher $bin/run qemu-aarch64 -L "$root"
  write_launcher $bin/java "$PWD/$bin/run" "$root/usr/lib/jvm/java-17-openjdk-arm64/bin/java"
  write_launcher $bin/calltape "$PWD/$bin/run" "$PWD/build/install/linux-aarch64/bin/calltape"
}

provide_windows() {
  local jdk=$tools/jdk-windows prefix=$tools/wine bin=build/emulated/windows-x86_64/bin
  need_debian wine wine wine64
  [ -d "$jdk" ] || conda_install "$jdk" --platform win-64 --no-deps openjdk=21 || fail "a JDK for Windows cannot be fetched"
  write_launcher $bin/run env WINEPREFIX="$prefix" WINEDEBUG=-all WINEPATH="$jdk/Library/lib/jvm/bin" wine
  [ -d "$prefix" ] || { $bin/run wineboot --init && $bin/run winecfg -v win10; } >&2
  x86_64-w64-mingw32-gcc -shared -nostdlib -Wl,-e0 -o "$prefix/drive_c/windows/system32/bcryptprimitives.dll" \
    scripts/wine/bcryptprimitives.def
  # Each time that the JVM counts them, it warns of a call that Wine lacks.
  write_launcher $bin/java "$PWD/scripts/wine/java" "$PWD/$bin/run" "$jdk/Library/lib/jvm/bin/java.exe" -XX:ActiveProcessorCount=2
  write_launcher $bin/calltape "$PWD/$bin/run" "$PWD/build/install/windows-x86_64/bin/calltape.exe"
}
