//! What all recordings of one tape share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use calltape_format::definition::NoteKind;
use calltape_jvm::Env;
use calltape_secrets::{Memory, Statements};
use calltape_values::Encoder;

use super::surroundings;
use super::unnamed_texts::UnnamedTexts;
use super::unseen_writes::UnseenWrites;
use crate::catalog::Catalog;
use crate::policy::{Gate, Tests, Watch};
use crate::read::Reader;
use crate::threads::Links;

/// A secret stays one from one attach to the next.
static SECRETS: Memory = Memory::new();

pub struct Context {
    pub catalog: Catalog,
    /// Whether any recording may have a budget.
    pub counts_calls: bool,
    pub encoder: Encoder<'static>,
    pub statements: Statements,
    pub unnamed_texts: UnnamedTexts,
    /// How many the tape has been told of.
    pub mocks: AtomicU64,
    pub gate: Gate,
    pub watch: Watch,
    pub tests: Tests,
    pub links: Links,
    pub unseen_writes: UnseenWrites,
    /// Random, for the trace ids of `propagate`.
    pub trace_seed: u128,
    /// Events that had a recording of their own, which users do not think of as one.
    pub lone_events: AtomicU64,
    has_noted_uncounted: AtomicBool,
}

impl Context {
    pub fn new(catalog: Catalog, gate: Gate, tests: Tests) -> Self {
        let encoder = Encoder::new(catalog.options, &SECRETS);
        surroundings::remember(encoder.secrets());
        Context {
            counts_calls: catalog.options.counts_calls(),
            encoder,
            statements: Statements::default(),
            unnamed_texts: UnnamedTexts::default(),
            mocks: AtomicU64::new(0),
            gate,
            watch: Watch::new(catalog.options, catalog.recorder, catalog.notes),
            tests,
            links: Links::new(catalog.inspector),
            unseen_writes: UnseenWrites::new(catalog.notes),
            trace_seed: fastrand::u128(..),
            lone_events: AtomicU64::new(0),
            has_noted_uncounted: AtomicBool::new(false),
            catalog,
        }
    }

    #[inline(always)]
    pub fn reader<'a>(&'static self, env: Env<'a>) -> Reader<'a> {
        Reader { env, catalog: &self.catalog, encoder: &self.encoder }
    }

    pub fn note_uncounted(&self) {
        if !self.has_noted_uncounted.load(Relaxed) && !self.has_noted_uncounted.swap(true, Relaxed) {
            let text = "some calls past the budget are recorded, since too many threads or open calls were counting";
            self.catalog.notes.note(NoteKind::Remark, text.to_owned());
        }
    }

    pub fn note_full_table(&self) {
        let text = "more than a million tasks or suspended calls were waiting, so some are not followed";
        self.catalog.notes.note(NoteKind::Loss, text.to_owned());
    }
}
