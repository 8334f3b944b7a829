//! The places in the JDK and in libraries that the recorder must hear of, mostly where work changes threads or JVMs. The
//! weaver puts a call of the probe at each, whether or not the class is woven otherwise.
//!
//! A hook is written `METHOD PLACE PROBE OPERANDS…`:
//!
//! - The method is a name and the start of a descriptor. One that a version lacks is no error.
//! - The place is `entry`, `return`, `throw`, `exit` (either of those), or `before:` or `after:` each call of a name.
//! - An operand is a local's slot, `SLOT:FIELD:CLASS` for an object in it, the stack's `top`, `top-two`, `top-int` or
//!   `top-long`, a `replaced-map` on top of it, or a static method's `first-int` parameter.

use calltape_options::Options;
use memchr::memmem;

use crate::mocks;
use crate::test_hooks::of_tests;

const THREAD_POOL: &str = "\
execute(Ljava/lang/Runnable;) entry Tasks.submitted 1
reject( entry Tasks.rejected 1
remove( entry Tasks.dropped 1
drainQueue( return Tasks.drained top
runWorker( entry Tasks.next 1:firstTask:java/lang/Runnable
getTask( entry Tasks.idle
getTask( return Tasks.next top
processWorkerExit( entry Tasks.idle
beforeExecute( entry Tasks.beginning 2";

const POOL_HEIR: &str = "beforeExecute(Ljava/lang/Thread;Ljava/lang/Runnable;)V entry Tasks.beginning 2";

const STAGE: &str = "\
tryFire( entry Tasks.run 0
tryFire( exit Tasks.left 0";

const SERVLET: &str = "\
service(Ljavax/servlet/ServletRequest; entry Requests.serving 1
service(Ljavax/servlet/ServletRequest; exit Requests.served 1
service(Ljakarta/servlet/ServletRequest; entry Requests.serving 1
service(Ljakarta/servlet/ServletRequest; exit Requests.served 1";

const FILTER_CHAIN: &str = "\
doFilter( entry Requests.serving 1
doFilter( exit Requests.served 1";

/// These two return the old value, and only they know the new one.
macro_rules! field_updater {
    ($value:literal) => {
        concat!(
            concat!("getAndUpdate( before:compareAndSet Handles.proposed ", $value, "\n"),
            concat!("getAndAccumulate( before:compareAndSet Handles.proposed ", $value),
        )
    };
}

fn of_jdk(class: &str) -> Option<&'static str> {
    Some(match class {
        "java.lang.Thread" => "start( entry Tasks.started 0\nexit( entry Tasks.idle",
        "java.lang.VirtualThread" => {
            "start(L entry Tasks.started 0\nrun(L before:runWith Tasks.run 0\nrun(L before:popAll Tasks.idle"
        }
        "java.util.concurrent.ThreadPoolExecutor" => THREAD_POOL,
        "java.util.concurrent.ThreadPoolExecutor$DiscardOldestPolicy" => {
            "rejectedExecution( after:poll Tasks.dropped top"
        }
        "java.util.concurrent.ScheduledThreadPoolExecutor" => {
            "delayedExecute( entry Tasks.submitted 1\nreExecutePeriodic( entry Tasks.repeated 1"
        }
        "java.util.concurrent.FutureTask" => "setException( entry Tasks.failed 0 1",
        "java.util.concurrent.ForkJoinPool" => {
            "externalPush( entry Tasks.submitted 1\nscheduleDelayedTask( entry Tasks.pushed 1 0"
        }
        "java.util.concurrent.ForkJoinPool$WorkQueue" => {
            "push(Ljava/util/concurrent/ForkJoinTask;) entry Tasks.submitted 1\n\
             push(Ljava/util/concurrent/ForkJoinTask;L entry Tasks.pushed 1 2"
        }
        "java.util.concurrent.DelayScheduler$ScheduledForkJoinTask" => "postExec( before:pend Tasks.repeated 0",
        "java.util.concurrent.ForkJoinTask" => "doExec( entry Tasks.run 0\ndoExec( exit Tasks.left 0",
        "java.util.concurrent.CompletableFuture$UniCompletion" => "<init>( return Tasks.staged 0",
        "jdk.internal.net.http.HttpRequestImpl" => {
            "<init>(Ljava/net/http/HttpRequest; after:map Requests.sending replaced-map"
        }
        "sun.net.www.protocol.http.HttpURLConnection" => {
            "setRequestProperty( entry Requests.header 1 2\naddRequestProperty( entry Requests.header 1 2"
        }
        "com.sun.net.httpserver.Filter$Chain" => FILTER_CHAIN,
        _ => {
            let stage = class.strip_prefix("java.util.concurrent.CompletableFuture$")?;
            ["Uni", "Bi", "Or"].iter().any(|kind| stage.starts_with(kind)).then_some(STAGE)?
        }
    })
}

fn of_library(class: &str) -> Option<&'static str> {
    Some(match class {
        "org.apache.tomcat.util.threads.ThreadPoolExecutor" => THREAD_POOL,
        "org.apache.catalina.core.ApplicationFilterChain" => FILTER_CHAIN,
        "javax.servlet.http.HttpServlet" | "jakarta.servlet.http.HttpServlet" => SERVLET,
        "okhttp3.Request$Builder" => "header( entry Requests.header 1 2\naddHeader( entry Requests.header 1 2",
        "kotlin.coroutines.intrinsics.IntrinsicsKt__IntrinsicsJvmKt" => {
            "createCoroutineUnintercepted( return Tasks.launched top"
        }
        _ => return None,
    })
}

/// For a woven class that has no hooks by its name. A pool may override `beforeExecute`, and need not call its parent's.
pub fn hooks_by_content(options: &Options, class_file: &[u8]) -> &'static str {
    if options.follow_async && memmem::find(class_file, b"beforeExecute").is_some() { POOL_HEIR } else { "" }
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
        _ if options.follow_async => of_jdk(class).or_else(|| of_library(class)).unwrap_or_default(),
        _ => "",
    }
}
