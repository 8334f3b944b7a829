//! The options of one JVM, and their defaults.

use std::time::Duration;

use calltape_secrets::SecretNames;

use crate::{Budget, ClassSet, Keep, Matcher, Rerun, Token, Triggers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    AtOnce,
    After(Duration),
    /// Not until told.
    Api,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Collections {
    pub jdk: bool,
    pub kotlin: bool,
    /// Any other collection, through its own `size` and `iterator`.
    pub others: bool,
}

/// [`crate::TABLE`] says what each one means.
#[derive(Debug)]
pub struct Options {
    pub file: Option<String>,
    /// With no pattern that includes anything, `main` is the start method.
    pub methods: Matcher,
    pub packages: Matcher,
    pub exclude_packages: Matcher,
    pub exclude_types: Matcher,
    pub own_packages: Matcher,
    pub exclude_methods: Matcher,
    pub threads: Matcher,
    pub start: Start,
    /// Nothing stands for wherever no start method is named.
    pub requests: Option<bool>,
    pub follow_async: bool,
    pub propagate: bool,
    pub off: bool,
    pub quiet: bool,
    pub constructors: bool,
    pub lambdas: bool,
    pub static_blocks: bool,
    pub timestamps: bool,
    pub values: bool,
    pub identity: bool,
    pub arrays: bool,
    /// Unset, arrays of bytes and characters count as text and go by `max_string_length`.
    pub max_array_items: Option<usize>,
    pub collections: Collections,
    pub max_collection_items: usize,
    pub max_string_length: usize,
    pub fields: ClassSet,
    pub field_depth: usize,
    pub lines: ClassSet,
    pub print_types: Matcher,
    pub secrets: SecretNames,
    /// Off, the default directory, or a given one.
    pub cache: Option<Option<String>>,
    pub collect: Option<String>,
    /// The Java side has used it by the time that these options are parsed.
    pub native_dir: Option<String>,
    pub budget: Budget,
    pub max_depth: Option<u64>,
    pub max_calls: Option<u64>,
    pub max_file_bytes: u64,
    pub max_bytes: u64,
    pub max_age: Option<Duration>,
    pub disk: bool,
    pub keep: Keep,
    pub threshold: Option<Duration>,
    /// One start in this many is recorded.
    pub sample: u64,
    pub jfr: bool,
    pub start_on: Triggers,
    pub start_on_duration: Option<Duration>,
    pub dump_on: Triggers,
    pub max_dumps: u64,
    pub trigger_interval: Duration,
    pub control: bool,
    /// If it is set, so is a token or a token's file.
    pub control_address: Option<String>,
    pub control_token: Option<Token>,
    pub control_token_file: Option<String>,
    pub tests: bool,
    pub keeps_only_failed: bool,
    /// If it is set, there is no budget.
    pub rerun: Option<Rerun>,
    /// Empty outside a build.
    pub task: String,
    pub command: Option<String>,
    pub own_jars: Option<String>,
    /// For whatever starts the JVM.
    pub stack_factor: u64,
    /// Each option that was set and understood, as `NAME=VALUE`. The token is left out.
    pub given: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            file: None,
            methods: Matcher::default(),
            packages: Matcher::default(),
            exclude_packages: Matcher::default(),
            exclude_types: Matcher::default(),
            own_packages: Matcher::default(),
            exclude_methods: Matcher::default(),
            threads: Matcher::default(),
            start: Start::AtOnce,
            requests: None,
            follow_async: true,
            propagate: false,
            off: false,
            quiet: false,
            constructors: true,
            lambdas: true,
            static_blocks: true,
            timestamps: true,
            values: true,
            identity: true,
            arrays: true,
            max_array_items: None,
            collections: Collections { jdk: true, kotlin: true, others: false },
            max_collection_items: Self::DEFAULT_MAX_ITEMS,
            max_string_length: 200,
            fields: ClassSet::Own,
            field_depth: 1,
            lines: ClassSet::Own,
            print_types: Matcher::default(),
            secrets: SecretNames::default(),
            cache: Some(None),
            collect: None,
            native_dir: None,
            budget: Budget::ForTests,
            max_depth: None,
            max_calls: None,
            max_file_bytes: 10 << 30,
            max_bytes: u64::MAX,
            max_age: None,
            disk: true,
            keep: Keep::default(),
            threshold: None,
            sample: 1,
            jfr: false,
            start_on: Triggers::default(),
            start_on_duration: Some(Duration::from_secs(60)),
            dump_on: Triggers::default(),
            max_dumps: 10,
            trigger_interval: Duration::from_secs(60),
            control: true,
            control_address: None,
            control_token: None,
            control_token_file: None,
            tests: false,
            keeps_only_failed: false,
            rerun: None,
            task: String::new(),
            command: None,
            own_jars: None,
            // C2 folds several small plain methods into one frame of 16 bytes, and C1 inlines the probes into each woven one.
            stack_factor: 64,
            given: Vec::new(),
        }
    }
}

impl Options {
    pub const DEFAULT_MAX_ITEMS: usize = 10;

    /// Every list of patterns, with the name of its option.
    pub fn matchers(&self) -> impl Iterator<Item = (&'static str, &Matcher)> {
        let always = [
            ("methods", &self.methods),
            ("packages", &self.packages),
            ("exclude-packages", &self.exclude_packages),
            ("exclude-types", &self.exclude_types),
            ("own-packages", &self.own_packages),
            ("exclude-methods", &self.exclude_methods),
            ("threads", &self.threads),
            ("print-types", &self.print_types),
        ];
        let sets = [("record-fields", &self.fields), ("record-lines", &self.lines)];
        always.into_iter().chain(sets.into_iter().filter_map(|(name, set)| Some((name, set.matcher()?))))
    }

    /// Whether any recording may have a budget.
    pub fn counts_calls(&self) -> bool {
        self.budget.allowance(self.tests).is_some()
    }

    /// Whether the fields that this class declares are recorded.
    pub fn records_fields_of(&self, class: &str, is_own: bool) -> bool {
        self.values && self.fields.has(class, is_own)
    }

    /// A call that `threshold` takes back would leave the steps that led to it.
    pub fn records_lines_of(&self, class: &str, is_own: bool) -> bool {
        self.threshold.is_none() && self.lines.has(class, is_own)
    }
}
