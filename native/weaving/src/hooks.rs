//! The places in the JDK and in libraries that the recorder must hear of, mostly where work changes threads or JVMs. The
//! weaver puts a call of the probe at each, whether or not the class is woven otherwise.
//!
//! A hook is written `METHOD PLACE PROBE OPERANDS…`:
//!
//! - The method is a name and the start of a descriptor, or `*` for all but constructors. One that a version lacks is no error.
//! - The place is `entry`, `return`, `throw`, `exit` (either of those), or `before:` or `after:` each call of a name.
//! - Or it is a scope: `within` the method, or `around:` each call with that name and start of a descriptor. The probe
//!   then returns a token, which its `Scopes` gets at the end. The operands may be the call's `receiver` and first `argument`.
//!   With `around:OWNER#NAME`, the call must be on an interface whose name ends so.
//! - An operand is a local's slot, `SLOT:FIELD:CLASS` for an object in it, the stack's `top`, `top-two`, `top-int` or
//!   `top-long`, a `replaced-map` on top of it, a static method's `first-int` parameter, `null`, or `#NUMBER`.

use std::sync::LazyLock;

use calltape_options::Options;
use memchr::memmem;

use crate::mocks;
use crate::test_hooks::of_tests;
use crate::{callback_hooks, is_generated, server_hooks, stream_hooks, task_hooks};

/// These two return the old value, and only they know the new one.
macro_rules! field_updater {
    ($value:literal) => {
        concat!(
            concat!("getAndUpdate( before:compareAndSet Handles.proposed ", $value, "\n"),
            concat!("getAndAccumulate( before:compareAndSet Handles.proposed ", $value),
        )
    };
}

/// For a class outside the JDK. The one word has the weaver look for the methods that are given tasks or run them.
pub fn hooks_by_content(options: &Options, class: &str, is_own: bool, class_file: &[u8]) -> String {
    static MENTIONS: LazyLock<[memmem::Finder<'static>; 4]> = LazyLock::new(|| {
        ["java/lang/Runnable", "java/util/concurrent/Callable", "java/util/concurrent/", "beforeExecute"]
            .map(memmem::Finder::new)
    });
    let [runnable, callable, concurrency, before_execute] = &*MENTIONS;
    let has = |name: &memmem::Finder<'_>| name.find(class_file).is_some();
    if !options.follow_async || is_generated(class) || mocks::is_generated_mock(class) {
        return String::new();
    }
    let word = match is_own {
        true if has(runnable) || has(concurrency) => "\nown-tasks",
        false if has(runnable) || has(callable) => "\ntasks",
        _ => return String::new(),
    };
    [word, if has(before_execute) { task_hooks::POOL_HEIR } else { "" }].join("\n")
}

/// A line for each hook of the class.
pub fn hooks(options: &Options, class: &str) -> &'static str {
    if let Some(hooks) = of_tests(class).filter(|_| options.tests).or_else(|| mocks::hooks(options, class)) {
        return hooks;
    }
    match class {
        // These two tell whether the run ends well, and so whether the next may replace its tape.
        "java.lang.Shutdown" => "exit(I) entry Harness.exiting\nhalt(I) entry Harness.halting first-int",
        "java.lang.ThreadGroup" => "uncaughtException( entry Harness.uncaught 1 2",
        "sun.instrument.InstrumentationImpl" => "<init>( return Agents.attached",
        "java.util.concurrent.atomic.AtomicIntegerFieldUpdater" => field_updater!("top-int"),
        "java.util.concurrent.atomic.AtomicLongFieldUpdater" => field_updater!("top-long"),
        "java.util.concurrent.atomic.AtomicReferenceFieldUpdater" => field_updater!("top"),
        "kotlin.coroutines.jvm.internal.BaseContinuationImpl" => {
            "resumeWith( entry Tasks.entered 0\n\
             resumeWith( before:invokeSuspend Tasks.resuming top-two 0\n\
             resumeWith( before:resumeWith Tasks.resuming top-two 0\n\
             resumeWith( exit Tasks.left 0"
        }
        _ => {
            let of_tasks =
                || task_hooks::of(class).or_else(|| callback_hooks::of(class)).or_else(|| stream_hooks::of(class));
            server_hooks::of(class).or_else(|| of_tasks().filter(|_| options.follow_async)).unwrap_or_default()
        }
    }
}
