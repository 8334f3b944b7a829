//! The results, as rows of a Markdown table.

pub enum Target {
    /// For the ratio of the figure to its baseline.
    Times(f64),
    AtLeastTimes(f64),
    /// For the figure less its baseline.
    Plus(f64),
    /// For the figure itself.
    AtMost(f64),
    None,
}

pub fn print_heading() {
    println!("| Measure | Figure | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|");
}

/// The baseline has a name, and the figure's unit.
pub fn print_row(measure: &str, figure: f64, unit: &str, baseline: Option<(&str, f64)>, target: Target) {
    let base = baseline.map_or(f64::NAN, |(_, base)| base);
    let (target, is_met) = match target {
        Target::Times(most) => (format!("≤ {most} ×"), Some(figure <= most * base)),
        Target::AtLeastTimes(least) => (format!("≥ {least} ×"), Some(figure >= least * base)),
        Target::Plus(most) => (format!("≤ + {most} {unit}"), Some(figure <= base + most)),
        Target::AtMost(most) => (format!("≤ {most} {unit}"), Some(figure <= most)),
        Target::None => (String::new(), None),
    };
    let (baseline, ratio) = baseline
        .map(|(name, base)| (format!("{name}: {} {unit}", rounded(base)), format!("{:.2}", figure / base)))
        .unwrap_or_default();
    let verdict = is_met.map_or("", |is_met| if is_met { "yes" } else { "**no**" });
    println!("| {measure} | {} {unit} | {baseline} | {ratio} | {target} | {verdict} |", rounded(figure));
}

pub fn print_remark(text: &str) {
    println!("| {text} |  |  |  |  |  |");
}

fn rounded(figure: f64) -> String {
    format!(
        "{figure:.*}",
        if figure < 1.0 {
            3
        } else if figure < 10.0 {
            2
        } else {
            usize::from(figure < 100.0)
        }
    )
}
