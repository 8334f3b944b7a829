//! The stack that a recording starts from. Each distinct one is written to the tape once.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use calltape_format::StackId;
use calltape_format::definition::{Frame, Stack};
use calltape_format::ring::MAX_SUBJECT;
use parking_lot::Mutex;

use crate::jvm::{Env, RawFrame};
use crate::session::Session;

/// Including the probe's own few.
const MAX_FRAMES: usize = 256;
const MAX_REMEMBERED: usize = 1 << 14;

#[derive(Default)]
pub struct Stacks {
    hasher: RandomState,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    by_hash: HashMap<u64, StackId>,
    last_id: u32,
}

impl Stacks {
    /// The callers of the woven method whose probe is running.
    pub fn current(&self, env: Env<'_>, session: &Session) -> StackId {
        let raw = session.jvmti.stack(MAX_FRAMES);
        let hash = self.hasher.hash_one(&raw);
        if let Some(&id) = self.known.lock().by_hash.get(&hash) {
            return id;
        }
        // JVMTI may stop at a safepoint, so no lock is held meanwhile.
        let frames = callers(env, session, &raw);
        let mut known = self.known.lock();
        if known.last_id == MAX_SUBJECT {
            return StackId(0);
        }
        if known.by_hash.len() == MAX_REMEMBERED {
            known.by_hash.clear();
        }
        known.last_id += 1;
        let id = StackId(known.last_id);
        session.recorder.define(Stack { id: id.0, frames, truncated: raw.len() == MAX_FRAMES });
        known.by_hash.insert(hash, id);
        id
    }
}

fn callers(env: Env<'_>, session: &Session, raw: &[RawFrame]) -> Vec<Frame> {
    env.expect_locals(raw.len());
    let frames = raw.iter().filter_map(|&frame| session.jvmti.describe_frame(env, frame));
    let below_start_method = frames.skip_while(|frame| frame.class.starts_with("java.lang.Calltape")).skip(1);
    // Java's own stack traces hide these too.
    let is_hidden = |frame: &Frame| frame.class.ends_with("$$Lambda") || frame.class.starts_with("java.lang.invoke.");
    below_start_method.filter(|frame| !is_hidden(frame)).collect()
}
