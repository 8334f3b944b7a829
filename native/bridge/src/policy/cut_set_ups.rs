//! The set-up in which the budget has cut own work. It runs once, so a later test that fails on its result has no trace
//! of that in its own recording.

use std::collections::VecDeque;

use calltape_format::RecordingId;
use calltape_format::definition::Span;

/// Of each kind.
const REMEMBERED: usize = 256;
const MOST_NAMED: usize = 5;

/// The latest come first.
#[derive(Default)]
pub struct CutSetUps {
    containers: VecDeque<Span>,
    /// Static initialisers and contexts, each with its trunk. Reading a field leaves no event, so any test may use one.
    shared: VecDeque<(RecordingId, String)>,
}

impl CutSetUps {
    pub fn add_container(&mut self, container: Span) {
        remember(&mut self.containers, container);
    }

    pub fn add_shared(&mut self, trunk: RecordingId, name: String) {
        remember(&mut self.shared, (trunk, name));
    }

    /// What ran within the failure's own recording has its counts there.
    pub fn names_for(&self, failure: &Span) -> Vec<String> {
        let containers = self.containers.iter().filter(|it| encloses(it, failure)).map(|it| (it.trunk(), it.title()));
        let earlier = containers.chain(self.shared.iter().cloned()).filter(|(trunk, _)| *trunk != failure.trunk());
        let mut names = Vec::new();
        for (_, name) in earlier {
            if names.len() < MOST_NAMED && !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}

fn remember<T>(latest: &mut VecDeque<T>, item: T) {
    latest.truncate(REMEMBERED - 1);
    latest.push_front(item);
}

/// Besides a class, it may be a suite, or the method whose rows or dynamic tests it has made.
fn encloses(container: &Span, test: &Span) -> bool {
    let is_its_method = !test.method.is_empty() && (&container.class, &container.method) == (&test.class, &test.method);
    let has_its_id =
        !container.id.is_empty() && test.id.strip_prefix(&container.id).is_some_and(|it| it.starts_with('/'));
    container.may_set_up(test) || is_its_method || has_its_id
}
