//! `./dev bench [NAME…]` prints the table of `docs/performance.md`. Each figure is the median of runs that alternate
//! with those of its baseline.

mod measures;
mod run;
mod table;
mod viewer;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).map(|name| name.to_lowercase()).collect();
    let all: Vec<_> = measures::ALL.into_iter().chain([("viewer", viewer::measure as _)]).collect();
    let names: Vec<_> = all.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("there is no measure {unknown}; choose from {}", names.join(", "));
    }
    let bench = run::Bench::new()?;
    table::print_heading();
    for (name, measure) in all {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            measure(&bench)?;
        }
    }
    Ok(())
}
