//! The woven methods that take a secret, by the names of their parameters. A caller's local that is passed to one holds
//! that secret before the callee can tell.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};

use calltape_format::definition::{Instruction, Member};
use calltape_names::simple_name;
use calltape_secrets::{Secrecy, SecretNames, Signature};
use calltape_weaving::{ClassFile, Classes, SiteFacts, SiteKind};
use parking_lot::Mutex;

#[derive(Default)]
pub struct Takers {
    /// It changes when an answer may have.
    edition: AtomicU32,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// By name and descriptor: each class that has such a method, and what its parameters are.
    methods: HashMap<String, HashMap<String, Vec<Secrecy>>>,
    /// The classes that were asked about before they were loaded, and that have a secret's name in them.
    suspects: HashSet<String>,
    /// The others.
    cleared: HashSet<String>,
}

impl Takers {
    #[inline(always)]
    pub fn edition(&self) -> u32 {
        self.edition.load(Acquire)
    }

    pub fn add_class(&self, names: &SecretNames, class: &str, sites: &[SiteFacts]) {
        let (mut known, mut has_changed) = (self.known.lock(), false);
        let has_secret =
            |site: &&SiteFacts| site.parameter_names.iter().any(|it| names.of_member(class, it) != Secrecy::None);
        for site in sites.iter().filter(|site| site.kind == SiteKind::Method).filter(has_secret) {
            let signature = Signature::new(class, &site.method, &site.descriptor, &site.parameter_names);
            let parameters = (0..signature.parameters.len()).map(|index| signature.of_argument(names, index)).collect();
            let classes = known.methods.entry(format!("{}{}", site.jvm_method(), site.descriptor)).or_default();
            has_changed |= classes.insert(class.to_owned(), parameters).is_none();
        }
        known.cleared.remove(class);
        if known.suspects.remove(class) | has_changed {
            self.edition.fetch_add(1, Release);
        }
    }

    /// Of the callee's parameter with this index.
    pub fn secrecy(
        &self,
        (names, classes): (&SecretNames, &Classes),
        call: &Instruction,
        callee: &Member,
        index: usize,
    ) -> Secrecy {
        let mut known = self.known.lock();
        let of_class = |(class, parameters): (&String, &Vec<Secrecy>)| {
            let secrecy = parameters.get(index).copied().unwrap_or(Secrecy::None);
            // Another class's may override it, but many a parser has a `parse(String token)`.
            let may_override = call.has_receiver() && callee.name != "<init>" && secrecy >= Secrecy::OfText;
            if *class == callee.class || may_override { secrecy } else { Secrecy::None }
        };
        let by_names = known.methods.get(&format!("{}{}", callee.name, callee.descriptor));
        let by_names = by_names.and_then(|classes| classes.iter().map(of_class).max()).unwrap_or(Secrecy::None);
        let is_unseen = !classes.is_linked(&callee.class);
        let is_suspect =
            is_unseen && (names_secret(names, callee, index) || known.is_suspect(names, classes, &callee.class));
        by_names.max(if is_suspect { Secrecy::OfText } else { Secrecy::None })
    }

    pub fn release(&self) {
        *self.known.lock() = Known::default();
    }
}

impl Known {
    /// For a class that is not loaded yet. Its file is read only if it lies in a directory, as own ones do.
    fn is_suspect(&mut self, names: &SecretNames, classes: &Classes, class: &str) -> bool {
        if !self.suspects.contains(class) && !self.cleared.contains(class) {
            let bytes = classes.file_of(class).and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
            let is_secrets_name =
                |text: String| text.chars().all(char::is_alphanumeric) && names.of(&text) >= Secrecy::OfText;
            let has_one = ClassFile::parse(&bytes).is_some_and(|file| file.texts().any(is_secrets_name));
            if has_one { &mut self.suspects } else { &mut self.cleared }.insert(class.to_owned());
        }
        self.suspects.contains(class)
    }
}

/// Such as `new PasswordAuthentication(…)`, and the third argument of JDBC's `getConnection`.
fn names_secret(names: &SecretNames, callee: &Member, index: usize) -> bool {
    callee.name == "<init>"
        && !callee.class.ends_with("Exception")
        && names.of(simple_name(&callee.class)) >= Secrecy::OfText
        || (&*callee.class, &*callee.name, index) == ("java.sql.DriverManager", "getConnection", 2) && names.hides_any()
}
