//! `./dev bench [NAME…]` prints the table of `docs/performance.md`. Each figure is the median of runs that alternate
//! with those of its baseline. The suites, and the comparison with an earlier build, run only if they are named.

mod measures;
mod run;
mod suites;
mod table;
mod viewer;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let usual: Vec<_> = measures::ALL.into_iter().chain([("viewer", viewer::measure as _)]).collect();
    let mut wanted: Vec<_> = std::env::args().skip(1).map(|name| name.to_lowercase()).collect();
    if wanted.is_empty() {
        wanted.extend(usual.iter().map(|(name, _)| (*name).to_owned()));
    }
    let all: Vec<_> =
        usual.into_iter().chain(suites::ALL).chain([("earlier", measures::earlier::measure as _)]).collect();
    let names: Vec<_> = all.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("there is no measure {unknown}; choose from {}", names.join(", "));
    }
    let bench = run::Bench::new()?;
    table::print_heading();
    for (name, measure) in all {
        if wanted.iter().any(|wanted| wanted == name) {
            measure(&bench)?;
        }
    }
    Ok(())
}
