//! One of the two runs: gives the siblings to compare, a window at a time.

use std::hash::BuildHasher;
use std::io;
use std::rc::Rc;

use calltape_format::SiteId;
use calltape_format::chunk::Counted;
use calltape_format::definition::{Definitions, Span, SpanKind};
use calltape_format::event::Kind;
use calltape_format::value::Value;
use rustc_hash::FxBuildHasher;

use super::align::Signs;
use super::credit::{Credit, Deed};
use super::likeness::{Fingerprints, Overlook};
use super::names::{ChanceNames, steady_class};
use crate::gaps::Flaws;
use crate::questions::jdbc::Jdbc;
use crate::tree::calls::{Cursor, Handle};
use crate::tree::definitions::landmark::{is_jdk_proxy, is_own, is_transaction_step};
use crate::tree::definitions::{MethodTable, site};
use crate::tree::events::exception_key;
use crate::{Call, Filter, Item, Mark, Outcome, Reader, TopCalls};

/// Two tests are compared by what they do, whatever their methods are called.
const TEST_METHOD: u64 = 1;
const CATCH: u64 = 2;

#[derive(Clone, Copy)]
struct Traits {
    sign: u64,
    is_own: bool,
    is_landmark: bool,
    is_jdk_proxy: bool,
}

pub(super) struct Side<'a> {
    pub reader: &'a Reader,
    pub fingerprints: Fingerprints,
    tops: TopCalls<'a>,
    traits: MethodTable<Traits>,
    is_app: bool,
    /// One of the two tapes has counts.
    needs_credits: bool,
}

/// A call, or a write or catch within one. It holds no chunk.
#[derive(Clone)]
pub(super) struct Sibling {
    pub handle: Handle,
    pub mark: Option<Rc<Mark>>,
    pub signs: Signs,
    /// It is an own call, or one that own code made.
    pub is_own: bool,
    /// It was handed off, so its place among its siblings is a matter of chance.
    pub is_linked: bool,
    pub has_partial_input: bool,
    pub is_late: bool,
    pub deed: Deed,
    /// Those that are recorded in and under it.
    pub calls: u64,
    /// What lies between the sibling before and it.
    pub before: Option<Rc<Credit>>,
}

/// Where siblings come from.
pub(super) enum Source {
    TopCalls,
    /// With `is_app`, a further cursor for each folded call that is being searched.
    Under {
        parent: Sibling,
        shows_callees: bool,
        is_test: bool,
        cursors: Vec<Cursor>,
        /// The exception that was last thrown or caught there. Its catch would only repeat it.
        last_exception: Option<u64>,
    },
}

impl<'a> Side<'a> {
    pub fn new(
        reader: &'a Reader,
        filter: &Filter,
        names: Rc<ChanceNames>,
        is_app: bool,
        needs_credits: bool,
    ) -> io::Result<Self> {
        let (definitions, jdbc) = (reader.definitions(), Jdbc::new(reader.definitions()));
        let traits = MethodTable::new(definitions, |method| Traits {
            sign: FxBuildHasher.hash_one((steady_class(&method.class), &method.name, steady_class(&method.descriptor))),
            is_own: is_own(method),
            is_jdk_proxy: is_jdk_proxy(method),
            is_landmark: is_transaction_step(method) || jdbc.is_action(method.id) || jdbc.is_input(method.id),
        });
        Ok(Side {
            reader,
            fingerprints: Fingerprints::new(definitions, names),
            tops: TopCalls::new(reader, filter)?,
            traits,
            is_app,
            needs_credits,
        })
    }

    pub fn open(&self, sibling: &Sibling) -> io::Result<Call> {
        self.reader.reopen(&sibling.handle)
    }

    pub fn under(&self, parent: &Sibling, call: &Call) -> Source {
        let traits = self.traits.get(call.entry.event().subject);
        let span = call.span(self.reader.definitions());
        let (shows_callees, is_test) =
            (traits.is_own || span.is_some(), span.is_some_and(|it| it.kind() != SpanKind::Block));
        Source::Under {
            parent: parent.clone(),
            shows_callees,
            is_test,
            cursors: vec![Cursor::under(call)],
            last_exception: None,
        }
    }

    /// Whether the filter names this call by its id, so that nothing tells which of the counts before it are its own.
    pub fn is_late_top(&self, call: &Call) -> bool {
        call.is_late() && self.tops.scope.filter.call == Some(call.id)
    }

    /// A sibling and all under it, as a budget would have counted them.
    pub fn contents(&self, sibling: &Sibling) -> io::Result<Credit> {
        let mut contents = Credit::default();
        contents.add(sibling.deed, 1);
        let mut cursors = if sibling.mark.is_none() { vec![Cursor::under(&self.open(sibling)?)] } else { Vec::new() };
        while let Some(cursor) = cursors.last_mut() {
            let Some(item) = cursor.step(self.reader)? else {
                cursors.pop();
                continue;
            };
            credit_with(&mut contents, &item, &self.traits, self.reader.definitions());
            if let Item::Call(call) = &item {
                cursors.push(Cursor::under(call));
            }
        }
        Ok(contents)
    }

    /// `passed` gets what lies before it and is no sibling.
    pub fn next(&mut self, source: &mut Source, passed: &mut Credit) -> io::Result<Option<Sibling>> {
        let Source::Under { parent, shows_callees, is_test, cursors, last_exception } = source else {
            return self.next_top(passed);
        };
        while let Some(cursor) = cursors.last_mut() {
            let item = cursor.step(self.reader)?;
            let is_direct = *shows_callees && cursors.len() == 1;
            match &item {
                None => _ = cursors.pop(),
                Some(Item::Call(call)) if self.tops.admits(call) => {
                    let traits = self.traits.get(call.entry.event().subject);
                    let is_direct = is_direct && !(*is_test && traits.is_jdk_proxy);
                    if !self.is_app || is_direct || traits.is_own || traits.is_landmark {
                        *last_exception = thrown_by(call);
                        let is_linked = call.id.recording != parent.handle.recording.id;
                        return Ok(Some(Sibling { is_linked, ..self.sibling(call, is_direct) }));
                    }
                    cursors.push(Cursor::under(call));
                }
                Some(Item::Mark(Mark::Catch { exception, .. }))
                    if last_exception.replace(exception_key(exception)) == Some(exception_key(exception)) => {}
                Some(Item::Mark(mark @ (Mark::Write { value, .. } | Mark::Catch { exception: value, .. })))
                    if is_direct || !self.is_app =>
                {
                    let (deed, signs) = self.signs_of_mark(mark, value);
                    return Ok(Some(Sibling {
                        mark: Some(Rc::new(mark.clone())),
                        signs,
                        deed,
                        calls: 0,
                        is_late: false,
                        is_own: is_direct,
                        is_linked: false,
                        ..parent.clone()
                    }));
                }
                Some(_) => {}
            }
            if let Some(item) = item.filter(|_| self.needs_credits) {
                credit_with(passed, &item, &self.traits, self.reader.definitions());
            }
        }
        Ok(None)
    }

    fn next_top(&mut self, passed: &mut Credit) -> io::Result<Option<Sibling>> {
        let mut pass = |item: &Item| {
            if self.needs_credits {
                credit_with(passed, item, &self.traits, self.reader.definitions());
            }
        };
        while let Some(top) = self.tops.step(&mut pass)? {
            if let Some(call) = top.first_call(self.reader)? {
                return Ok(Some(self.sibling(&call, false)));
            }
        }
        Ok(None)
    }

    fn sibling(&self, call: &Call, is_called_by_own: bool) -> Sibling {
        let (definitions, traits) = (self.reader.definitions(), self.traits.get(call.entry.event().subject));
        let span = call.span(definitions);
        let method = match span {
            Some(Span { id, name, .. }) => FxBuildHasher.hash_one((id, name)),
            None if self.is_test_method(call) => TEST_METHOD,
            None => traits.sign,
        };
        let mut has_partial_input = false;
        let values = call.entry.at().values().inspect(|value| has_partial_input |= Flaws::of(value, definitions).any());
        let inputs: Vec<_> = values.map(|it| self.fingerprints.of(&it, Overlook::Identities)).collect();
        Sibling {
            handle: Handle::of(call),
            mark: None,
            signs: Signs { method, call: FxBuildHasher.hash_one((method, inputs)) },
            is_own: traits.is_own || is_called_by_own || span.is_some(),
            is_linked: false,
            has_partial_input,
            is_late: call.is_late(),
            deed: Deed::Call(traits.sign),
            calls: call.calls,
            before: None,
        }
    }

    fn is_test_method(&self, call: &Call) -> bool {
        let definitions = self.reader.definitions();
        self.reader.span_around(call.id).is_some_and(|span| {
            let method = call.method(definitions);
            span.method == method.name && span.class == method.class
        })
    }

    /// Takes a write or a catch, and its value.
    fn signs_of_mark(&self, mark: &Mark, value: &Value) -> (Deed, Signs) {
        let field =
            if let Mark::Write { site, .. } = mark { Some(field_sign(self.reader.definitions(), *site)) } else { None };
        let method = field.unwrap_or(CATCH);
        let call = FxBuildHasher.hash_one((method, self.fingerprints.of(value, Overlook::Identities)));
        (field.map_or(Deed::Catch, Deed::Write), Signs { method, call })
    }
}

fn field_sign(definitions: &Definitions, id: SiteId) -> u64 {
    let site = site(definitions, id).0;
    FxBuildHasher.hash_one((steady_class(&site.field_class), &site.field_name))
}

/// A call stands for itself alone.
fn credit_with(credit: &mut Credit, item: &Item, traits: &MethodTable<Traits>, definitions: &Definitions) {
    let (call, write) =
        (|method| Deed::Call(traits.get(method).sign), |site| Deed::Write(field_sign(definitions, site)));
    match item {
        Item::Call(it) => credit.add(call(it.entry.event().subject), 1),
        Item::Mark(Mark::Write { site, .. }) => credit.add(write(*site), 1),
        Item::Mark(Mark::Counted(counts)) => {
            credit.has_counts = true;
            match counts.of {
                Counted::Calls => counts.iter().for_each(|(method, count)| credit.add(call(method), count)),
                Counted::Writes => counts.iter().for_each(|(site, count)| credit.add(write(SiteId(site)), count)),
                Counted::Throws => credit.has_counted_throws = true,
            }
        }
        Item::Mark(_) => {}
    }
}

fn thrown_by(call: &Call) -> Option<u64> {
    match (call.exit_kind() == Some(Kind::Throw)).then(|| call.outcome())? {
        Outcome::Threw(exception) => Some(exception_key(&exception)),
        _ => None,
    }
}

fn compared_part(mark: &Mark) -> Option<(&'static str, &Value)> {
    match mark {
        Mark::Write { value, .. } => Some(("write", value)),
        Mark::Catch { exception, .. } => Some(("catch", exception)),
        _ => None,
    }
}

impl Sibling {
    /// A late call may have had any inputs.
    pub fn may_be_twin_of(&self, other: &Sibling) -> bool {
        if self.is_late || other.is_late {
            self.signs.method == other.signs.method
        } else {
            self.signs.call == other.signs.call
        }
    }

    /// If it is no call: what it is, and its value.
    pub fn marked(&self) -> Option<(&'static str, &Value)> {
        compared_part(self.mark.as_deref()?)
    }
}
