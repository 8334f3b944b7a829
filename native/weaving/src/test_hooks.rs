//! With the option `tests`: the hooks that tell how a run of tests went. A framework's listeners do not hear of what it
//! throws at its caller, nor of all that a test runs.

/// Each method is a stage of a run. The slot holds what it is about, which the listeners' `Stages` looks into.
macro_rules! stages {
    ($($method:literal about $slot:literal),+) => {
        concat!($(
            $method, " entry Harness.stageBegins ", $slot, "\n",
            $method, " return Harness.stageEnds ", $slot, "\n",
            $method, " throw Harness.stageThrows top ", $slot, "\n",
        )+)
    };
}

/// A suspend function of Kotest's that runs a whole spec or test. It has that in slot 1, and then its continuation.
macro_rules! kotest_scope {
    ($method:literal, $continuation:literal) => {
        concat!(
            concat!($method, " entry Engines.kotestEnters 1 ", $continuation, "\n"),
            concat!($method, " return Engines.kotestReturns top 0\n"),
            concat!($method, " throw Engines.kotestThrows top 0\n"),
        )
    };
}

/// Kotest tells its listeners late, and on any thread. Each step of its engine's coroutines says where a test goes on.
fn of_kotest(class: &str) -> Option<&'static str> {
    Some(match class.strip_prefix("io.kotest.engine.")? {
        "spec.SpecExecutor" | "spec.execution.SpecRefExecutor" => {
            kotest_scope!("execute(Lio/kotest/core/spec/SpecRef;", 2)
        }
        "test.interceptors.TestFinishedInterceptor" => concat!(
            kotest_scope!("intercept(", 4),
            "intercept( before:testFinished Engines.kotestFinishes top-two\n",
            "intercept( before:testIgnored Engines.kotestFinishes top-two",
        ),
        "test.interceptors.LifecycleInterceptor" => "intercept( entry Engines.kotestRuns 0",
        step if step.contains('$') && (step.starts_with("spec.") || step.starts_with("test.")) => {
            "invokeSuspend( entry Engines.kotestResumes 0\ninvokeSuspend( exit Engines.kotestPauses 0"
        }
        _ => return None,
    })
}

pub fn of_tests(class: &str) -> Option<&'static str> {
    Some(match class {
        "org.junit.runner.notification.RunNotifier" => "<init>( return Harness.notifierCreated 0",
        "org.junit.runner.JUnitCore" => stages!("run(Lorg/junit/runner/Runner;)" about 0),
        "org.junit.runners.model.RunnerBuilder" => stages!("safeRunnerForClass(" about 1),
        "org.junit.runners.ParentRunner" => {
            concat!(stages!("run(" about 0), "runChildren( entry Harness.setUpEnds 0")
        }
        "org.junit.platform.launcher.core.DefaultLauncher" => stages!("discover(" about 1, "execute(" about 0),
        // An engine makes a test's instance before it tells of the test, and on any thread of a parallel run.
        "org.junit.platform.engine.support.hierarchical.NodeTestTask" => {
            "execute() entry Engines.taskBegins 0\nexecute() exit Engines.taskEnds 0"
        }

        "org.testng.TestNG" => stages!("run()" about 0),
        "org.testng.internal.TestMethodWorker" | "org.testng.internal.invokers.TestMethodWorker" => {
            stages!("invokeTestMethods(Lorg/testng/ITestNGMethod;" about 1)
        }

        // A fork that finds all classes taken by the others runs none, and has passed.
        "org.apache.maven.surefire.junitplatform.JUnitPlatformProvider"
        | "org.apache.maven.surefire.junitcore.JUnitCoreProvider"
        | "org.apache.maven.surefire.testng.TestNGProvider" => stages!("invoke(Ljava/lang/Object;)" about 0),

        // Build tools catch what a JUnit 4 runner throws, and report it past the listeners.
        "org.apache.maven.surefire.junit4.JUnit4Provider" => {
            stages!("execute(Ljava/lang/Class;" about 0, "invoke(Ljava/lang/Object;)" about 0)
        }
        "org.gradle.api.internal.tasks.testing.junit.JUnitTestClassExecutor" => stages!("runTestClass(" about 1),
        "org.gradle.api.internal.tasks.testing.junit.JUnitTestExecutor" => {
            stages!("accept(Lorg/gradle/" about 1, "shouldRunTestClass(" about 1, "runRequest(" about 1)
        }
        "org.gradle.api.tasks.testing.TestFailure" => "fromTestFrameworkFailure( entry Harness.doubtResult",
        _ => return of_kotest(class),
    })
}
