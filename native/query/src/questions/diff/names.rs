//! The names that change from run to run by chance: identities, generated classes and the threads of pools.
//!
//! `shop@abc1231` and `billing-worker-1` only look like such names. So a part of a text is masked only if one of the two
//! tapes has that object, class or thread.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::LazyLock;

use calltape_format::definition::Definitions;
use calltape_format::event::Kind;
use calltape_format::value::{Object, Reference, Shape, Value};
use regex::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::events::{At, each_chunk};
use crate::tree::selection::{Scope, lineage};
use crate::{Filter, Reader, Thread};

/// Of each kind. Further ones stay unmasked, and so show as differences.
const MAX_NAMES: usize = 200_000;
const LONGEST_THREAD_NAME: usize = 200;
/// An identity is 31 random bits, so only one in 32,768 is smaller.
const LIKELY_IDENTITIES: Range<u32> = 1 << 16..1 << 31;
const MASK: &str = "\0";

/// The chance parts of the name of a class.
static GENERATED: LazyLock<Regex> = LazyLock::new(|| {
    expression(
        r"/0x[0-9a-f]{8,}|\$\$Lambda(\$[0-9]+(/[0-9]+\b)?)?|\$Proxy[0-9]+|jdk[./]proxy[0-9]+|\$(MockitoMock|ByteBuddy|HibernateProxy)\$[0-9A-Za-z]+|CGLIB\$\$[0-9a-f]+",
    )
});
/// The package of a proxy, or the last part of a class's name with the address that a hidden class has.
static CLASS: LazyLock<Regex> =
    LazyLock::new(|| expression(r"(jdk[./]proxy[0-9]+|\w*\$[\w$]+)(/0x[0-9a-f]{8,}|/[0-9]+\b)?"));
static IDENTITY: LazyLock<Regex> = LazyLock::new(|| expression(r"@([0-9a-f]{1,10})\b"));
static POOL_NUMBERS: LazyLock<Regex> = LazyLock::new(|| expression(r"(-[0-9]+)?-(thread|worker|exec)-[0-9]+"));

fn expression(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("a valid expression")
}

/// For the name of a class, or a descriptor.
pub(super) fn steady_class(name: &str) -> Cow<'_, str> {
    GENERATED.replace_all(name, MASK)
}

/// What both tapes have, so that a text is masked alike on either.
#[derive(Default)]
pub(super) struct ChanceNames {
    /// The identities that texts mention, each with the classes of the objects that have it.
    objects: FxHashMap<u32, Vec<String>>,
    /// As [`CLASS`] finds them.
    classes: FxHashSet<String>,
    threads: FxHashSet<String>,
    /// One for each tape with counts.
    unseen: Vec<UnseenObjects>,
}

/// The objects that only a tape's counted calls may have had. Nothing proves them, so a text must be just what
/// `Object.toString` gives.
struct UnseenObjects {
    /// The full names of those whose texts would be that.
    classes: FxHashSet<String>,
    /// Those that the texts of this tape mention.
    identities: FxHashSet<u32>,
}

/// What the texts of the compared calls may be naming.
#[derive(Default)]
struct Mentions {
    identities: FxHashSet<u32>,
    has_class_or_thread: bool,
}

impl ChanceNames {
    /// A tape has too many objects to keep, so one pass finds what texts mention, and a second looks for that.
    pub fn of(runs: [(&Reader, &Filter); 2]) -> io::Result<Self> {
        let (mut mentions, mut names) = (Mentions::default(), ChanceNames::default());
        for (reader, filter) in runs {
            let mut own = Mentions::default();
            own.gather(reader, filter)?;
            mentions.has_class_or_thread |= own.has_class_or_thread;
            mentions.identities.extend(&own.identities);
            if reader.note_of_counts().is_some() && !own.identities.is_empty() {
                names.unseen.push(UnseenObjects::of(reader.definitions(), own.identities));
            }
        }
        if mentions.has_class_or_thread || !mentions.identities.is_empty() {
            runs.into_iter().try_for_each(|(reader, _)| names.gather(reader, &mentions.identities))?;
        }
        Ok(names)
    }

    pub fn steady_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !text.contains(['@', '$', '-']) && !text.contains("proxy") {
            return text.into();
        }
        let text = mask(text, &IDENTITY, |before, found| self.has_object(before, &found[1]));
        let text = mask(&text, &POOL_NUMBERS, |before, found| self.has_thread(before, &found[0]));
        let steady = |found: &Captures<'_>| match self.classes.contains(&as_on_tape(&found[1]).replace('/', ".")) {
            true => steady_class(&found[0]).into_owned(),
            false => found[0].to_owned(),
        };
        CLASS.replace_all(&text, steady).into_owned().into()
    }

    fn has_object(&self, before: &str, digits: &str) -> bool {
        let word = before.rsplit(|it: char| !it.is_alphanumeric() && !"_.$/[;".contains(it)).next().unwrap_or_default();
        let full_name = as_on_tape(word.split('/').next().unwrap_or_default());
        let name = last_part(full_name);
        let is_named = |class: &String| match class.ends_with("[]") {
            true => word.contains('['),
            false => name == last_part(as_on_tape(class)),
        };
        identities(digits).filter_map(|identity| self.objects.get(&identity)).flatten().any(is_named)
            || self.unseen.iter().any(|unseen| unseen.may_have(full_name.trim_start_matches('['), digits))
    }

    fn has_thread(&self, before: &str, numbers: &str) -> bool {
        let is_word_start = |&start: &usize| !before[..start].ends_with(|it: char| it.is_alphanumeric() || it == '-');
        let starts = before.char_indices().rev().take(LONGEST_THREAD_NAME).map(|(start, _)| start);
        starts.filter(is_word_start).any(|start| self.threads.contains(&format!("{}{numbers}", &before[start..])))
    }

    fn gather(&mut self, reader: &Reader, wanted: &FxHashSet<u32>) -> io::Result<()> {
        let (tape, definitions) = (&reader.tape, reader.definitions());
        let classes = definitions.methods.values().map(|it| &it.class);
        let classes = classes.chain(definitions.types.values().map(|it| &it.name));
        classes.for_each(|class| self.add_class(class));
        let search = |chunk| {
            let (events, mut found) = (tape.events(chunk)?, ChanceNames::default());
            events.test_values(|value| {
                each_part(value, &mut |part| found.add_value(part, definitions, wanted));
                false
            });
            for event in events.events.iter().filter(|it| matches!(it.code.kind(), Kind::Begin | Kind::Resume)) {
                found.add_thread(&Thread::named_by(At::untested(&events, event)).name);
            }
            Ok(found)
        };
        each_chunk(tape, &reader.on_chunk, search, |_, ChanceNames { objects, classes, threads, .. }| {
            for (identity, classes) in objects {
                classes.iter().for_each(|class| self.add_object(identity, class));
            }
            extend_within_bounds(&mut self.classes, classes);
            extend_within_bounds(&mut self.threads, threads);
            Ok(())
        })
    }

    fn add_value(&mut self, value: &Value, definitions: &Definitions, wanted: &FxHashSet<u32>) {
        let class_of = |it: Reference| definitions.types.get(&it.type_id).map_or("?", |it| &it.name);
        if let Some(reference) = value.reference().filter(|it| wanted.contains(&it.identity)) {
            self.add_object(reference.identity, class_of(reference));
        }
        if let Value::Object(Object { reference, shape, parts, .. }) = value
            && let [Value::Text(text)] = parts.as_slice()
        {
            if *shape == Shape::CLASS {
                self.add_class(&text.to_string_lossy());
            } else if *shape == Shape::LITERAL
                && reference.identity != 0
                && let Some((thread, _id)) = text.to_string_lossy().rsplit_once(" #")
            {
                self.add_thread(thread);
            }
        }
    }

    fn add_object(&mut self, identity: u32, class: &str) {
        let classes = self.objects.entry(identity).or_default();
        if !classes.iter().any(|known| known == class) {
            classes.push(class.to_owned());
        }
    }

    fn add_class(&mut self, class: &str) {
        let generated = CLASS.captures_iter(class).filter(|found| GENERATED.is_match(&found[0]));
        self.classes.extend(generated.map(|found| as_on_tape(&found[1]).to_owned()));
    }

    fn add_thread(&mut self, name: &str) {
        self.threads.extend(POOL_NUMBERS.find_iter(name).map(|numbers| name[..numbers.end()].to_owned()));
    }
}

impl UnseenObjects {
    /// A woven `toString` or `hashCode` that has made a text is on the tape. Of an unwoven class, that is not known.
    fn of(definitions: &Definitions, identities: FxHashSet<u32>) -> Self {
        let (methods, types) = (definitions.methods.values(), definitions.types.values());
        let overrides = methods.clone().filter(|it| ["toString", "hashCode"].contains(&it.name.as_str()));
        let mut overriding: FxHashSet<_> = overrides.map(|it| it.class.as_str()).collect();
        let heirs = types.clone().filter(|it| lineage(it).any(|class| overriding.contains(class)));
        overriding.extend(heirs.map(|it| it.name.as_str()).collect::<Vec<_>>());
        let lambdas = types.map(|it| as_on_tape(&it.name)).filter(|name| name.ends_with("$$Lambda"));
        let woven = methods.map(|it| it.class.as_str()).filter(|class| !overriding.contains(class));
        UnseenObjects { classes: woven.chain(lambdas).map(str::to_owned).collect(), identities }
    }

    fn may_have(&self, class: &str, digits: &str) -> bool {
        let identity = u32::from_str_radix(digits, 16).ok().filter(|it| LIKELY_IDENTITIES.contains(it));
        !digits.starts_with('0')
            && identity.is_some_and(|it| self.identities.contains(&it))
            && self.classes.contains(class)
    }
}

impl Mentions {
    fn gather(&mut self, reader: &Reader, filter: &Filter) -> io::Result<()> {
        let (tape, scope) = (&reader.tape, &Scope::new(reader, filter)?);
        let search = |chunk| {
            let mut found = Mentions::default();
            if !scope.is_narrow() || tape.directory(chunk)?.runs.iter().any(|run| scope.touches(run.recording)) {
                tape.events(chunk)?.test_values(|value| {
                    each_part(value, &mut |part| found.add(part));
                    false
                });
            }
            Ok(found)
        };
        each_chunk(tape, &reader.on_chunk, search, |_, found| {
            self.has_class_or_thread |= found.has_class_or_thread;
            extend_within_bounds(&mut self.identities, found.identities);
            Ok(())
        })
    }

    fn add(&mut self, value: &Value) {
        let Value::Text(text) = value else { return };
        let text = text.to_string_lossy();
        self.identities.extend(IDENTITY.find_iter(&text).flat_map(|found| identities(&found.as_str()[1..])));
        self.has_class_or_thread =
            self.has_class_or_thread || GENERATED.is_match(&text) || POOL_NUMBERS.is_match(&text);
    }
}

fn extend_within_bounds<T: Eq + std::hash::Hash>(all: &mut FxHashSet<T>, more: FxHashSet<T>) {
    if all.len() < MAX_NAMES {
        all.extend(more);
    }
}

/// `Object.toString` writes an identity in hexadecimal, and some libraries, such as HikariCP, in decimal.
fn identities(digits: &str) -> impl Iterator<Item = u32> {
    [16, 10].into_iter().filter_map(|radix| u32::from_str_radix(digits, radix).ok()).filter(|&it| it != 0)
}

/// The type of a lambda is defined without its number.
fn as_on_tape(class: &str) -> &str {
    class.split_inclusive("$$Lambda").next().unwrap_or_default()
}

fn last_part(class: &str) -> Option<&str> {
    class.rsplit(['.', '$', '[']).find(|part| !part.is_empty())
}

fn each_part(value: &Value, visit: &mut impl FnMut(&Value)) {
    visit(value);
    if let Value::Object(object) = value {
        object.parts.iter().for_each(|part| each_part(part, visit));
    }
}

/// `is_known` takes the text before a match, and the match.
fn mask<'a>(text: &'a str, pattern: &Regex, is_known: impl Fn(&str, &Captures<'_>) -> bool) -> Cow<'a, str> {
    pattern.replace_all(text, |found: &Captures<'_>| {
        let before = &text[..found.get(0).map_or(0, |whole| whole.start())];
        if is_known(before, found) { MASK.to_owned() } else { found[0].to_owned() }
    })
}
