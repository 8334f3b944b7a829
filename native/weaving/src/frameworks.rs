//! With the option `tests`: which classes are the machinery of build tools and test frameworks, and which assert.

use crate::{mocks, simple_name};

const MACHINERY: [&str; 17] = [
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
    "org.assertj.",
    "org.hamcrest.",
    "kotlin.test.",
    "com.google.common.truth.",
    "org.mockito.",
    "net.bytebuddy.",
    "org.objenesis.",
];

/// What tests call. Each is the start of a class's name.
const ASSERTING: [&str; 14] = [
    "org.junit.jupiter.api.Assertions",
    "org.junit.jupiter.api.Assumptions",
    "org.junit.Assert",
    "org.junit.Assume",
    "junit.framework.Assert",
    "org.testng.Assert",
    "org.testng.asserts.",
    "org.assertj.core.api.",
    "org.hamcrest.MatcherAssert",
    "kotlin.test.AssertionsKt",
    "com.google.common.truth.",
    "org.mockito.Mockito",
    "org.mockito.BDDMockito",
    "org.mockito.ArgumentMatchers",
];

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

/// These are not woven.
pub fn is_machinery(class: &str) -> bool {
    MACHINERY.iter().any(|start| class.starts_with(start)) && !asserts(class) && !mocks::is_generated_mock(class)
}
