//! Whether a thread that is being started does work of the recording's, or is a worker and will run anybody's tasks.
//! Only the code that starts it tells.

use calltape_jvm::{Class, Declarations, Env, Jvmti, Object};
use calltape_names::is_jdk_class;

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
const MOST_FRAMES_OF_LOOP: usize = 128;

/// The JDK's classes that start a thread for one piece of work.
const PER_TASK: [&str; 4] = [
    "java.util.concurrent.ThreadPerTaskExecutor",
    "java.util.concurrent.CompletableFuture$ThreadPerTaskExecutor",
    "java.util.concurrent.StructuredTaskScope",
    "java.lang.ApplicationShutdownHooks",
];

/// Asked within `Thread.start`. A worker is started by an executor, or by a library's class that has a field for it.
pub fn is_work<'a>(env: Env<'a>, catalog: &Catalog, thread: Object<'a>) -> bool {
    let Some(jvmti) = catalog.inspector.jvmti() else { return false };
    let thread_class = env.class_of(thread);
    let overrides_start =
        |(_, class, method): &(String, Class<'_>, String)| method == "start" && env.is_subtype(thread_class, *class);
    let mut callers = callers(env, jvmti, MOST_FRAMES)
        .skip_while(|it| PLUMBING.iter().any(|start| it.0.starts_with(start)) || overrides_start(it))
        .peekable();
    let Some(starter) = callers.peek().map(|it| it.0.clone()) else { return false };
    if is_jdk_class(&starter) || starter.starts_with("dev.calltape.") {
        return PER_TASK.iter().any(|start| starter.starts_with(start));
    }
    let (is_own, threads_type) = (catalog.classes.is_own(&starter), jvmti.descriptor(thread_class).unwrap_or_default());
    let keeps_thread = |name: &str, class| {
        let holds =
            |descriptor: &str| ["Ljava/lang/Thread;", &threads_type].contains(&descriptor.trim_start_matches('['));
        catalog.inspector.fields(env, class, name).iter().any(|field| holds(field.descriptor()))
    };
    let outermost = |name: &str| name.split('$').next().map(str::to_owned);
    !callers.take_while(|it| outermost(&it.0) == outermost(&starter)).any(|(name, class, _)| {
        env.is_subtype(class, catalog.jdk.executor.get()) || !is_own && keeps_thread(&name, class)
    })
}

/// A lambda goes by the class that made it. Any task is taken to be own where classes cannot be asked.
pub fn is_own_task<'a>(env: Env<'a>, catalog: &Catalog, task: Object<'a>) -> bool {
    let name = catalog.inspector.jvmti().and_then(|jvmti| jvmti.class_name(env.class_of(task)));
    name.is_none_or(|name| catalog.classes.is_own(name.split_once("$$Lambda").map_or(&name, |(maker, _)| maker)))
}

/// It is taken to have one if its stack cannot be seen whole.
pub fn has_own_caller(env: Env<'_>, catalog: &Catalog) -> bool {
    catalog.inspector.jvmti().is_none_or(|jvmti| {
        let callers: Vec<_> = callers(env, jvmti, MOST_FRAMES_OF_LOOP).collect();
        callers.len() == MOST_FRAMES_OF_LOOP || callers.iter().any(|it| catalog.classes.is_own(&it.0))
    })
}

/// Each with its class's name, that class, and its method's name. The innermost comes first.
fn callers<'a>(env: Env<'a>, jvmti: Jvmti, most: usize) -> impl Iterator<Item = (String, Class<'a>, String)> {
    env.expect_locals(most);
    jvmti.stack(env, most).into_iter().filter_map(move |frame| {
        let class = jvmti.declaring_class(env, frame)?;
        Some((jvmti.class_name(class)?, class, jvmti.method_name(frame)?))
    })
}
