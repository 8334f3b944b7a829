//! What a method is likely to be good for, as far as its names tell.

use std::hash::BuildHasher;

use calltape_format::definition::{Definitions, Method};
use rustc_hash::FxBuildHasher;

use crate::tree::definitions::MethodTable;
use crate::tree::definitions::landmark::{is_jdk_proxy, is_own, is_proxy, is_synthetic};

const LOGGING_PACKAGES: [&str; 7] = [
    "ch.qos.logback.",
    "com.google.common.flogger.",
    "io.github.oshai.",
    "org.apache.log4j.",
    "org.slf4j.",
    "org.springframework.core.log.",
    "org.tinylog.",
];
const MOCKING_PACKAGES: [&str; 3] = [".mockito.", ".mockk.", ".easymock."];

pub(super) type Roles = MethodTable<Role>;

#[derive(Clone, Copy, Default)]
pub(super) struct Role {
    pub is_own: bool,
    /// It stands for a test, a block or a task.
    pub is_synthetic: bool,
    pub has_receiver: bool,
    pub has_lines: bool,
    pub is_constructor: bool,
    pub is_initialiser: bool,
    pub is_logging: bool,
    /// It is one if it calls nothing but other such.
    pub may_be_accessor: bool,
    /// A compiler or a framework has made it up, so that its name tells a reader little.
    pub is_generated: bool,
    pub is_jdk_proxy: bool,
    pub is_result_set: bool,
    pub mocking: Option<Mocking>,
    /// The same for all methods of one library, and of one class.
    pub library: u32,
    pub class: u32,
}

/// What a method of a mocking library does when a test calls it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mocking {
    /// It stubs the call of a mock just before it, as in `when(mock.call())`.
    StubsEarlier,
    /// It stubs the one that follows, as in `doReturn(1).when(mock).call()`.
    StubsNext,
    /// It checks the one that follows.
    Verifies,
    Other,
}

pub(super) fn of(definitions: &Definitions) -> Roles {
    MethodTable::new(definitions, |method| Role {
        is_own: is_own(method),
        is_synthetic: is_synthetic(method),
        has_receiver: method.enters_with_receiver(),
        has_lines: !method.flow.is_empty(),
        is_constructor: method.is_constructor(),
        is_initialiser: method.name == "<clinit>",
        is_logging: is_logging(method),
        may_be_accessor: may_be_accessor(method),
        is_generated: is_proxy(&method.class) || method.name.contains('$'),
        is_jdk_proxy: is_jdk_proxy(method),
        is_result_set: !method.own && method.class.ends_with("ResultSet"),
        mocking: mocking(method),
        library: FxBuildHasher.hash_one(library(&method.class)) as u32,
        class: FxBuildHasher.hash_one(&method.class) as u32,
    })
}

fn is_logging(Method { class, own, .. }: &Method) -> bool {
    let is_named_so = ["Logger", "Log", "$logger"].iter().any(|end| class.ends_with(end));
    !own && (is_named_so || class.contains(".logging.") || LOGGING_PACKAGES.iter().any(|it| class.starts_with(it)))
}

fn may_be_accessor(method: &Method) -> bool {
    let begins = |verb| method.name.strip_prefix(verb).is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let gives_unasked = method.descriptor.starts_with("()") && !method.descriptor.ends_with('V');
    gives_unasked || begins("get") || begins("set") || ["equals", "compareTo"].contains(&&*method.name)
}

fn mocking(Method { class, name, own, .. }: &Method) -> Option<Mocking> {
    let begins_stubber = ["do", "will"].iter().any(|verb| name.starts_with(verb)) && class.ends_with("Mockito");
    MOCKING_PACKAGES.iter().any(|package| !own && class.contains(package)).then(|| match name.as_str() {
        _ if begins_stubber => Mocking::StubsNext,
        "when" | "given" if class.contains("Stubber") => Mocking::Other,
        "when" | "given" | "expect" => Mocking::StubsEarlier,
        _ if name.starts_with("verify") || name.starts_with("coVerify") || name.starts_with("should") => {
            Mocking::Verifies
        }
        _ => Mocking::Other,
    })
}

/// Such as `org.hibernate`. A code host's name does not tell one yet.
fn library(class: &str) -> &str {
    let package = class.rsplit_once('.').map_or("", |(package, _)| package);
    let parts =
        if package.split('.').nth(1).is_some_and(|it| ["github", "apache", "google"].contains(&it)) { 3 } else { 2 };
    package.match_indices('.').nth(parts - 1).map_or(package, |(end, _)| &package[..end])
}
