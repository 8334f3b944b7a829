//! Finds the spans, set-ups, requests and verdicts that a cut leaves without anything to refer to.

use std::collections::{HashMap, HashSet};

use super::stubs::Stubs;
use crate::chunk::Run;
use crate::definition::Definitions;
use crate::event::Progress;
use crate::{CallId, RecordingId};

/// It follows only the recordings that definitions name. One that has no run yet is still in the rings.
pub(super) struct Survivors {
    fates: HashMap<RecordingId, Fate>,
}

#[derive(Clone, Copy, Default)]
struct Fate {
    /// How far it had come at the cut, if it had begun.
    at_cut: Option<Progress>,
    has_ended_by_cut: bool,
    goes_on: bool,
    has_branch_after_cut: bool,
}

impl Survivors {
    pub fn of(definitions: &Definitions) -> Self {
        let calls = definitions.spans.keys().chain(definitions.set_ups.keys()).map(|call| call.recording.0);
        let requests = definitions.requests.iter().map(|request| request.recording);
        let requests = requests.chain(definitions.served.keys().map(|trunk| trunk.0));
        let named = calls.chain(requests).chain(definitions.dropped.spared.iter().copied());
        Survivors { fates: named.map(|id| (RecordingId(id), Fate::default())).collect() }
    }

    pub fn keep(&mut self, run: &Run) {
        self.fates.entry(run.recording).and_modify(|fate| fate.goes_on = true);
        if let Some(trunk) = run.branch_of {
            self.fates.entry(trunk).and_modify(|fate| fate.has_branch_after_cut = true);
        }
    }

    pub fn drop_run(&mut self, run: &Run) {
        if let Some(fate) = self.fates.get_mut(&run.recording) {
            (fate.at_cut, fate.has_ended_by_cut) = (Some(run.end), run.ends_recording());
        }
        // A trunk that an earlier trim took is spared only for the sake of its branches.
        if let Some(trunk) = run.branch_of.and_then(|trunk| self.fates.get_mut(&trunk)) {
            trunk.has_ended_by_cut |= trunk.at_cut.is_none();
        }
    }

    pub fn prune(&self, definitions: &mut Definitions, stubs: &Stubs) {
        let stays = |call: &CallId| {
            let at_cut = self.fates[&call.recording].at_cut;
            at_cut.is_none_or(|cut| call.number > cut.calls) || stubs.has_call(call.recording, call.number)
        };
        definitions.spans.retain(|call, _| stays(call));
        definitions.set_ups.retain(|call, _| stays(call));
        definitions.requests.retain(|request| {
            let recording = RecordingId(request.recording);
            let Fate { at_cut, has_ended_by_cut, goes_on, .. } = self.fates[&recording];
            at_cut.is_none_or(|cut| match request.is_served {
                true => goes_on || stubs.has_recording(recording),
                false => !has_ended_by_cut && request.events >= cut.events,
            })
        });
        definitions.served.retain(|&trunk, _| {
            let Fate { at_cut, goes_on, has_branch_after_cut, .. } = self.fates[&trunk];
            at_cut.is_none() || goes_on || has_branch_after_cut || stubs.has_recording(trunk)
        });
        let open: HashSet<_> = stubs.trunks().collect();
        definitions.dropped.spared.retain(|&trunk| {
            let fate = self.fates[&RecordingId(trunk)];
            !fate.has_ended_by_cut || fate.goes_on || fate.has_branch_after_cut || open.contains(&RecordingId(trunk))
        });
    }
}
