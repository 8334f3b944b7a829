//! Decides whether a call starts a recording.

use std::cell::Cell;

use calltape_format::MethodId;
use calltape_jvm::Object;
use calltape_names::parameter_descriptors;

use super::{Gate, Phase, Window};
use crate::catalog::{POSITIONS, Site, Sites};
use crate::read::{Reader, ThreadName};

const MAX_REFUSED_THREADS: usize = 100;

thread_local! {
    /// A call that `sample` has passed over, and how many more of its probes will ask before its body runs.
    static PASSED_OVER: Cell<(MethodId, usize)> = const { Cell::new((MethodId(0), 0)) };
}

pub enum Verdict {
    Start(ThreadName),
    NotNow,
    /// Until the probe is told that the starts have changed.
    Never,
}

/// Called for a method that may be a start method, on a thread that is not recording.
pub fn consider<'a>(
    reader: Reader<'a>,
    gate: &Gate,
    root: MethodId,
    receiver: Option<Object<'a>>,
    thread: Object<'a>,
) -> Verdict {
    let catalog = reader.catalog;
    let (window, site) = (gate.window(), catalog.sites.get(root.0));
    let starts = match root {
        Sites::REQUEST => window.records_requests(catalog.options),
        _ => is_start(reader, gate, &window, site, receiver),
    };
    match window.phase() {
        _ if !starts => return Verdict::Never,
        Phase::Closed => return Verdict::Never,
        Phase::Delayed => return Verdict::NotNow,
        Phase::Open => {}
    }
    let (passed_over, further_probes) = PASSED_OVER.take();
    if passed_over == root && further_probes > 0 {
        PASSED_OVER.set((root, further_probes - 1));
        return Verdict::NotNow;
    }

    let thread = ThreadName::of(reader, thread);
    if thread.name.starts_with("calltape-") {
        return Verdict::NotNow;
    }
    if !catalog.options.threads.is_empty() && !catalog.options.threads.matches(&thread.name) {
        let mut refused = gate.refused_threads.lock();
        if refused.len() < MAX_REFUSED_THREADS {
            refused.insert(thread.name);
        }
        return Verdict::NotNow;
    }
    if !gate.is_turn_of(catalog.options.sample) {
        PASSED_OVER.set((root, probes_before_entry(site)));
        return Verdict::NotNow;
    }
    if !window.count_one() {
        return Verdict::Never;
    }
    Verdict::Start(thread)
}

fn probes_before_entry(site: &Site) -> usize {
    let continuations = usize::from(site.facts().is_suspend);
    let arguments = parameter_descriptors(&site.facts().descriptor).0.len() - continuations;
    arguments.saturating_sub(POSITIONS - 1) + continuations
}

fn is_start<'a>(reader: Reader<'a>, gate: &Gate, window: &Window, site: &Site, receiver: Option<Object<'a>>) -> bool {
    let catalog = reader.catalog;
    if let Some(known) = site.start_verdict.get(catalog.serial).filter(|known| known >> 1 == window.generation) {
        return known & 1 != 0;
    }
    let (options, name) = (catalog.options, &site.facts().method);
    let methods = window.methods(options);
    let is_start = gate.may_start(options, methods, &site.class.name, site.facts()) && {
        let types = site.declaring_types(reader.env, catalog.inspector, receiver);
        methods.judge_method(&types, name).unwrap_or(!methods.includes_any())
            && options.exclude_methods.judge_method(&types, name) != Some(true)
    };
    site.start_verdict.set(catalog.serial, window.generation << 1 | u32::from(is_start));
    is_start
}
