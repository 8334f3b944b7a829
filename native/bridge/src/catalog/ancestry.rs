//! A class with its supertypes, and what they declare.

use calltape_jvm::{Class, Declarations, Env};
use calltape_names::simple_name;
use calltape_weaving::is_generated;

use crate::java::Inspector;

/// Each a name and the start of a descriptor.
pub type Methods = &'static [(&'static str, &'static str)];

/// What Spring's proxies implement besides the program's interface.
const OF_ANY_PROXY: [&str; 3] =
    ["java.io.Serializable", "org.springframework.aop.", "org.springframework.core.DecoratingProxy"];

pub struct Ancestry<'a> {
    env: Env<'a>,
    inspector: Inspector,
    /// The class itself, what it extends, and then the interfaces.
    pub types: Vec<(String, Class<'a>)>,
}

impl<'a> Ancestry<'a> {
    pub fn of(env: Env<'a>, inspector: Inspector, class: Class<'a>) -> Self {
        Ancestry { env, inspector, types: inspector.supertypes(env, class) }
    }

    pub fn name(&self) -> &str {
        self.names().next().unwrap_or_default()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.types.iter().map(|(name, _)| name.as_str())
    }

    /// The class itself and what it extends, without `Object`.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.names().take_while(|name| *name != "java.lang.Object")
    }

    pub fn is_a(&self, supertype: &str) -> bool {
        self.names().any(|name| name == supertype)
    }

    /// Of one of [`Self::classes`]. Nothing if that is not known.
    pub fn declares(&self, class: &str, methods: Methods) -> Option<bool> {
        self.inspector.declares_any(self.types.iter().find(|(name, _)| name == class)?, methods)
    }

    /// For the class of a proxy or a mock. One that a library has generated is named after that type.
    pub fn stands_for(&self) -> Option<String> {
        let name = self.name();
        let interfaces = || {
            let declared = self.inspector.interfaces(self.env, self.types[0].1).into_iter();
            declared.filter_map(|interface| self.inspector.class_name(self.env, interface))
        };
        if self.classes().nth(1) == Some("java.lang.reflect.Proxy") {
            return interfaces().min_by_key(|it| OF_ANY_PROXY.iter().any(|start| it.starts_with(start)));
        }
        (is_generated(name) || self.is_mock()).then_some(())?;
        let is_namesake =
            |it: &String| simple_name(name).strip_prefix(simple_name(it)).is_some_and(|it| it.starts_with(['$', '_']));
        self.classes().nth(1).map(str::to_owned).into_iter().chain(interfaces()).find(is_namesake)
    }

    pub fn is_mock(&self) -> bool {
        self.name().contains("$MockitoMock$") || self.is_a("org.spockframework.mock.ISpockMockObject")
    }
}
