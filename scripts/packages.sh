# shellcheck shell=bash
# Source this, then call `require_packages` with demo, riscv-demo, tests, windows or wine.

DEMO_PACKAGES=(
    gcc g++ make cmake ninja-build pkg-config
    libdwarf-dev libuv1-dev libjansson-dev libprotobuf-c-dev protobuf-c-compiler zlib1g-dev
    libcapstone-dev libiberty-dev libutf8proc-dev
    gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-newlib qemu-system-arm
)

RISCV_PACKAGES=(qemu-system-misc gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf)

WINDOWS_PACKAGES=(
    cmake ninja-build pkg-config dpkg-dev protobuf-c-compiler
    gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev
)

TEST_PACKAGES=(
    "${DEMO_PACKAGES[@]}" "${RISCV_PACKAGES[@]}"
    git ccache libcmocka-dev python3-pytest python3-pytest-xdist
    clang lld llvm libclang-rt-dev gcc-mingw-w64-x86-64-win32 picolibc-arm-none-eabi
    duktape-dev libstb-dev libxxhash-dev
    openocd graphviz jq valgrind strace time golang-go chromium chromium-driver python3-selenium
    dpkg-dev file mandoc zsh
    clang-format clang-tidy shellcheck shfmt black flake8 nodejs npm
)

# Programs that often come from somewhere other than the system's packages.
package_is_on_path() {
    case $1 in
    nodejs) command -v node ;;
    npm) command -v npx ;;
    golang-go) command -v go ;;
    cmake) command -v cmake ;;
    chromium) command -v chromium || command -v chromium-browser ;;
    chromium-driver) command -v chromedriver ;;
    *) false ;;
    esac >/dev/null
}

package_is_installed() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# require_version LEAST PROGRAM fails if the program is there and is older.
require_version() {
    local least=$1 program=$2 found
    command -v "$program" >/dev/null || return 0
    found=$("$program" --version 2>&1 | sed -E '1!d; s/\([^)]*\)//g' | grep -oE '[0-9]+(\.[0-9]+)+' |
        sed 1q) || return 0
    if [[ $(printf '%s\n' "$least" "$found" | sort -t. -k1,1n -k2,2n | sed 1q) != "$least" ]]; then
        echo "$program is version $found, and this needs $least or later." >&2
        return 1
    fi
}

require_versions() {
    local status=0 qemu=6.0
    if [[ $1 == tests ]]; then
        qemu=7.2
        require_version 0.12 openocd || status=1
    fi
    require_version 3.20 cmake || status=1
    if [[ $1 != windows ]]; then
        require_version "$qemu" qemu-system-arm || status=1
    fi
    return "$status"
}

install_packages() {
    local wanted=("${DEMO_PACKAGES[@]}") missing=() as_root=() package
    case $1 in
    riscv-demo) wanted+=("${RISCV_PACKAGES[@]}") ;;
    tests) wanted=("${TEST_PACKAGES[@]}") ;;
    windows) wanted=("${WINDOWS_PACKAGES[@]}") ;;
    wine) wanted=("${WINDOWS_PACKAGES[@]}" wine wine64) ;;
    esac

    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed for you. If the build fails," >&2
        echo "install what your system calls: ${wanted[*]}" >&2
        return
    fi

    for package in "${wanted[@]}"; do
        package_is_installed "$package" || package_is_on_path "$package" || missing+=("$package")
    done
    if ((${#missing[@]} == 0)); then
        return
    fi

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 || return
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# A tool that is too old is named before anything is installed, or else before anything is built.
require_packages() {
    require_versions "$1" && install_packages "$1" && require_versions "$1"
}
