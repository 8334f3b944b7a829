//! The viewer on one recording of 250 million calls. `viewer/bench.js` drives it in Chromium.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::run::{Bench, Sample, Workload, median};
use crate::table::{Target, print_row};

const VISITS: usize = 5;

pub fn measure(bench: &Bench) -> Result<()> {
    std::env::var_os("CALLTAPE_CHROMIUM").context("the viewer's measure needs Chromium")?;
    bench.run(&Workload::new(17, "Json", &[1000]).recording("**.Json.main", 1, 240_000_000..=300_000_000))?;
    // Only the last visit goes through the views that read the whole tape.
    let visits = (1..=VISITS).map(|nth| visit(bench, nth == VISITS)).collect::<Result<Vec<_>>>()?;
    let print =
        |measure: &str, figure, unit, target| print_row(&format!("Viewer, {measure}"), figure, unit, None, target);
    let usual = |label| median(&visits, |visit| visit.printed(label));
    print("from its start to the first tree", usual("first-tree-ms ") / 1e3, "s", Target::AtMost(1.0));
    print("opening a call, the slowest of a visit", usual("slowest-opening-ms "), "ms", Target::AtMost(100.0));
    print("going to a call by its id", usual("jump-ms "), "ms", Target::None);
    let last = &visits[VISITS - 1];
    let (first_ms, further_ms) = (last.printed("first-flames-ms "), last.printed("further-flames-ms "));
    print("the first part of a flame graph", first_ms / 1e3, "s", Target::None);
    print("the flame graph of the whole tape", (first_ms + further_ms) / 1e3, "s", Target::None);
    print(
        "the server's peak memory, over all views",
        last.printed("peak-kb ") * 1024.0 / 1e6,
        "MB",
        Target::AtMost(300.0),
    );
    Ok(())
}

fn visit(bench: &Bench, is_thorough: bool) -> Result<Sample> {
    let output = Command::new("node")
        .arg(bench.build.with_file_name("viewer/bench.js"))
        .args([bench.build.join("install/calltape/bin/calltape"), bench.path("run.tape")])
        .args(is_thorough.then_some("thorough"))
        .output()
        .context("cannot run node")?;
    ensure!(output.status.success(), "the visit failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(Sample { output: String::from_utf8(output.stdout)?, ..Sample::default() })
}
