# Finds Rust, JDKs, Gradle, Node.js, Chromium and PostgreSQL for ./dev, and installs what it can, mostly from conda-forge.

tools=${CALLTAPE_DEV_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/calltape-dev}
gradle_version=$(sed -n 's/.*gradle-\(.*\)-bin.zip/\1/p' gradle/wrapper/gradle-wrapper.properties)
gradle_command=

fail() {
  echo "dev: $*" >&2
  exit 2
}

# Under Git's Bash.
is_windows() {
  [[ $(uname -s) == *_NT-* ]]
}

need_rust() {
  command -v cargo >/dev/null || fail "Rust is missing: install it from https://rustup.rs"
  is_windows || command -v cc >/dev/null || fail "a C linker (cc) is missing: install your system's build tools"
}

# Prints the feature version of the JDK in this directory, or nothing.
jdk_version() {
  [ -x "$1/bin/javac" ] || return 0
  "$1/bin/java" -XshowSettings:properties -version 2>&1 | tr -d '\r' | sed -n 's/.*java.specification.version = \(1\.\)\{0,1\}//p'
}

need_jdk() {
  if [ -z "${JAVA_HOME:-}" ]; then
    command -v java >/dev/null || fail "a JDK is missing: install JDK 17 or later"
    JAVA_HOME=$(java -XshowSettings:properties -version 2>&1 | tr -d '\r' | sed -n 's/.*java.home = //p')
  fi
  export JAVA_HOME
  local version
  version=$(jdk_version "$JAVA_HOME")
  [ "${version:-0}" -ge 17 ] || fail "building needs JDK 17 or later, with javac; $JAVA_HOME is not one (set JAVA_HOME)"
}

conda_install() {
  command -v micromamba >/dev/null || return 1
  echo "dev: installing ${*: -1} from conda-forge into $1" >&2
  micromamba create --yes --quiet --channel conda-forge --prefix "$@" >&2
}

find_jdk() {
  local home
  for home in "$JAVA_HOME" /usr/lib/jvm/*"$1"* /Library/Java/JavaVirtualMachines/*"$1"*/Contents/Home \
    "$HOME"/.sdkman/candidates/java/"$1"* "$tools/jdk-$1/lib/jvm" "$tools/jdk-$1"; do
    if [ "$(jdk_version "$home")" = "$1" ]; then
      echo "$home"
      return
    fi
  done
  return 1
}

# Exports CALLTAPE_JDK_N for each version that is set, found or installable. What needs a missing one says so itself.
provide_jdks() {
  need_jdk
  local version variable home
  for version in "$@"; do
    variable=CALLTAPE_JDK_$version
    if home=${!variable:-$(find_jdk "$version" || { conda_install "$tools/jdk-$version" "openjdk=$version" && find_jdk "$version"; })}; then
      export "$variable=$home"
    else
      echo "dev: JDK $version is missing: set $variable, or put micromamba on the PATH" >&2
    fi
  done
}

# Exports CALLTAPE_SYSROOT, the glibc 2.17 to link against, if it can be had. Without it a build needs this system's.
provide_sysroot() {
  local prefix=$tools/glibc-2.17
  [ "$(uname -sm)" = "Linux x86_64" ] && [ -z "${CALLTAPE_SYSROOT:-}" ] || return 0
  if [ -d "$prefix" ] || conda_install "$prefix" sysroot_linux-64=2.17; then
    export CALLTAPE_SYSROOT=$prefix/x86_64-conda-linux-gnu/sysroot
  fi
}

# Exports CALLTAPE_GRADLE_8 and CALLTAPE_MAVEN for the plugin's tests, if they are set, found or installable.
provide_build_tools() {
  local gradle=$tools/gradle-8/bin/gradle maven=$tools/maven/bin/mvn
  if [ -z "${CALLTAPE_GRADLE_8:-}" ] && { [ -x "$gradle" ] || conda_install "$tools/gradle-8" --no-deps gradle=8; }; then
    CALLTAPE_GRADLE_8=$(dirname "$(dirname "$(realpath "$gradle")")")
    export CALLTAPE_GRADLE_8
  fi
  # The newest Surefire needs Maven 3.9.
  if [ -n "${CALLTAPE_MAVEN:-}" ] || { [[ $(mvn --version 2>/dev/null) =~ Maven\ (3\.9|3\.1[0-9]|4) ]] && CALLTAPE_MAVEN=$(command -v mvn); }; then
    export CALLTAPE_MAVEN
  elif [ -x "$maven" ] || conda_install "$tools/maven" --no-deps 'maven>=3.9'; then
    export CALLTAPE_MAVEN=$maven
  fi
}

# Exports CALLTAPE_PYTHON, a Python that has the tools which read Calltape's exports, if it can be had.
provide_python() {
  local requirements=integration-tests/consumers/requirements.txt prefix
  [ -z "${CALLTAPE_PYTHON:-}" ] || return 0
  prefix=$tools/python-$(cksum <$requirements | cut -d' ' -f1)
  if [ ! -f "$prefix/ready" ]; then
    rm -rf "$prefix"
    { python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' && python3 -m venv "$prefix"; } >/dev/null 2>&1 ||
      { rm -rf "$prefix" && conda_install "$prefix" pip python=3.12; } || true
    if ! "$prefix/bin/python" -m pip install --quiet --disable-pip-version-check --requirement $requirements >&2; then
      echo "dev: the packages in $requirements are missing: install Python 3.10 or later, or set CALLTAPE_PYTHON" >&2
      return 0
    fi
    touch "$prefix/ready"
  fi
  export CALLTAPE_PYTHON=$prefix/bin/python
}

# Exports CALLTAPE_POSTGRESQL, the directory that has initdb and postgres, if it is set, found or installable.
provide_postgresql() {
  local initdb prefix=$tools/postgresql
  [ -z "${CALLTAPE_POSTGRESQL:-}" ] || return 0
  # The server then runs as nobody, who cannot enter root's home.
  [ "$(id -u)" != 0 ] || prefix=/var/cache/calltape-dev/postgresql
  for initdb in "$(command -v initdb || true)" /usr/lib/postgresql/*/bin/initdb "$prefix/bin/initdb"; do
    [ ! -x "$initdb" ] || break
  done
  if [ -x "$initdb" ] || conda_install "$prefix" postgresql; then
    CALLTAPE_POSTGRESQL=$(dirname "$(realpath "$initdb")")
    export CALLTAPE_POSTGRESQL
  else
    echo "dev: PostgreSQL is missing: set CALLTAPE_POSTGRESQL, or put micromamba on the PATH" >&2
  fi
}

has_node() {
  command -v npm >/dev/null && node -e 'const [major, minor] = process.versions.node.split(".").map(Number)
    process.exit(major * 100 + minor >= (major == 20 ? 2019 : 2212) ? 0 : 1)' 2>/dev/null
}

need_node() {
  ! has_node || return 0
  [ -x "$tools/node/bin/node" ] || conda_install "$tools/node" nodejs=22 || true
  PATH=$tools/node/bin:$PATH
  has_node || fail "the viewer's page needs Node.js 20.19, or 22.12 or later, with npm: install it, or put micromamba on the PATH"
}

# Unpacks Debian's packages into a directory, with all that they need and this system lacks. That takes no root.
unpack_debian() {
  local prefix=$1 package
  command -v apt-get >/dev/null || return 1
  echo "dev: installing ${*: -1} from Debian's packages into $prefix" >&2
  local apt=(apt-get -qq -o Dir::State::Lists="$prefix/apt/lists" -o Dir::Cache="$prefix/apt" -o Debug::NoLocking=true
    -o APT::Sandbox::User="$(id -un)")
  shift
  while [ "$1" = -o ]; do apt+=("$1" "$2") && shift 2; done
  mkdir -p "$prefix/apt/lists/partial" "$prefix/apt/archives/partial"
  "${apt[@]}" update >&2 && "${apt[@]}" install --download-only --no-install-recommends "$@" >&2 || return 1
  for package in "$prefix"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$prefix" || return 1; done
  rm -rf "$prefix/apt"
}

unpack_chromium() {
  local prefix=$1 libraries
  unpack_debian "$prefix" fonts-dejavu-core chromium || return 1
  # Ubuntu's package only points to a snap.
  [ -x "$prefix/usr/lib/chromium/chromium" ] || return 1
  libraries=$(find "$prefix" -name 'lib*.so*' -not -path '*/gio/*' -not -path '*/gtk-*' -printf '%h\n' | sort -u | paste -sd:)
  echo "<fontconfig><dir>$prefix/usr/share/fonts</dir><dir>/usr/share/fonts</dir><cachedir>$prefix/font-cache</cachedir>
    <include ignore_missing='yes'>$prefix/etc/fonts/conf.d</include><include ignore_missing='yes'>/etc/fonts/conf.d</include>
    </fontconfig>" >"$prefix/fonts.conf"
  printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q FONTCONFIG_FILE=%q exec %q "$@"\n' \
    "$libraries" "$prefix/fonts.conf" "$prefix/usr/lib/chromium/chromium" >"$prefix/run"
  chmod +x "$prefix/run"
}

# Prints the path of the Chromium that Playwright's makers build, which it fetches if need be.
playwrights_chromium() {
  need_node
  run_gradle pagePackages >&2
  (cd viewer && export PLAYWRIGHT_BROWSERS_PATH=$tools/playwright && npx playwright install --no-shell chromium >&2 &&
    node -p "require('@playwright/test').chromium.executablePath()")
}

find_chromium() {
  local prefix=$tools/chromium
  command -v chromium || command -v chromium-browser || command -v google-chrome ||
    { { [ -x "$prefix/run" ] || unpack_chromium "$prefix"; } && echo "$prefix/run"; } || playwrights_chromium
}

# Exports CALLTAPE_CHROMIUM for the viewer's tests, if it is set, found or installable.
provide_chromium() {
  if [ -n "${CALLTAPE_CHROMIUM:-}" ] || CALLTAPE_CHROMIUM=$(find_chromium); then
    export CALLTAPE_CHROMIUM
  else
    echo "dev: Chromium is missing, and the viewer's tests need it: install it, or set CALLTAPE_CHROMIUM" >&2
  fi
}

in_viewer() {
  need_node
  npm --prefix viewer run --silent "$@"
}

find_gradle() {
  local conda=$tools/gradle-$gradle_version version
  version=$(gradle --version 2>/dev/null | sed -n 's/^Gradle \([0-9]*\).*/\1/p' || true)
  if [ "${version:-0}" -ge "${gradle_version%%.*}" ]; then
    echo gradle
  elif [ -x "$conda/bin/gradle" ]; then
    # The wrapper failed when this one was installed.
    echo "$conda/bin/gradle"
  elif ./gradlew --version >/dev/null 2>&1; then
    echo ./gradlew
  elif conda_install "$conda" --no-deps "gradle=$gradle_version"; then
    echo "$conda/bin/gradle"
  else
    fail "Gradle ${gradle_version%%.*} is missing: it is not on the PATH, ./gradlew cannot download it, and micromamba cannot install it"
  fi
}

run_gradle() {
  need_jdk
  need_node
  # Most tasks build the Rust parts, and other flags would make Cargo start over.
  provide_sysroot
  gradle_command=${gradle_command:-$(find_gradle)}
  "$gradle_command" --quiet --console=plain ${CI:+-Dorg.gradle.daemon.idletimeout=120000} "$@"
}
