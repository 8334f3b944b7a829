//! Where work changes threads in the JDK, and in the libraries whose tasks have no shape that the weaver can tell.

/// How a method is given a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    Now = 0,
    /// It may be a timeout, which is cancelled where no hook sees that.
    Later = 1,
    AgainAndAgain = 2,
    /// For when a future is done.
    AsListener = 3,
    /// Neither it nor what the method hands on is work of the caller's.
    Unfollowed = 4,
}

impl Given {
    pub const ALL: [Given; 5] = [Given::Now, Given::Later, Given::AgainAndAgain, Given::AsListener, Given::Unfollowed];
}

/// The code that calls a task's `run`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runner {
    Anybody = 0,
    /// Or a wrapper of tasks.
    Executor = 1,
    /// It takes things from a queue.
    Drainer = 2,
    /// The task is a callback, which it calls for the caller that waits.
    Source = 3,
    /// The same, for each of several callers in turn.
    SharedSource = 4,
    /// The same in a pool, where whoever asks may serve the others that wait.
    Lender = 5,
}

impl Runner {
    pub const ALL: [Runner; 6] =
        [Runner::Anybody, Runner::Executor, Runner::Drainer, Runner::Source, Runner::SharedSource, Runner::Lender];
}

/// Takes the method that queues a task. A pool's loop may have begun before the agent came, and then has no hook around a task.
macro_rules! thread_pool {
    ($execute:literal) => {
        concat!(
            $execute,
            "(Ljava/lang/Runnable;) entry Tasks.pooled 0 1
reject( entry Tasks.rejected 1
remove( entry Tasks.dropped 1
drainQueue( return Tasks.drained top
runWorker( entry Tasks.next 1:firstTask:java/lang/Runnable
getTask( entry Tasks.idle
getTask( return Tasks.next top
processWorkerExit( entry Tasks.idle
beforeExecute( entry Tasks.beginning 2"
        )
    };
}

/// A pool may override this, and need not call its parent's.
pub const POOL_HEIR: &str = "beforeExecute(Ljava/lang/Thread;Ljava/lang/Runnable;)V entry Tasks.beginning 2";

const STAGE: &str = "\
tryFire( entry Tasks.run 0
tryFire( exit Tasks.left 0";

const THREAD: &str = "\
start( entry Tasks.started 0
exit( entry Tasks.idle
run around:run()V Runs.running receiver";

const VIRTUAL_THREAD: &str = "\
start(L entry Tasks.started 0
run(L before:runWith Tasks.run 0
run(L before:popAll Tasks.idle
runWith( around:run()V Runs.running receiver";

const FUTURE_TASK: &str = "\
setException( entry Tasks.failed 0 1
run()V within Runs.running 0
run around:call() Runs.running receiver";

const COMPLETABLE_FUTURE: &str = "\
asyncSupplyStage( around:execute( Givings.to argument #0
asyncRunStage( around:execute( Givings.to argument #0
completeAsync( around:execute( Givings.to argument #0";

const TIMER: &str = "\
schedule(Ljava/util/TimerTask;J)V within Givings.to 1 #1
schedule(Ljava/util/TimerTask;Ljava/util/Date;)V within Givings.to 1 #1
schedule within Givings.to 1 #2";

/// What stands between a task and a pool of the JDK's.
const ADAPTER: &str = "\
exec( around:run()V Runs.running receiver
exec( around:call() Runs.running receiver
compute( around:run()V Runs.running receiver
compute( around:call() Runs.running receiver
call( around:run()V Runs.running receiver";

/// A mailbox is one task for the messages of all senders.
const DISPATCHER: &str = "\
dispatch( within Givings.to 2 #0
registerForExecution( within Givings.nothing";

pub fn of(class: &str) -> Option<&'static str> {
    Some(match class {
        "java.lang.Thread" => THREAD,
        "java.lang.VirtualThread" => VIRTUAL_THREAD,
        "java.util.Timer" => TIMER,
        "java.util.TimerThread" => "mainLoop( around:run()V Runs.running receiver",
        "java.net.ServerSocket" | "sun.nio.ch.ServerSocketChannelImpl" => "accept( entry Runs.listening",
        "sun.nio.ch.SelectorImpl" => "lockAndDoSelect( entry Runs.listening",

        "org.apache.tomcat.util.threads.ThreadPoolExecutor" => thread_pool!("executeInternal"),
        "org.apache.pekko.dispatch.Dispatcher" | "akka.dispatch.Dispatcher" => DISPATCHER,
        "org.apache.pekko.actor.ActorCell" | "akka.actor.ActorCell" => "invoke( within Runs.running 1",
        "kotlin.coroutines.intrinsics.IntrinsicsKt__IntrinsicsJvmKt" => {
            "createCoroutineUnintercepted( return Tasks.launched top"
        }
        _ => return of_concurrency(class.strip_prefix("java.util.concurrent.")?),
    })
}

fn of_concurrency(class: &str) -> Option<&'static str> {
    Some(match class {
        "ThreadPoolExecutor" => thread_pool!("execute"),
        "ThreadPoolExecutor$DiscardOldestPolicy" => "rejectedExecution( after:poll Tasks.dropped top",
        "ScheduledThreadPoolExecutor" => {
            "delayedExecute( entry Tasks.submitted 1\nreExecutePeriodic( entry Tasks.repeated 1"
        }
        "FutureTask" => FUTURE_TASK,
        "Executors$RunnableAdapter" => ADAPTER,
        "ForkJoinPool" => "externalPush( entry Tasks.submitted 1\nscheduleDelayedTask( entry Tasks.pushed 1 0",
        "ForkJoinPool$WorkQueue" => {
            "push(Ljava/util/concurrent/ForkJoinTask;) entry Tasks.submitted 1\n\
             push(Ljava/util/concurrent/ForkJoinTask;L entry Tasks.pushed 1 2"
        }
        "DelayScheduler$ScheduledForkJoinTask" => "postExec( before:pend Tasks.repeated 0",
        "ForkJoinTask" => "doExec( entry Tasks.run 0\ndoExec( exit Tasks.left 0",
        "CompletableFuture" => COMPLETABLE_FUTURE,
        "CompletableFuture$AsyncSupply" | "CompletableFuture$AsyncRun" => "run()V within Runs.running 0",
        "CompletableFuture$UniCompletion" => "<init>( return Tasks.staged 0",
        _ if class.starts_with("ForkJoinTask$Adapted") || class == "ForkJoinTask$RunnableExecuteAction" => ADAPTER,
        _ => {
            let stage = class.strip_prefix("CompletableFuture$")?;
            ["Uni", "Bi", "Or"].iter().any(|kind| stage.starts_with(kind)).then_some(STAGE)?
        }
    })
}
