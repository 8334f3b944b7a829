//! `./dev bench [NAME…]` prints the table of `docs/performance.md`. Each figure is the median of runs that alternate
//! with those of its baseline.

mod measures;
mod run;
mod table;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).map(|name| name.to_lowercase()).collect();
    let names = measures::ALL.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("there is no measure {unknown}; choose from {}", names.join(", "));
    }
    let bench = run::Bench::new()?;
    table::print_heading();
    for (name, measure) in measures::ALL {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            measure(&bench)?;
        }
    }
    Ok(())
}
