//! The classes by which Groovy finds and calls a method. They would bury each line of a program.

const MACHINERY: [&str; 14] = [
    "org.codehaus.groovy.",
    "org.apache.groovy.",
    "groovyjarjar",
    "groovy.lang.Closure",
    "groovy.lang.DelegatingMetaClass",
    "groovy.lang.ExpandoMetaClass",
    "groovy.lang.GroovyClassLoader",
    "groovy.lang.GroovyObject",
    "groovy.lang.GroovyRuntimeException",
    "groovy.lang.GroovySystem",
    "groovy.lang.Meta",
    "groovy.lang.Missing",
    "groovy.lang.Reference",
    "groovy.lang.Tuple",
];

/// How the classes end that hold what Groovy adds to the JDK's types, such as `each`.
const EXTENSIONS: [&str; 3] = ["GroovyMethods", "GroovyStaticMethods", "Extensions"];

pub fn is_machinery(class: &str) -> bool {
    MACHINERY.iter().any(|start| class.starts_with(start)) && !EXTENSIONS.iter().any(|end| class.ends_with(end))
}

/// Without `invokedynamic`, Groovy makes a class for each method that is called. It has the name and the code source of
/// the method's class, so only its loader tells.
pub fn defines_call_sites(loader: &str) -> bool {
    matches!(
        loader,
        "org.codehaus.groovy.runtime.callsite.CallSiteClassLoader"
            | "org.codehaus.groovy.reflection.ClassLoaderForClassArtifacts"
    )
}
