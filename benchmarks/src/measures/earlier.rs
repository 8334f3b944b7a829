//! This build against another, such as a release. Unlike a ratio to JFR, that changes little from one processor to the next.

use std::env;
use std::path::Path;

use anyhow::{Context, Result};

use super::{FIB, MIXED, added_ns, seconds, under_load, variants};
use crate::run::Bench;
use crate::table::{Target, print_row};

const INSTALLATION: &str = "CALLTAPE_BENCH_EARLIER";

pub fn measure(bench: &Bench) -> Result<()> {
    let named =
        env::var_os(INSTALLATION).with_context(|| format!("set {INSTALLATION} to an installation of Calltape"))?;
    let earlier = Path::new(&named).canonicalize().with_context(|| format!("{INSTALLATION} is {}", named.display()))?;
    for workload @ (class, ..) in [FIB, MIXED] {
        let [plain, recorded, _] = variants(workload);
        let [plain, ours, theirs] = bench.alternate([&plain, &recorded, &recorded.recorded_by(&earlier)])?;
        let [ours, theirs] = [ours, theirs].map(|samples| added_ns(&samples, &plain, workload));
        print_row(&format!("`{class}`, added per call"), ours, "ns", Some(("earlier", theirs)), Target::None);
    }
    for class in ["Json", "Sql"] {
        let [_, recorded] = under_load(class, 100);
        let [ours, theirs] = bench.alternate([&recorded, &recorded.recorded_by(&earlier)])?.map(|it| seconds(&it));
        print_row(&format!("`{class}`, whole process"), ours, "s", Some(("earlier", theirs)), Target::None);
    }
    Ok(())
}
