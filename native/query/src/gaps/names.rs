//! The names in a question that fit nothing on a tape. Among several tapes, one that knows a name is enough.

use std::collections::BTreeSet;
use std::io;

use calltape_format::definition::{Definitions, Method};
use calltape_options::{Matcher, MemberPattern, Syntax, near_misses, near_types, suggestion};

use super::{Gap, Gaps, Kind};
use crate::render::method_name;
use crate::text::{excerpt, last_parts, printable, simple_name};
use crate::tree::definitions::Inheritance;
use crate::tree::selection::{MethodName, as_constant, is_on_tape, lineage};
use crate::{Filter, Reader, TopCalls, served, span};

impl Gaps {
    pub(super) fn of_names(reader: &Reader, filter: &Filter) -> io::Result<Self> {
        let mut gaps = Gaps::default();
        filter.method.iter().for_each(|pattern| gaps.check_methods(reader, pattern.items()));
        if let Some(test) = &filter.test {
            let is_known = reader.definitions().spans.values().any(|span| span::is_named_by(span, test));
            gaps.check_name("test", &test.text, (!is_known).then(|| "; calltape list shows them".to_owned()));
        }
        if let Some(request) = &filter.request {
            let is_known = reader.definitions().served.values().any(|it| served::is_named_by(it, request));
            gaps.check_name("request", &request.text, (!is_known).then(|| "; calltape list shows them".to_owned()));
        }
        if let Some(thread) = &filter.thread {
            let on_thread = Filter { thread: Some(thread.clone()), ..Filter::default() };
            let is_known = TopCalls::new(reader, &on_thread)?.next().is_some();
            gaps.check_name("thread", &thread.text, (!is_known).then(|| "; calltape summary shows them".to_owned()));
        }
        Ok(gaps)
    }

    /// `hint` is there if the tape knows no such `noun`, and ends the line that says so.
    pub(crate) fn check_name(&mut self, noun: &str, typed: &str, hint: Option<String>) {
        let cause = format!("{noun} {typed}");
        match hint {
            Some(hint) => {
                let text = format!("no recorded {noun} matches {}{hint}", printable(&excerpt(typed)));
                self.insert(cause, Gap { kind: Kind::UnknownName, text, name: Some(typed.to_owned()) });
            }
            None => _ = self.known_names.insert(cause),
        }
    }

    pub(crate) fn check_methods(&mut self, reader: &Reader, names: &[impl MethodName]) {
        let definitions = reader.definitions();
        for name in names.iter().filter(|name| !name.excludes()) {
            let unwoven =
                definitions.types.values().filter(|it| it.is_unwoven && lineage(it).any(|it| name.names_type(it)));
            let unwoven = unwoven.map(|it| &it.name).min();
            if let Some(class) = unwoven {
                let typed = name.text().to_owned();
                let text = format!("{} may mean a method of {class}, which is not woven", excerpt(&typed));
                self.insert(format!("unwoven {typed}"), Gap { kind: Kind::Unwoven, text, name: Some(typed) });
            }
            let is_excluded = |it: &&Method| {
                let is_meant = |class: &String| name.names_member_of(class, &it.name);
                !it.excluded_as.is_empty()
                    && (name.names_declared(&it.class, &it.name) || it.excluded_as.iter().any(is_meant))
            };
            let excluded =
                definitions.methods.values().filter(is_excluded).map(|it| method_name(it, definitions)).min();
            if let Some(method) = &excluded {
                let typed = name.text().to_owned();
                let text = format!("{} means {method}, whose calls exclude-methods leaves out", excerpt(&typed));
                self.insert(format!("excluded {typed}"), Gap { kind: Kind::Unwoven, text, name: Some(typed) });
            }
            let may_be_meant = |it: &&Method| {
                it.enters_with_receiver() && name.names_member(&it.name) && !name.names_declared(&it.class, &it.name)
            };
            let namesakes = definitions.methods.values().filter(|_| !definitions.process.has_lineages);
            if let Some(method) = namesakes.filter(may_be_meant).map(|it| method_name(it, definitions)).min() {
                let typed = name.text().to_owned();
                let text =
                    format!("{} may mean {method}: this tape does not say what inherits from what", excerpt(&typed));
                self.insert(format!("lineage {typed}"), Gap { kind: Kind::Cut, text, name: Some(typed) });
            }
            let is_explained = unwoven.is_some() || excluded.is_some();
            let hint = || if is_explained { String::new() } else { suggestion(&misses(name.text(), definitions)) };
            let is_known = is_on_tape(definitions, as_constant(definitions, name).as_ref().unwrap_or(name));
            self.check_name("method", name.text(), (!is_known).then(hint));
        }
    }

    pub(crate) fn check_fields(&mut self, reader: &Reader, names: &[impl MethodName], inheritance: &Inheritance<'_>) {
        let definitions = reader.definitions();
        let written = definitions.sites.values().map(|site| (&site.field_class, &site.field_name));
        let read = definitions.types.values().flat_map(|it| {
            let declared = it.field_classes.iter().zip(&it.field_names);
            let all = it.field_names.iter().map(move |name| (&it.name, name)).chain(declared);
            all.filter(|(_, name)| !it.unwatched_fields.contains(name))
        });
        let fields: BTreeSet<_> = written.chain(read).filter(|(_, name)| !name.is_empty()).collect();
        for name in names.iter().filter(|name| !name.excludes()) {
            let fits = |(class, field): &(&String, &String)| {
                inheritance.classes_with(class, field).iter().any(|class| name.names_declared(class, field))
            };
            let hint = || field_hint(name.text(), &fields, definitions);
            self.check_name("field", name.text(), (!fields.iter().any(fits)).then(hint));
        }
    }
}

fn field_hint(typed: &str, fields: &BTreeSet<(&String, &String)>, definitions: &Definitions) -> String {
    let typed = typed.to_lowercase().replace(['#', '$'], ".");
    let spelling = |class: &str, name: &str| match typed.matches('.').count() {
        0 | 1 => format!("{}.{name}", simple_name(class)),
        _ => format!("{class}.{name}"),
    };
    let miss = |(class, name): &(&String, &String)| {
        let whole = format!("{class}.{name}").to_lowercase().replace('$', ".");
        let slips = strsim::osa_distance(&typed, last_parts(&whole, &typed));
        (slips <= (name.len() / 3).clamp(1, 2)).then(|| (slips, spelling(class, name)))
    };
    let class = typed.rsplit_once('.').and_then(|(class, _)| class.parse::<MemberPattern>().ok());
    let is_own = |class: &MemberPattern| definitions.methods.values().any(|it| it.own && class.matches(&it.class, ""));
    match fields.iter().filter_map(miss).min() {
        Some((_, meant)) => suggestion(&[meant]),
        None if class.as_ref().is_some_and(is_own) => String::new(),
        None => "; only the fields of own classes are recorded, unless record-fields names others".to_owned(),
    }
}

/// What may have been meant by a name of methods.
fn misses(typed: &str, definitions: &Definitions) -> Vec<String> {
    let classes: BTreeSet<_> = definitions.types.values().flat_map(lineage).collect();
    let methods = || definitions.methods.values().map(|it| (it.class.as_str(), it.name.as_str()));
    let (as_method, as_type) = (Matcher::parse(typed, Syntax::Methods), Matcher::parse(typed, Syntax::Types));
    let mut misses = Vec::new();
    for pattern in as_method.iter().flat_map(Matcher::patterns) {
        misses = near_types(pattern, classes.iter().copied().chain(methods().map(|(class, _)| class)));
        if misses.is_empty() {
            misses = near_misses(pattern, methods());
        }
    }
    match as_type.iter().flat_map(Matcher::patterns).next() {
        Some(pattern) if misses.is_empty() => near_misses(pattern, methods()),
        _ => misses,
    }
}
