//! Whether a call of the methods that a pattern names would be on the tape. The tape itself knows only those that ran.

use std::collections::{BTreeSet, HashMap, HashSet};

use calltape_jvm::{Class, DeclaredMethod, Env, Jvmti};
use calltape_names::is_jdk_class;
use calltape_options::{Pattern, near_types, suggestion};
use calltape_weaving::likely_source_name;

use crate::catalog::Catalog;

/// The Java library knows these by name.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    Unknown,
    Unwoven,
    PartlyUnwoven,
}

struct Search<'a> {
    catalog: &'a Catalog,
    pattern: &'a Pattern,
    /// The source name of each woven method whose own name fits, by its class, its name in the JVM and its descriptor.
    sites: HashMap<[String; 3], String>,
    /// The class and name of those that are a value class's. Being static, they are not found through a supertype.
    twins: HashSet<[String; 2]>,
    has_woven: bool,
    has_abstract: bool,
    unwoven: BTreeSet<String>,
}

/// With a sentence that says why. Nothing if every loaded method that it means is recorded.
pub fn doubt_about(env: Env<'_>, catalog: &Catalog, pattern: &Pattern) -> Option<(Doubt, String)> {
    let (mut sites, mut twins) = (HashMap::new(), HashSet::new());
    catalog.sites.with_methods(|all| {
        let all = all.map(|site| (&site.class, site.copy_of_facts()));
        for (class, facts) in all.filter(|(_, facts)| pattern.names_method(&facts.method)) {
            sites.insert([&class.name, facts.jvm_method(), &facts.descriptor].map(str::to_owned), facts.method.clone());
            twins.extend(facts.is_static_twin().then(|| [&class.name, &facts.method].map(String::clone)));
        }
    });
    let mut search =
        Search { catalog, pattern, sites, twins, has_woven: false, has_abstract: false, unwoven: BTreeSet::new() };
    // A class that has not been linked shows no methods, and only a loaded one its supertypes.
    let is_declared = search.sites.iter().any(|([class, ..], method)| {
        let excluded = &catalog.options.exclude_methods;
        pattern.names(class) && catalog.classes.is_woven(class) && !excluded.may_match_method(method)
    });
    if let Some(jvmti) = catalog.inspector.jvmti() {
        env.in_frame(|env| search.go_through_classes(env, jvmti));
    }
    let typed = &pattern.text;
    match (is_declared || search.has_woven, search.unwoven.first()) {
        (true, None) => None,
        (true, Some(method)) => {
            Some((Doubt::PartlyUnwoven, format!("{typed} also means {method}, whose calls are not recorded")))
        }
        (false, Some(method)) => {
            Some((Doubt::Unwoven, format!("{typed} means {method}, whose calls are not recorded")))
        }
        (false, None) if search.has_abstract => None,
        (false, None) => {
            let misses = suggestion(&misses(catalog, pattern));
            Some((Doubt::Unknown, format!("no method of a loaded class matches {typed}{misses}")))
        }
    }
}

impl Search<'_> {
    /// `types` begins with the class that declares the method, and goes on with its supertypes.
    fn is_recorded(&self, types: &[&String], method: &DeclaredMethod) -> bool {
        let twin = [types[0].clone(), likely_source_name(&method.name).into_owned()];
        let has_twin = self.pattern.names(types[0]) && self.twins.contains(&twin);
        let site = self.sites.get(&[types[0], &method.name, &method.descriptor].map(String::clone));
        site.or(has_twin.then_some(&twin[1])).is_some_and(|name| {
            self.catalog.classes.is_woven(types[0])
                && self.catalog.options.exclude_methods.judge_method(types, name) != Some(true)
        })
    }

    fn go_through_classes(&mut self, env: Env<'_>, jvmti: Jvmti) {
        let all = jvmti.loaded_classes(env);
        // A bare name or a package means the code that is woven, not each namesake in the JDK.
        let means_woven = !self.pattern.names_a_type() && self.sites.keys().any(|[it, ..]| self.pattern.names(it));
        let is_meant =
            |name: String| self.pattern.names(&name) && (!means_woven || self.catalog.classes.is_woven(&name));
        let is_named = |class: &Class<'_>| jvmti.class_name(*class).is_some_and(is_meant);
        let named: Vec<_> = all.iter().copied().filter(is_named).collect();
        if !self.pattern.names_a_type() {
            return named.into_iter().for_each(|class| self.take_in(env, jvmti, class, false));
        }
        for &class in &all {
            if named.iter().any(|&supertype| env.is_subtype(class, supertype)) {
                self.take_in(env, jvmti, class, true);
            }
        }
    }

    /// Takes in what the class declares, and `with_inherited` all else that its objects run.
    fn take_in<'a>(&mut self, env: Env<'a>, jvmti: Jvmti, class: Class<'a>, with_inherited: bool) {
        env.in_frame_with(&[class], |env, classes| {
            let inspector = self.catalog.inspector;
            let mut overridden = HashSet::new();
            let lineage = inspector.supertypes(env, classes[0]);
            for (name, declaring) in lineage.iter().take(if with_inherited { lineage.len() } else { 1 }) {
                let is_named = self.pattern.names(name);
                for method in jvmti.methods(*declaring, |name| self.may_mean(name)) {
                    if self.catalog.classes.is_plumbing(name, &method.name, &method.descriptor) {
                        continue;
                    }
                    let is_meant = is_named || method.has_receiver() && self.takes_inherited_from(name);
                    if overridden.insert((method.name.clone(), method.descriptor.clone())) && is_meant {
                        let types = inspector.supertypes(env, *declaring);
                        self.count(&types.iter().map(|(name, _)| name).collect::<Vec<_>>(), &method);
                    }
                }
            }
        });
    }

    fn may_mean(&self, jvm_method: &str) -> bool {
        self.pattern.names_method(&likely_source_name(jvm_method))
    }

    /// `Cart.*` is not meant to take in `Object.wait`.
    fn takes_inherited_from(&self, class: &str) -> bool {
        self.pattern.names_one_method() || !is_jdk_class(class)
    }

    fn count(&mut self, types: &[&String], method: &DeclaredMethod) {
        if method.is_abstract() {
            self.has_abstract = true;
        } else if self.is_recorded(types, method) {
            self.has_woven = true;
        } else if !method.is_synthetic() {
            let class = types[0].split_once("$$Lambda").map(|(host, _)| format!("a lambda in {host}"));
            self.unwoven.insert(class.unwrap_or_else(|| format!("{}.{}", types[0], method.name)));
        }
    }
}

fn misses(catalog: &Catalog, pattern: &Pattern) -> Vec<String> {
    let of_types = near_types(pattern, catalog.classes.names().iter().map(String::as_str));
    if of_types.is_empty() { catalog.sites.near_misses(pattern) } else { of_types }
}
