//! Keeps weaving behind the changes of all other agents. One that came later would wrap the probes, and a call that it
//! answers itself, as a mock does, would have no row.
//!
//! HotSpot calls the hooks of the environments that can retransform in the order in which those were made. So the
//! library's first environment only hands each class on, and a new one is made to weave whenever an agent has come.

use std::cell::RefCell;
use std::sync::OnceLock;

use calltape_format::definition::Lack;
use calltape_jvm::{ClassLoadHook, Jvmti};
use parking_lot::Mutex;

use super::Weaver;
use super::swaps::Arrival;

static HOOK: OnceLock<ClassLoadHook> = OnceLock::new();
/// Oldest first. The older ones keep their hooks, for the classes that are on their way to them.
static WEAVING: Mutex<Vec<Jvmti>> = Mutex::new(Vec::new());

thread_local! {
    /// Each class with the environment that is to weave it. The hooks in between may load further classes.
    static HANDED_ON: RefCell<Vec<(Jvmti, Arrival)>> = const { RefCell::new(Vec::new()) };
}

pub fn weave_in(hook: ClassLoadHook) {
    HOOK.get_or_init(|| hook);
}

pub fn go_last(weaver: &Weaver) {
    if weaver.is_on() {
        match HOOK.get().and_then(|&hook| Jvmti::watch_loads_last(weaver.vm, hook)) {
            Some(last) => WEAVING.lock().push(last),
            None => weaver
                .catalog
                .notes
                .loss(Lack::Code, "some calls are not recorded: the JVM refuses a class file hook".to_owned()),
        }
    }
}

/// Until the next [`go_last`].
pub(super) fn step_aside() {
    let all = std::mem::take(&mut *WEAVING.lock());
    all.into_iter().for_each(Jvmti::stop_watching_loads);
}

/// The choice is made once for each class, so it is woven once even if an agent comes meanwhile.
pub fn hand_on(arrival: Arrival) {
    let last = WEAVING.lock().last().copied();
    let _ = HANDED_ON.try_with(|classes| classes.borrow_mut().extend(last.map(|last| (last, arrival))));
}

/// Nothing if another environment is to weave the class.
pub fn take_over(jvmti: Jvmti) -> Option<Arrival> {
    let taken = HANDED_ON.try_with(|classes| classes.borrow_mut().pop_if(|(chosen, _)| *chosen == jvmti));
    taken.ok()?.map(|(_, arrival)| arrival)
}
