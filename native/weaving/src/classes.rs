//! Which classes are woven and how, and which are the user's own.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::OnceLock;

use calltape_names::{Unboxed, is_jdk_class, simple_name};
use calltape_options::Options;
use parking_lot::Mutex;

use super::{Choice, Members, frameworks, groovy, mocks};
use crate::generated::is_generated;
use crate::members::MembersByClass;

/// Calltape itself, other agents, what the JDK generates for reflection, and Tomcat's copy of the JDK's pool, whose loop
/// outlasts its tasks: by class or by class loader.
const NEVER_WOVEN: [&str; 13] = [
    "org.apache.tomcat.util.threads.ThreadPoolExecutor",
    "dev.calltape.",
    "jdk.internal.",
    "sun.reflect.",
    "org.jacoco.agent.rt.",
    "io.opentelemetry.javaagent.",
    "com.appland.",
    "com.intellij.rt.",
    "com.taobao.arthas.",
    "com.ulyp.",
    "co.elastic.apm.agent.",
    "com.newrelic.agent.",
    "datadog.trace.",
];

/// What compilers call behind the program's back. The weaver knows the rest, which takes a look at each method.
const PLUMBING: [&str; 8] = [
    "kotlin.coroutines.",
    "kotlin.Result",
    "kotlin.Unit",
    "kotlin.jvm.internal.Intrinsics",
    "kotlin.jvm.internal.Ref$",
    "kotlin.jvm.internal.TypeIntrinsics",
    "kotlinx.coroutines.CompletionStateKt",
    "scala.runtime.BoxesRunTime",
];

/// Each is searched for every class that has no code source.
const MAX_DIRECTORIES: usize = 100;

#[derive(Clone, Copy)]
struct Seen {
    is_own: bool,
    is_woven: bool,
    /// Its weaving has been taken in.
    is_linked: bool,
}

/// Holds names alone, so that no class loader is kept alive.
pub struct Classes {
    main_class: String,
    main_location: OnceLock<String>,
    own_jars: HashSet<PathBuf>,
    /// The locations of the directories that classes have come from.
    directories: Mutex<BTreeSet<String>>,
    seen: Mutex<HashMap<String, Seen>>,
    members: Mutex<MembersByClass>,
    /// Not woven, but given hooks for what they hold.
    hooked: Mutex<HashSet<String>>,
}

impl Classes {
    pub fn new(main_class: &str, own_jars: &str) -> Self {
        let own_jars = std::env::split_paths(own_jars).filter_map(|jar| jar.canonicalize().ok()).collect();
        let (main_class, main_location) = (main_class.to_owned(), OnceLock::new());
        let (directories, seen, members, hooked) = Default::default();
        Classes { own_jars, main_class, main_location, directories, seen, members, hooked }
    }

    pub fn main_class(&self) -> &str {
        &self.main_class
    }

    /// For a class with no code source, as a test's sandbox defines them: where its class file lies.
    pub fn locate(&self, class: &str, on_class_path: impl FnOnce() -> Option<String>) -> Option<String> {
        if is_never_woven(class, "") || is_generated(class) || simple_name(class).starts_with("$Proxy") {
            return None;
        }
        self.directory_with(class).map(|(directory, _)| directory).or_else(on_class_path)
    }

    /// If the class lies beside one that has been loaded.
    pub fn file_of(&self, class: &str) -> Option<PathBuf> {
        (!is_jdk_class(class)).then(|| self.directory_with(class))?.map(|(_, file)| file)
    }

    fn directory_with(&self, class: &str) -> Option<(String, PathBuf)> {
        let (name, directories) = (format!("{}.class", class.replace('.', "/")), self.directories.lock().clone());
        let mut files = directories.into_iter().filter_map(|it| path_of(&it).map(|path| (it, path.join(&name))));
        files.find(|(_, file)| file.is_file())
    }

    /// `location` is the code source's protocol and path, and `loader` the name of the loader's class.
    /// It returns nothing for a class that is left alone.
    pub fn choose(&self, options: &Options, class: &str, location: &str, loader: &str) -> Option<Choice> {
        let is_jdk = location.starts_with("jrt:/jdk.") || location.starts_with("jrt:/java.");
        if is_jdk || is_never_woven(class, loader) || groovy::defines_call_sites(loader) {
            return None;
        }
        // Projects that began as a framework's sample keep its package.
        let is_machinery = options.tests && frameworks::is_machinery(class) && !is_directory(location);
        if is_machinery || PLUMBING.iter().any(|it| class.starts_with(it)) {
            return None;
        }
        if is_directory(location) {
            let mut directories = self.directories.lock();
            if directories.len() < MAX_DIRECTORIES && !directories.contains(location) {
                directories.insert(location.to_owned());
            }
        }
        // Every matcher sees every class, so that each knows whether it ever matched.
        options.print_types.matches(class);
        let is_woven = self.is_wanted(options, class);
        let is_listed_as_own = options.own_packages.matches(class);
        let is_own = (is_listed_as_own | self.looks_own(class, location)) && !is_generated(class);
        let choice = Choice::of(options, class, is_own);
        // Under Groovy's launcher, all of its runtime lies beside the main class.
        let is_claimed = is_listed_as_own || is_directory(location) || class == self.main_class;
        let is_woven =
            is_woven && (is_own || !mocks::is_internal(class)) && (is_claimed || !groovy::is_machinery(class));
        self.seen.lock().insert(class.to_owned(), Seen { is_own, is_woven, is_linked: false });
        is_woven.then_some(choice)
    }

    /// By the options that name classes.
    pub fn is_wanted(&self, options: &Options, class: &str) -> bool {
        let is_included = options.packages.is_empty() | options.packages.matches(class);
        is_included & !options.exclude_packages.matches(class) & !options.exclude_types.matches(class)
    }

    /// From a directory or a source file, or from the main class's jar and the start of its package.
    fn looks_own(&self, class: &str, location: &str) -> bool {
        if class == self.main_class {
            self.main_location.get_or_init(|| location.to_owned());
        }
        let is_unpacked = is_directory(location) || location.starts_with("file:") && location.ends_with(".java");
        let is_beside_main = self.main_location.get().is_some_and(|main| main == location);
        let (mut theirs, mains) = (package_start(class), package_start(&self.main_class));
        let is_in_main_package = if self.main_class.contains('.') {
            mains.into_iter().all(|part| theirs.next() == Some(part))
        } else {
            !class.contains('.')
        };
        is_unpacked || is_beside_main && is_in_main_package || self.is_own_jar(location)
    }

    fn is_own_jar(&self, location: &str) -> bool {
        let Some(path) = (!self.own_jars.is_empty()).then(|| path_of(location)).flatten() else { return false };
        // The name is compared first, since most classes come from other jars and resolving links takes time.
        self.own_jars
            .iter()
            .any(|jar| jar.file_name() == path.file_name() && path.canonicalize().is_ok_and(|path| path == *jar))
    }

    /// For a class that was chosen ahead of time.
    pub fn remember(&self, class: String, is_own: bool, is_woven: bool) {
        self.seen.lock().insert(class, Seen { is_own, is_woven, is_linked: false });
    }

    pub fn remember_hooked(&self, class: &str) {
        self.hooked.lock().insert(class.to_owned());
    }

    pub fn is_hooked(&self, class: &str) -> bool {
        self.hooked.lock().contains(class)
    }

    pub fn remember_members(&self, class: &str, members: Members) {
        self.members.lock().remember(class, members);
        self.seen.lock().get_mut(class).into_iter().for_each(|seen| seen.is_linked = true);
    }

    /// `class` is the one that declares the field in the JVM. Nothing is known of one that is not woven.
    pub fn unboxed_field(&self, class: &str, field: &str) -> Option<Unboxed> {
        self.members.lock().unboxed_field(class, field)
    }

    /// Whether the method has no row since a language's compiler made it. It takes the JVM's name.
    pub fn is_plumbing(&self, class: &str, method: &str, descriptor: &str) -> bool {
        self.members.lock().is_plumbing(class, method, descriptor)
    }

    /// Once no class of that name is loaded.
    pub fn forget(&self, class: &str) {
        self.seen.lock().remove(class);
        self.hooked.lock().remove(class);
        self.members.lock().forget(class);
    }

    pub fn forget_all(&self) {
        *self.seen.lock() = HashMap::new();
        *self.hooked.lock() = HashSet::new();
        *self.members.lock() = MembersByClass::default();
    }

    pub fn is_own(&self, class: &str) -> bool {
        self.seen.lock().get(class).is_some_and(|seen| seen.is_own)
    }

    pub fn is_woven(&self, class: &str) -> bool {
        self.seen.lock().get(class).is_some_and(|seen| seen.is_woven)
    }

    /// Whether the options alone keep it from being woven. Work is followed through it all the same.
    pub fn is_left_out(&self, options: &Options, class: &str) -> bool {
        self.seen.lock().get(class).is_some_and(|seen| !seen.is_woven) && !self.is_wanted(options, class)
    }

    pub fn is_linked(&self, class: &str) -> bool {
        self.seen.lock().get(class).is_some_and(|seen| seen.is_linked)
    }

    pub fn records_fields(&self, options: &Options, class: &str) -> bool {
        options.records_fields_of(class, self.is_own(class))
    }

    pub fn names(&self) -> Vec<String> {
        self.seen.lock().keys().cloned().collect()
    }

    /// Sorted.
    pub fn unwoven(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.seen.lock().iter().filter(|(_, seen)| !seen.is_woven).map(|(name, _)| name.clone()).collect();
        names.sort_unstable();
        names
    }
}

/// `loader` is the name of the loader's class.
pub fn is_never_woven(class: &str, loader: &str) -> bool {
    let is_listed = |name: &str| NEVER_WOVEN.iter().any(|prefix| name.starts_with(prefix));
    // JDK 8 shows the classes of lambdas too. Their bodies lie in the classes that declare them.
    let is_lambda = class.contains("$$Lambda$") || class.ends_with("$$Lambda");
    let is_plumbing = is_lambda || class.contains(".AgentBuilder$Default$ExecutingTransformer");
    is_plumbing || is_listed(class) || is_listed(loader) && !loader.starts_with("jdk.internal.loader.")
}

fn is_directory(location: &str) -> bool {
    location.starts_with("file:") && location.ends_with('/')
}

fn path_of(location: &str) -> Option<PathBuf> {
    Some(calltape_system::path_in_url(
        &percent_encoding::percent_decode_str(location.strip_prefix("file:")?).decode_utf8_lossy(),
    ))
}

/// The first two segments of a class's package.
fn package_start(class: &str) -> impl Iterator<Item = &str> {
    class.rsplit_once('.').into_iter().flat_map(|(package, _)| package.split('.').take(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn own_classes_come_from_directories_or_lie_beside_the_main_class() {
        let (classes, options) = (Classes::new("com.acme.shop.Main", ""), Options::default());
        let is_own = |class: &str, location| classes.choose(&options, class, location, "a.Loader").unwrap().is_own();
        assert!(is_own("com.acme.shop.Main", "file:/app.jar"));
        assert!(is_own("com.acme.billing.Invoice", "file:/app.jar"));
        assert!(is_own("any.Class", "file:/build/classes/"));
        assert!(!is_own("com.google.Shaded", "file:/app.jar"));
        assert!(!is_own("com.acme.Library", "file:/lib.jar"));
        assert!(!is_own("com.acme.Stock$$SpringCGLIB$$0", "file:/build/classes/"));
        assert!(!is_own("org.lib.Nested", "jar:nested:/app.jar/!BOOT-INF/lib/a.jar!/"));
    }

    #[test]
    fn groovys_machinery_is_woven_only_for_those_who_work_on_it() {
        const MACHINERY: &str = "org.codehaus.groovy.runtime.InvokerHelper";
        let (classes, options) = (Classes::new("org.codehaus.groovy.tools.GroovyStarter", ""), Options::default());
        let is_woven = |class: &str, location| classes.choose(&options, class, location, "a.Loader").is_some();
        assert!(is_woven("org.codehaus.groovy.tools.GroovyStarter", "file:/groovy.jar"));
        assert!(is_woven("org.codehaus.groovy.runtime.DefaultGroovyMethods", "file:/groovy.jar"));
        assert!(!is_woven(MACHINERY, "file:/groovy.jar"));
        assert_eq!(classes.unwoven(), [MACHINERY]);
        assert!(is_woven(MACHINERY, "file:/groovy/build/classes/"));
    }
}
