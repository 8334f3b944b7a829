//! For each point of a chunk, the innermost call that is open there and its latest step. One pass finds them all, so
//! that no row has to look back over its siblings.

use calltape_format::StepKind;
use calltape_format::chunk::{Event, Events};
use calltape_format::event::{Kind, LossReason};

const NONE: u32 = u32::MAX;

/// Its events go by their indexes in the chunk. Those that lie before the run are not known.
#[derive(Clone, Copy)]
pub(crate) struct OpenCall {
    entry: u32,
    step: u32,
}

/// Run after run: one before each event, and one after the last.
pub(super) struct OpenCalls(Vec<OpenCall>);

impl OpenCall {
    const FROM_EARLIER: Self = OpenCall { entry: NONE, step: NONE };

    pub fn entry(self) -> Option<usize> {
        (self.entry != NONE).then_some(self.entry as usize)
    }

    /// Its latest step that tells of its place, or a loss that may have taken one.
    pub fn step(self) -> Option<usize> {
        (self.step != NONE).then_some(self.step as usize)
    }
}

impl OpenCalls {
    pub fn of(decoded: &Events) -> Self {
        let runs = decoded.directory.runs.len();
        let mut all = OpenCalls(Vec::with_capacity(decoded.events.len() + runs));
        for run in 0..runs {
            let mut open = OpenCall::FROM_EARLIER;
            for index in decoded.span(run) {
                all.0.push(open);
                let event = &decoded.events[index];
                match event.code.kind() {
                    Kind::Enter => open = OpenCall { entry: index as u32, step: NONE },
                    Kind::Return | Kind::Throw => open = all.around(run, open),
                    _ if bears_on_place(event) => open.step = index as u32,
                    _ => {}
                }
            }
            all.0.push(open);
        }
        all
    }

    /// The call that lies so many `levels` above the innermost one.
    pub fn before(&self, run: usize, event: usize, levels: u32) -> OpenCall {
        (0..levels).fold(self.0[event + run], |inner, _| self.around(run, inner))
    }

    fn around(&self, run: usize, inner: OpenCall) -> OpenCall {
        inner.entry().map_or(OpenCall::FROM_EARLIER, |entry| self.0[entry + run])
    }
}

fn bears_on_place(event: &Event) -> bool {
    let is_stall = event.code.kind() == Kind::Loss && event.subject == LossReason::Stall as u32;
    is_stall || event.step().is_some_and(|step| step.kind != StepKind::LeftWith)
}
