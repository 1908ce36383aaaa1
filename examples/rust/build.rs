//! Names the linker script and, with the feature `bareprof`, compiles and links the runtime.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const CPU: &[&str] = &["-mcpu=cortex-m3", "-mthumb"];

/// The keywords of bareprof_enable, each of which becomes a definition with the prefix BAREPROF_.
const KEYWORDS: &[&str] = &[
    "TIMER_CMSDK",
    "TIMER_BASE=0x40000000",
    "TIMER_IRQ=8",
    "TIMER_HZ=25000000",
    "TIMER_HANDLER=TIMER0",
    "STACKS",
    "UNWIND_BYTES=2048",
    "SEMIHOSTING", // only for --qemu
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).expect("the runtime's folder") {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|end| end == "c" || end == "S") {
            found.push(path);
        }
    }
    found.sort();
    found
}

fn link_runtime(runtime: &Path) {
    let object = Path::new(&env::var("OUT_DIR").unwrap()).join("bareprof.o");
    let status = Command::new("arm-none-eabi-gcc")
        .args(CPU)
        .args(["-O2", "-g", "-ffunction-sections", "-fdata-sections"])
        .args(KEYWORDS.iter().map(|word| format!("-DBAREPROF_{word}")))
        .arg("-I")
        .arg(runtime.join("include"))
        .args(sources(runtime))
        .args(["-r", "-nostdlib", "-o"])
        .arg(&object)
        .status()
        .expect("arm-none-eabi-gcc");
    assert!(status.success(), "the runtime did not compile");
    println!("cargo:rustc-link-arg={}", object.display());
    println!("cargo:rerun-if-changed={}", runtime.display());
}

fn main() {
    let here = PathBuf::from(env::var("CARGO_MANIFEST_DIR").unwrap());
    println!("cargo:rustc-link-arg=-T{}", here.join("app.ld").display());
    println!("cargo:rerun-if-changed=app.ld");
    if env::var_os("CARGO_FEATURE_BAREPROF").is_some() {
        link_runtime(&here.join("../../target"));
    }
}
