//! The options that one JVM records with.

use fastrand::Rng;

use crate::generator::{CLASSES, METHODS, UNCOMMON_SECRET, one_in, pick, rng};
use crate::log::Call;
use crate::model::Name;

/// Of so many JVMs in a row, one has each kind of limit, two have a budget, and three have none.
pub const ROUND: u64 = 15;

#[derive(Clone)]
pub struct Limits {
    pub options: Vec<String>,
    /// Calls may be missing.
    pub loses: bool,
    pub trims: bool,
    /// Calls and writes may be only counted.
    pub has_budget: bool,
    pub excluded_class: Option<Name>,
    pub excluded_method: Option<Name>,
    pub has_fields: bool,
    pub characters: usize,
    pub items: usize,
    pub secrets: Vec<Name>,
    /// Some questions are asked with `--limit`.
    pub limits_rows: bool,
}

impl Limits {
    pub fn of_defaults() -> Self {
        Limits { secrets: vec!["password"], characters: 200, items: 10, ..Self::none() }
    }

    /// Not even the default ones.
    pub fn none() -> Self {
        Limits {
            options: Vec::new(),
            loses: false,
            trims: false,
            has_budget: false,
            excluded_class: None,
            excluded_method: None,
            has_fields: true,
            characters: usize::MAX,
            items: usize::MAX,
            secrets: Vec::new(),
            limits_rows: false,
        }
    }

    pub fn of_batch(batch: u64) -> Self {
        let (rng, mut limits) = (&mut rng(batch, 2), Self::of_defaults());
        let Some(first) = (batch % ROUND).checked_sub(3) else { return limits };
        limits.add(first, rng);
        let second = rng.u64(..ROUND - 3);
        // Only exact counts tell which call a late one is, so a budget goes with limits on values alone.
        let can_combine = first.max(second) < 10 || (6..10).contains(&first.min(second));
        if second != first && can_combine && batch >= ROUND && rng.bool() {
            limits.add(second, rng);
        }
        limits.limits_rows = one_in(rng, 2);
        limits
    }

    fn add(&mut self, kind: u64, rng: &mut Rng) {
        self.loses |= kind < 4;
        let option = match kind {
            0 => format!("max-depth={}", rng.u32(3..7)),
            1 => format!("max-calls={}", pick(rng, &[8, 20, 45, 3000])),
            2 => format!("threshold={}us", pick(rng, &[10, 40, 200, 5000])),
            3 => {
                self.trims = true;
                format!("max-size={}k", pick(rng, &[256, 512]))
            }
            4 => format!("exclude-types=**.{}", self.excluded_class.insert(pick(rng, &CLASSES[..3]))),
            5 => format!("exclude-methods=**.{}", self.excluded_method.insert(pick(rng, &METHODS))),
            6 => {
                self.has_fields = false;
                "record-fields=none".to_owned()
            }
            7 => {
                self.characters = rng.usize(4..16);
                format!("recorder.max-string-length={}", self.characters)
            }
            8 => {
                self.items = rng.usize(1..3);
                format!("record-collections.max-items={}", self.items)
            }
            9 => {
                self.secrets.push(UNCOMMON_SECRET);
                format!("redact={UNCOMMON_SECRET}")
            }
            _ => {
                self.has_budget = true;
                format!("budget={}", pick(rng, &[1, 1, 2, 3]))
            }
        };
        self.options.push(option);
    }

    /// Those on values, one at a time, each with the gap that it causes.
    pub fn each_on_values(&self) -> [(&'static str, Limits); 3] {
        [
            ("cut", Limits { characters: self.characters, items: self.items, ..Self::none() }),
            ("cut", Limits { has_fields: self.has_fields, ..Self::none() }),
            ("hidden", Limits { secrets: self.secrets.clone(), ..Self::none() }),
        ]
    }

    pub fn excludes_code(&self) -> bool {
        self.excluded_class.is_some() || self.excluded_method.is_some()
    }

    pub fn excludes(&self, call: &Call) -> bool {
        self.excluded_class.is_some_and(|it| call.class.ends_with(it)) || self.excluded_method == Some(&call.method)
    }
}
