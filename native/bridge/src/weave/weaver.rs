//! What weaving needs of one tape.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use calltape_jvm::Vm;
use calltape_weaving::{SiteFacts, SiteKind};

use super::Cache;
use super::cache_writer::CacheWriter;
use crate::catalog::Catalog;
use crate::policy::{Gate, Window};

pub struct Weaver {
    pub(super) vm: Vm,
    pub(super) catalog: &'static Catalog,
    pub(super) gate: &'static Gate,
    pub(super) cache: Cache,
    pub(super) cache_writer: CacheWriter,
    pub(super) collect_directory: Option<PathBuf>,
    pub(super) is_on: AtomicBool,
}

impl Weaver {
    pub fn new(
        vm: Vm,
        catalog: &'static Catalog,
        gate: &'static Gate,
        cache: Cache,
        collect_directory: Option<PathBuf>,
    ) -> Self {
        let (cache_writer, is_on) = (CacheWriter::default(), AtomicBool::new(true));
        Weaver { vm, catalog, gate, cache, cache_writer, collect_directory, is_on }
    }

    /// False between `stop --unweave` and the next start.
    pub fn is_on(&self) -> bool {
        self.is_on.load(Relaxed)
    }

    /// Waits a little for the classes that are yet to be stored.
    pub fn finish(&self) {
        self.cache_writer.finish();
    }

    pub(super) fn may_start(&self, window: &Window, class: &str, site: &SiteFacts) -> bool {
        let options = self.catalog.options;
        if site.kind != SiteKind::Method {
            return false;
        }
        // So that a pattern counts as matched even if its method never runs during a recording.
        options.exclude_methods.judge_method(&[class], &site.method);
        self.gate.may_start(options, window.methods(options), class, site)
    }
}
