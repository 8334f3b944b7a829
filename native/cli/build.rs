//! Hands the viewer's page to the compiler. `./dev build` names its folder in `CALLTAPE_PAGE`; without that the command
//! has no page, so Cargo alone needs no Node.js.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-env-changed=CALLTAPE_PAGE");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    for name in ["viewer.js", "viewer.css"] {
        let bytes = env::var_os("CALLTAPE_PAGE").map_or_else(Vec::new, |folder| {
            let file = PathBuf::from(folder).join(name);
            println!("cargo::rerun-if-changed={}", file.display());
            fs::read(&file).unwrap_or_else(|error| panic!("cannot read {}: {error}", file.display()))
        });
        fs::write(out.join(name), bytes).expect("OUT_DIR is writable");
    }
}
