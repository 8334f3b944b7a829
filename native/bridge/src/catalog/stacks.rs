//! The stack that a recording starts from. Each distinct one is written to the tape once.

use std::collections::HashMap;

use calltape_format::StackId;
use calltape_format::definition::{DefinitionId, Frame, Stack};
use calltape_format::ring::MAX_SUBJECT;
use calltape_jvm::Env;
use calltape_recorder::Recorder;
use parking_lot::Mutex;

use crate::java::Inspector;

/// Including the probe's own few.
pub const MAX_FRAMES: usize = 256;
const MAX_REMEMBERED: usize = 1 << 14;

pub struct Stacks {
    inspector: Inspector,
    recorder: &'static Recorder,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    by_hash: HashMap<u64, StackId>,
    last_id: u32,
}

impl Stacks {
    pub fn new(inspector: Inspector, recorder: &'static Recorder) -> Self {
        Stacks { inspector, recorder, known: Mutex::default() }
    }

    /// The callers of the woven method whose probe is running.
    pub fn current(&self, env: Env<'_>) -> StackId {
        let (mut hash, mut id) = (0, None);
        let is_known = |found| {
            (hash, id) = (found, self.known.lock().by_hash.get(&found).copied());
            id.is_some()
        };
        // The JVM may stop at a safepoint, so no lock is held meanwhile.
        let Some(frames) = self.inspector.stack(env, MAX_FRAMES, is_known) else { return id.unwrap_or_default() };
        let (truncated, frames) = (frames.len() == MAX_FRAMES, callers(frames));
        let mut known = self.known.lock();
        if known.last_id == MAX_SUBJECT {
            return StackId(0);
        }
        if known.by_hash.len() == MAX_REMEMBERED {
            self.recorder.retire(known.by_hash.drain().map(|(_, id)| DefinitionId::Stack(id)));
        }
        known.last_id += 1;
        let id = StackId(known.last_id);
        self.recorder.define(Stack { id: id.0, frames, truncated });
        known.by_hash.insert(hash, id);
        id
    }

    pub fn release(&self) {
        self.known.lock().by_hash = HashMap::new();
    }
}

fn callers(frames: Vec<Frame>) -> Vec<Frame> {
    let is_probes =
        |frame: &Frame| ["java.lang.Calltape", "dev.calltape.runtime."].iter().any(|it| frame.class.starts_with(it));
    let below_start_method = frames.into_iter().skip_while(is_probes).skip(1);
    // Java's own stack traces hide these too.
    let is_hidden = |frame: &Frame| frame.class.ends_with("$$Lambda") || frame.class.starts_with("java.lang.invoke.");
    below_start_method.filter(|frame| !is_hidden(frame)).collect()
}
