//! Hides the values of steps by the names of locals, and follows those through a method as the agent does.

use calltape_format::chunk::Run;
use calltape_format::definition::{Definitions, Method};
use calltape_format::event::Kind;
use calltape_format::value::{Scalar, Value};
use calltape_format::{OpenEvent, RecordingId, StepKind};
use calltape_secrets::{Secrecy, SecretNames};
use calltape_values::{Clues, Trace, traces_of_secrets};
use rustc_hash::FxHashMap;

use super::texts::Hider;
use crate::tree::definitions::method;

#[derive(Default)]
pub(super) struct Steps {
    open: FxHashMap<RecordingId, OpenCalls>,
    /// By method, and then by instruction.
    traces: FxHashMap<u32, Vec<Trace>>,
}

struct OpenCalls {
    /// The latest one.
    run: Run,
    /// Each with its depth, the innermost last.
    methods: Vec<(u32, u32)>,
}

impl Steps {
    /// Takes every event, since a step does not name its method.
    pub fn follow(&mut self, &OpenEvent { run, event, depth, .. }: &OpenEvent<'_>) {
        let open = self.open.entry(run.recording).or_insert_with(|| OpenCalls { run: *run, methods: Vec::new() });
        if open.run.start != run.start {
            // Past damage, only the root is known to be the same call.
            let is_unbroken = open.run.end == run.start || open.run.precedes_cut && open.run.end.depth == depth;
            open.methods.retain(|&(at, _)| is_unbroken || at == 1);
            open.run = *run;
        }
        match event.code.kind() {
            Kind::Enter => open.methods.push((depth + 1, event.subject)),
            Kind::Return | Kind::Throw if depth == 1 => _ = self.open.remove(&run.recording),
            Kind::Return | Kind::Throw => _ = open.methods.pop_if(|(at, _)| *at == depth),
            _ => {}
        }
    }

    pub fn hide(&mut self, hider: &mut Hider<'_>, definitions: &Definitions, open: &mut OpenEvent<'_>) {
        // The passes of a loop, and an element's index, are the tape's own numbers.
        let Some(step) = open.event.step().filter(|step| step.kind != StepKind::Left) else { return };
        let (value, key) = match &mut open.values[..] {
            [] => return,
            [value, key] => (value, Some(key)),
            [value, ..] => (value, None),
        };
        let innermost = self.open.get(&open.run.recording).and_then(|it| it.methods.last());
        let trace = innermost.filter(|(depth, _)| *depth == open.depth).and_then(|&(_, id)| {
            let traces = self.traces.entry(id).or_insert_with(|| traces_in(method(definitions, id), hider));
            traces.get(usize::from(step.instruction)).copied()
        });
        let under_key = key.as_deref().map_or(Secrecy::None, |key| hider.under_key(key));
        hider.hide(value, trace.map_or(Secrecy::None, secrecy_of).max(under_key), definitions);
        if let Some(key) = key {
            hider.hide(key, Secrecy::None, definitions);
        }
        // Where its method is lost, any name may be the value's.
        if trace.is_none_or(|trace| trace == Trace::Related) {
            open.values.iter_mut().take(2).for_each(blot_out);
        }
    }
}

fn traces_in(method: &Method, hider: &mut Hider<'_>) -> Vec<Trace> {
    let flow = method.flow().unwrap_or_default();
    let traces = |names: &SecretNames| traces_of_secrets(names, (method, &flow), &Clues::NONE);
    let found = traces(hider.secrets.names);
    if found.iter().any(|trace| matches!(trace, Trace::Named(_) | Trace::Related)) {
        hider.items.credit(|names| traces(names).into_iter().map(secrecy_of).max().unwrap_or(Secrecy::None));
    }
    found
}

fn secrecy_of(trace: Trace) -> Secrecy {
    if let Trace::Named(secrecy) = trace { secrecy } else { Secrecy::None }
}

/// For a piece of a secret, which is not to be looked for elsewhere.
fn blot_out(value: &mut Value) {
    if !matches!(value, Value::Scalar(Scalar::Null | Scalar::Boolean(_) | Scalar::Reference(_) | Scalar::Missing)) {
        *value = Value::Scalar(Scalar::Redacted);
    }
}
