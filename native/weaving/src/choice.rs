//! How one class is woven, as flags for the weaver.

use calltape_options::{ClassSet, Options};

use crate::frameworks::may_have_tests;
use crate::generated::is_generated;

#[derive(Clone, Copy)]
pub struct Choice(pub i32);

impl Choice {
    /// Without it a class gets its hooks alone.
    const PROBES: i32 = 1;
    const CONSTRUCTORS: i32 = 1 << 1;
    const LAMBDAS: i32 = 1 << 2;
    const STATIC_BLOCKS: i32 = 1 << 3;
    /// Probe the calls of `Field`'s setters, of updaters, of handles and of `Unsafe`.
    const REFLECTIVE_WRITES: i32 = 1 << 4;
    /// Probe every field write that the class makes.
    const ALL_WRITES: i32 = 1 << 5;
    /// Probe its writes to the classes that `record-fields` lists.
    const LISTED_WRITES: i32 = 1 << 6;
    const OWN: i32 = 1 << 7;
    /// Probe the lines of the methods that may be tests.
    const TEST_LINES: i32 = 1 << 8;
    /// Call the probes that are never idle, and count first.
    const BUSY: i32 = 1 << 9;
    /// Probe the way through each method, and report its flow.
    const STEPS: i32 = 1 << 10;
    /// Also where the JIT then no longer compiles it.
    const LONG_STEPS: i32 = 1 << 11;

    /// Those that the weaver reads, with their names there.
    pub const FLAGS: [(&str, i32); 11] = [
        ("PROBES", Self::PROBES),
        ("CONSTRUCTORS", Self::CONSTRUCTORS),
        ("LAMBDAS", Self::LAMBDAS),
        ("STATIC_BLOCKS", Self::STATIC_BLOCKS),
        ("REFLECTIVE_WRITES", Self::REFLECTIVE_WRITES),
        ("ALL_WRITES", Self::ALL_WRITES),
        ("LISTED_WRITES", Self::LISTED_WRITES),
        ("TEST_LINES", Self::TEST_LINES),
        ("BUSY", Self::BUSY),
        ("STEPS", Self::STEPS),
        ("LONG_STEPS", Self::LONG_STEPS),
    ];
    pub const HOOKS_ALONE: Choice = Choice(0);

    pub fn is_own(self) -> bool {
        self.0 & Self::OWN != 0
    }

    /// A test's budget starts afresh at each of its lines.
    pub fn with_test_lines(self, class: &str, class_file: &[u8]) -> Self {
        let has_tests = self.is_own() && self.0 & Self::BUSY != 0 && may_have_tests(class, class_file);
        Choice(self.0 | if has_tests { Self::TEST_LINES } else { 0 })
    }

    pub(crate) fn of(options: &Options, class: &str, is_own: bool) -> Self {
        let records_fields = options.values && !matches!(options.fields, ClassSet::None);
        let flags = [
            (Self::PROBES, true),
            (Self::CONSTRUCTORS, options.constructors),
            (Self::LAMBDAS, options.lambdas),
            (Self::STATIC_BLOCKS, options.static_blocks),
            (Self::REFLECTIVE_WRITES, records_fields),
            (Self::ALL_WRITES, options.records_fields_of(class, is_own) || records_fields && is_own),
            (Self::LISTED_WRITES, records_fields && matches!(options.fields, ClassSet::Listed { .. })),
            (Self::OWN, is_own),
            (Self::BUSY, options.tests && options.counts_calls()),
            (Self::STEPS, options.records_lines_of(class, is_own) && !is_generated(class)),
            (Self::LONG_STEPS, options.rerun.is_some() && options.records_lines_of(class, is_own)),
        ];
        Choice(flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).sum())
    }
}
