// Tries the compiler out, as many build scripts do.
fn main() {
    let out = std::env::var("OUT_DIR").unwrap();
    let probe = format!("{out}/probe.rs");
    std::fs::write(&probe, "#![feature(never_type)]").unwrap();
    let rustc = std::env::var("RUSTC").unwrap();
    let arguments = ["--crate-type=lib", "--emit=metadata", "--out-dir", &out, &probe];
    std::process::Command::new(rustc).args(arguments).output().unwrap();
}
