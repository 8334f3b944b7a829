//! With the option `tests`: which classes are the machinery of build tools and test frameworks, and which assert.

use calltape_names::simple_name;
use memchr::memmem;

use crate::mocks;

const MACHINERY: [&str; 22] = [
    "org.gradle.",
    "worker.org.gradle.",
    "org.apache.maven.surefire.",
    "org.apache.maven.plugin.surefire.",
    "org.junit.",
    "junit.",
    "org.opentest4j.",
    "org.apiguardian.",
    "org.testng.",
    "com.beust.jcommander.",
    "org.spockframework.",
    "spock.",
    "io.kotest.",
    "io.cucumber.",
    "com.tngtech.archunit.",
    "org.assertj.",
    "org.hamcrest.",
    "kotlin.test.",
    "com.google.common.truth.",
    "org.mockito.",
    "net.bytebuddy.",
    "org.objenesis.",
];

/// What tests call. Each is the start of a class's name.
const ASSERTING: [&str; 18] = [
    "org.junit.jupiter.api.Assertions",
    "org.junit.jupiter.api.Assumptions",
    "org.junit.Assert",
    "org.junit.Assume",
    "junit.framework.Assert",
    "org.testng.Assert",
    "org.testng.asserts.",
    "org.spockframework.runtime.SpockRuntime",
    "io.kotest.matchers.",
    "io.kotest.assertions.",
    "com.tngtech.archunit.lang.",
    "org.assertj.core.api.",
    "org.hamcrest.MatcherAssert",
    "kotlin.test.AssertionsKt",
    "com.google.common.truth.",
    "org.mockito.Mockito",
    "org.mockito.BDDMockito",
    "org.mockito.ArgumentMatchers",
];

const LANGUAGE_RUNTIMES: [&str; 4] = ["kotlin.", "kotlinx.", "groovy.", "org.codehaus.groovy."];

/// Tests use these, and so does the machinery that is written in their language.
pub fn is_language_runtime(class: &str) -> bool {
    LANGUAGE_RUNTIMES.iter().any(|start| class.starts_with(start))
}

/// Whether the method runs once for many tests, and the first that needs it only happens to cause that.
pub fn sets_up(class: &str, method: &str) -> bool {
    let loads_context = class.starts_with("org.springframework.test.context.")
        && class.ends_with("CacheAwareContextLoaderDelegate")
        && matches!(method, "loadContextInternal" | "loadContextInAotMode");
    method == "<clinit>" || loads_context
}

/// A call of such a class is one row: the calls that it makes of others like it are left out.
pub fn asserts(class: &str) -> bool {
    ASSERTING.iter().any(|start| class.starts_with(start)) && !class.ends_with("Error") && !class.ends_with("Exception")
}

/// Frameworks read annotations, and Gradle talks to its workers, through JDK proxies. Only its supertypes tell whose a
/// proxy is, and while it is constructed they cannot be found.
pub fn is_proxy_of_machinery(class: &str, method: &str, supertypes: impl FnOnce() -> Vec<String>) -> bool {
    let is_machinerys = |name: &String| name == "java.lang.annotation.Annotation" || is_machinery(name);
    simple_name(class).starts_with("$Proxy") && (method.starts_with('<') || supertypes().iter().any(is_machinerys))
}

/// A class that only inherits from a test class need not name any framework.
pub(crate) fn may_have_tests(class: &str, class_file: &[u8]) -> bool {
    let names = |package: &&str| memmem::find(class_file, package.replace('.', "/").as_bytes()).is_some();
    simple_name(class).contains("Test") || MACHINERY.iter().any(names)
}

/// These are not woven.
pub fn is_machinery(class: &str) -> bool {
    MACHINERY.iter().any(|start| class.starts_with(start)) && !asserts(class) && !mocks::is_generated_mock(class)
}
