//! Stands in for JVMTI where classes were woven ahead of time: their fields are in tables, and the probe's `Mirror`
//! finds out the rest.

use std::collections::HashMap;

use calltape_format::definition::Frame;
use calltape_jvm::{Argument, Class, Declared, Env, JavaString, Object, ObjectArray, StaticMethod};
use calltape_weaving::SiteFacts;
use calltape_weaving::tables::FieldTable;
use parking_lot::Mutex;

use super::probe_class;

/// The only methods that the plan of a class asks about.
const TELLING: [&str; 7] = ["entrySet", "equals", "getLocalizedMessage", "getMessage", "iterator", "size", "toString"];

pub struct Mirror {
    tables: HashMap<String, Vec<FieldTable>>,
    /// Of the woven classes: the names and descriptors of those.
    methods: Mutex<HashMap<String, Vec<(String, String)>>>,
    descriptor: StaticMethod,
    interfaces: StaticMethod,
    fields: StaticMethod,
    stack: StaticMethod,
    identity_hash: StaticMethod,
}

impl Mirror {
    /// Takes the fields of classes by their names.
    pub fn find(env: Env<'_>, tables: HashMap<String, Vec<FieldTable>>) -> Option<Self> {
        let class = probe_class(env, "Mirror")?;
        let method = |name, descriptor| StaticMethod::find(env, class, name, descriptor);
        Some(Mirror {
            tables,
            methods: Mutex::default(),
            descriptor: method(c"descriptor", c"(Ljava/lang/Class;)Ljava/lang/String;")?,
            interfaces: method(c"interfaces", c"(Ljava/lang/Class;)[Ljava/lang/Object;")?,
            fields: method(c"fields", c"(Ljava/lang/Class;)Ljava/lang/String;")?,
            stack: method(c"stack", c"(I)Ljava/lang/String;")?,
            identity_hash: method(c"identityHash", c"(Ljava/lang/Object;)J")?,
        })
    }

    pub fn note_methods(&self, class: &str, sites: &[SiteFacts]) {
        let telling = sites.iter().filter(|site| TELLING.contains(&site.jvm_method()));
        let methods = telling.map(|site| (site.jvm_method().to_owned(), site.descriptor.clone())).collect();
        self.methods.lock().insert(class.to_owned(), methods);
    }

    pub(super) fn declares_any(&self, class: &str, wanted: &[(&str, &str)]) -> Option<bool> {
        let is_wanted = |(name, descriptor): &(String, String)| {
            wanted.iter().any(|it| it.0 == name && descriptor.starts_with(it.1))
        };
        Some(self.methods.lock().get(class)?.iter().any(is_wanted))
    }

    pub(super) fn descriptor(&self, env: Env<'_>, class: Class<'_>) -> Option<String> {
        // SAFETY: the method takes a class.
        unsafe { text(env, self.descriptor, Argument::object(class.object())) }
    }

    pub(super) fn interfaces<'a>(&self, env: Env<'a>, class: Class<'a>) -> Vec<Class<'a>> {
        // SAFETY: the method takes a class, and returns an array of classes.
        unsafe {
            let array =
                self.interfaces.object(env, &[Argument::object(class.object())]).map(|it| ObjectArray::new(env, it));
            let items =
                array.into_iter().flat_map(|array| (0..array.length()).filter_map(move |index| array.get(index)));
            items.map(|interface| Class::from_object(interface)).collect()
        }
    }

    /// A field that the class turns out not to have is left out.
    pub(super) fn fields(&self, env: Env<'_>, class: Class<'_>, name: &str) -> Vec<Declared> {
        let reflected = || {
            // SAFETY: the method takes a class.
            let lines = unsafe { text(env, self.fields, Argument::object(class.object())) };
            lines.iter().flat_map(|lines| lines.lines()).filter_map(parse_field).collect()
        };
        let fields: Vec<_> = self.tables.get(name).cloned().unwrap_or_else(reflected);
        fields
            .into_iter()
            .filter_map(|field| Declared::look_up(env, class, field.name, field.descriptor, field.modifiers))
            .collect()
    }

    pub(super) fn identity_hash(&self, env: Env<'_>, object: Object<'_>) -> u32 {
        // SAFETY: the method takes an object.
        unsafe { self.identity_hash.long(env, &[Argument::object(object)]) }.unwrap_or(0) as u32
    }

    pub(super) fn stack(&self, env: Env<'_>, most: usize) -> Option<String> {
        // SAFETY: the method takes an int.
        unsafe { text(env, self.stack, Argument::int(most as i32)) }
    }

    pub(super) fn parse_stack(text: &str) -> Vec<Frame> {
        let frame = |line: &str| {
            let mut parts = line.split('\0').map(str::to_owned);
            let (class, method, source_file) = (parts.next()?, parts.next()?, parts.next()?);
            Some(Frame { class, method, source_file, line: parts.next()?.parse().unwrap_or(0) })
        };
        text.lines().filter_map(frame).collect()
    }
}

/// # Safety
/// The method takes this argument, and returns a string.
unsafe fn text(env: Env<'_>, method: StaticMethod, argument: Argument) -> Option<String> {
    // SAFETY: as the caller promises.
    Some(unsafe { JavaString::new(env, method.object(env, &[argument])?) }.start(env, usize::MAX))
}

fn parse_field(line: &str) -> Option<FieldTable> {
    let mut parts = line.rsplitn(3, ' ');
    let modifiers = parts.next()?.parse().ok()?;
    Some(FieldTable { modifiers, descriptor: parts.next()?.to_owned(), name: parts.next()?.to_owned() })
}
