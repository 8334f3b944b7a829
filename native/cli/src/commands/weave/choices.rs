//! Which classes are woven and how. All are chosen before any is woven, since a class's probes depend on others.

use std::collections::{HashMap, HashSet};

use calltape_names::{is_jdk_class, simple_name};
use calltape_options::{Options, near_misses};
use calltape_weaving::{Choice, Classes};

use super::inputs::{Input, Kind};

/// The options that are settled here, and that the runtime can no longer check.
const CLASS_PATTERNS: [&str; 4] = ["packages", "exclude-packages", "exclude-types", "own-packages"];

pub struct Choices<'a> {
    pub options: &'a Options,
    classes: Classes,
    /// Nothing for a class that is left alone.
    by_class: HashMap<&'a str, Option<Choice>>,
    /// Those of the inputs that are not collected.
    shipped: HashSet<&'a str>,
}

impl<'a> Choices<'a> {
    pub fn of(inputs: &'a [Input], options: &'a Options, main_class: &str) -> Self {
        let classes = Classes::new(main_class, options.own_jars.as_deref().unwrap_or_default());
        let (collected, shipped): (Vec<_>, Vec<_>) = inputs.iter().partition(|input| input.is_collected());
        let located = || shipped.iter().flat_map(|input| &input.classes);
        let mut by_class = HashMap::new();
        // The main class goes first, as in a JVM: its jar decides which others are own. Of namesakes the first counts.
        for (class, location) in located().filter(|(class, _)| class == main_class).chain(located()) {
            by_class.entry(class.as_str()).or_insert_with(|| classes.choose(options, class, location, ""));
        }
        let shipped = by_class.keys().copied().collect();
        for input in collected {
            let Kind::Collected { own_classes } = &input.kind else { continue };
            for (class, _) in input.classes.iter().filter(|(class, _)| !is_made_by_jdk(class)) {
                let location = if own_classes.contains(class) { "file:/" } else { "" };
                by_class.entry(class.as_str()).or_insert_with(|| classes.choose(options, class, location, ""));
            }
        }
        Choices { options, classes, by_class, shipped }
    }

    pub fn choice(&self, class: &str) -> Choice {
        self.by_class.get(class).copied().flatten().unwrap_or(Choice::HOOKS_ALONE)
    }

    pub fn is_own(&self, class: &str) -> bool {
        self.classes.is_own(class)
    }

    pub fn records_fields(&self, class: &str) -> bool {
        self.classes.records_fields(self.options, class)
    }

    /// Whether a collected class adds to the other inputs.
    pub fn is_only_collected(&self, class: &str) -> bool {
        self.by_class.contains_key(class) && !self.shipped.contains(class)
    }

    /// A line for each pattern that matched no class.
    pub fn unmatched(&self) -> Vec<String> {
        let mut names = self.classes.names();
        names.sort_unstable();
        let mut lines = Vec::new();
        for (option, matcher) in self.options.matchers().filter(|(option, _)| CLASS_PATTERNS.contains(option)) {
            for pattern in matcher.patterns().iter().filter(|pattern| !pattern.has_matched()) {
                let misses = near_misses(pattern, names.iter().map(|class| (class.as_str(), ""))).join(" or ");
                let hint = if misses.is_empty() { misses } else { format!("; did you mean {misses}?") };
                lines.push(format!("--{option} {} matched nothing{hint}", pattern.text));
            }
        }
        lines
    }
}

/// The JDK numbers its proxies anew in each run, and never looks for them on the class path.
fn is_made_by_jdk(class: &str) -> bool {
    simple_name(class).starts_with("$Proxy") || is_jdk_class(class) && !class.starts_with("com.sun.")
}
