//! With the option `tests`: the hooks that tell how a run of tests went. A framework's listeners do not hear of what it
//! throws at its caller.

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

pub fn of_tests(class: &str) -> Option<&'static str> {
    Some(match class {
        "org.junit.runner.notification.RunNotifier" => "<init>( return Harness.notifierCreated 0",
        "org.junit.runner.JUnitCore" => stages!("run(Lorg/junit/runner/Runner;)" about 0),
        "org.junit.runners.model.RunnerBuilder" => stages!("safeRunnerForClass(" about 1),
        "org.junit.runners.ParentRunner" => stages!("run(" about 0),
        "org.junit.platform.launcher.core.DefaultLauncher" => stages!("discover(" about 1, "execute(" about 0),

        "org.testng.TestNG" => stages!("run()" about 0),
        "org.testng.internal.TestMethodWorker" | "org.testng.internal.invokers.TestMethodWorker" => {
            stages!("invokeTestMethods(Lorg/testng/ITestNGMethod;" about 1)
        }

        // Build tools catch what a JUnit 4 runner throws, and report it past the listeners.
        "org.apache.maven.surefire.junit4.JUnit4Provider" => stages!("execute(Ljava/lang/Class;" about 0),
        "org.gradle.api.internal.tasks.testing.junit.JUnitTestClassExecutor" => stages!("runTestClass(" about 1),
        "org.gradle.api.internal.tasks.testing.junit.JUnitTestExecutor" => {
            stages!("accept(Lorg/gradle/" about 1, "shouldRunTestClass(" about 1, "runRequest(" about 1)
        }
        "org.gradle.api.tasks.testing.TestFailure" => "fromTestFrameworkFailure( entry Harness.doubtResult",
        _ => return None,
    })
}
