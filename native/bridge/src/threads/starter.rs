//! Whether a thread that is being started does work of the recording's, or is a pool's and will run anybody's tasks.
//! Only the code that starts it tells.

use calltape_jvm::Env;
use calltape_names::{is_jdk_class, simple_name};

use crate::catalog::Catalog;

/// The probe's frames, and the JDK's between a caller and `Thread.start`.
const PLUMBING: [&str; 6] = [
    "java.lang.Calltape",
    "java.lang.Thread",
    "java.lang.VirtualThread",
    "java.lang.System$",
    "jdk.internal.vm.",
    "jdk.internal.misc.ThreadFlock",
];
const MOST_FRAMES: usize = 16;

/// These start a thread for one piece of work.
const PER_TASK: [&str; 6] = [
    "java.util.concurrent.ThreadPerTaskExecutor",
    "java.util.concurrent.CompletableFuture$ThreadPerTaskExecutor",
    "java.util.concurrent.StructuredTaskScope",
    "java.lang.ApplicationShutdownHooks",
    "sun.net.httpserver.ServerImpl",
    "org.springframework.core.task.",
];
const POOL_WORDS: [&str; 5] = ["Executor", "Pool", "Scheduler", "EventLoop", "Timer"];

/// Asked within `Thread.start`.
pub fn is_work(env: Env<'_>, catalog: &Catalog) -> bool {
    env.expect_locals(MOST_FRAMES);
    let Some(jvmti) = catalog.inspector.jvmti() else { return false };
    let mut classes = jvmti
        .stack(env, MOST_FRAMES)
        .into_iter()
        .filter_map(|frame| jvmti.class_name(jvmti.declaring_class(env, frame)?));
    let starter = classes.find(|class| !PLUMBING.iter().any(|start| class.starts_with(start)));
    starter.is_some_and(|class| starts_work(&class, || catalog.classes.is_own(&class)))
}

fn starts_work(class: &str, is_own: impl FnOnce() -> bool) -> bool {
    let is_pool = || POOL_WORDS.iter().any(|word| simple_name(class).contains(word)) && !is_own();
    PER_TASK.iter().any(|start| class.starts_with(start))
        || !is_jdk_class(class) && !class.starts_with("dev.calltape.") && !is_pool()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threads_of_pools_and_the_jdks_own_are_no_work() {
        let pools = [
            "java.util.concurrent.ThreadPoolExecutor",
            "java.util.Timer",
            "jdk.internal.ref.CleanerImpl",
            "io.netty.util.concurrent.ThreadPerTaskExecutor",
            "org.eclipse.jetty.util.thread.QueuedThreadPool",
            "kotlinx.coroutines.scheduling.CoroutineScheduler",
        ];
        assert_eq!(pools.into_iter().find(|class| starts_work(class, || false)), None);
        assert!(starts_work("java.util.concurrent.ThreadPerTaskExecutor", || false));
        assert!(starts_work("org.junit.internal.runners.statements.FailOnTimeout", || false));
        assert!(starts_work("com.acme.CarPool", || true));
    }
}
