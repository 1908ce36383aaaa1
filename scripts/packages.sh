# shellcheck shell=bash
# Source this, then call `require_packages` with demo, riscv-demo or tests.

DEMO_PACKAGES=(
    gcc g++ make cmake ninja-build pkg-config
    libdwarf-dev libuv1-dev libjansson-dev libprotobuf-c-dev protobuf-c-compiler zlib1g-dev
    libcapstone-dev libutf8proc-dev
    gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-newlib qemu-system-arm
)

RISCV_PACKAGES=(qemu-system-misc gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf)

TEST_PACKAGES=(
    "${DEMO_PACKAGES[@]}" "${RISCV_PACKAGES[@]}"
    git ccache libcmocka-dev python3-pytest python3-pytest-xdist
    clang lld llvm libclang-rt-dev gcc-mingw-w64-x86-64-win32 picolibc-arm-none-eabi
    duktape-dev libstb-dev libxxhash-dev
    openocd graphviz valgrind strace time golang-go chromium chromium-driver python3-selenium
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

require_packages() {
    local wanted=("${DEMO_PACKAGES[@]}") missing=() as_root=() package
    case $1 in
    riscv-demo) wanted+=("${RISCV_PACKAGES[@]}") ;;
    tests) wanted=("${TEST_PACKAGES[@]}") ;;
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
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
