//! Where a value came from: a trail back through the data flow of calls, to the place that made it.
//!
//! `trail` has its rows and what it follows next. `fields` finds writes, and `values` what an instruction has pushed.
//! `within` follows a value in one call, `across` from call to call, and `failure` finds the value behind an exception.

mod across;
mod failure;
mod fields;
mod trail;
mod values;
mod within;

use std::io;
use std::rc::Rc;

use calltape_format::definition::Operation;
pub(crate) use trail::are_same;
pub use trail::{Input, Link, LinkKind};
use trail::{Lead, Tracer};

use super::lines::Path;
use crate::text::excerpt;
use crate::{Answer, Call, Outcome, Reader};

/// What is asked about. Without any of these it is the call's result, or the value behind what it threw.
#[derive(Clone, Default)]
pub struct Subject {
    /// Of an argument, a local or a field. `2` or `#2` is the second argument.
    pub name: Option<String>,
    /// Its last use on this line, and not in the whole call.
    pub line: Option<u32>,
    /// One instruction of the call's path, as [`Input::at`] and a store of `lines` give it.
    pub at: Option<usize>,
}

/// The error says why there is nothing to follow.
pub fn why(reader: &Reader, call: &Call, subject: &Subject, limit: usize) -> io::Result<Result<Answer<Link>, String>> {
    let mut tracer = Tracer::new(reader);
    let mut lead = match tracer.first_lead(call, subject)? {
        Ok(lead) => Some(lead),
        Err(reason) => return Ok(Err(reason)),
    };
    while let Some(next) = lead.take_if(|_| tracer.has_room()) {
        lead = tracer.follow(next)?;
    }
    Ok(Ok(tracer.into_answer(lead.is_some(), limit)))
}

impl Tracer<'_> {
    fn follow(&mut self, lead: Lead) -> io::Result<Option<Lead>> {
        match lead {
            Lead::Thrown(call) => self.follow_exception(call),
            Lead::Result(call) => self.follow_result(&call),
            Lead::Argument(call, position) => self.follow_argument(&call, position),
            Lead::Operand(path, ran, operand) => Ok(self.follow_operand(&path, ran, operand)),
            Lead::Local(path, before, slot) => Ok(self.follow_local(&path, before, slot)),
            Lead::Run(path, ran) => self.follow_run(&path, ran),
            Lead::Field(read) => self.follow_field(&read),
        }
    }

    fn first_lead(&mut self, call: &Call, subject: &Subject) -> io::Result<Result<Lead, String>> {
        let (id, definitions) = (self.reader.id(call.id), self.reader.definitions());
        let path = self.path_of(call)?;
        if let Some(at) = subject.at {
            let path =
                path.and_then(|it| (at < it.ran.len()).then_some(it).ok_or_else(|| "it ended before".to_owned()));
            return Ok(path
                .map(|it| Lead::Run(it, at))
                .map_err(|reason| format!("{id} has nothing at {at}: {reason}")));
        }
        let Some(name) = subject.name.as_deref().map(str::trim) else {
            return Ok(match call.outcome() {
                Outcome::Threw(_) => Ok(Lead::Thrown(call.clone())),
                Outcome::Returned(Some(_)) => Ok(Lead::Result(call.clone())),
                Outcome::Returned(None) => Err(format!("{id} returns nothing; name an argument, a local or a field")),
                Outcome::Unfinished => Err(format!("{id} has not ended; name an argument, a local or a field")),
            });
        };
        if let Some(lead) = path.as_ref().ok().and_then(|path| last_use(path, name, subject.line)) {
            return Ok(Ok(lead));
        }
        let (receiver, arguments) = call.inputs(definitions);
        let numbered = name.trim_start_matches('#').parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let position =
            arguments.iter().position(|it| it.name == Some(name)).or(numbered.filter(|it| *it < arguments.len()));
        let field = receiver.as_ref().and_then(|it| self.read_on_entry(call, it, name.trim_start_matches("this.")));
        Ok(match (subject.line, position, field) {
            (Some(line), ..) => Err(format!("{id} has no use of {} on line {line}", excerpt(name))),
            (_, Some(position), _) => Ok(Lead::Argument(call.clone(), Some(position))),
            _ if name == "this" && receiver.is_some() => Ok(Lead::Argument(call.clone(), None)),
            (_, _, Some(read)) => Ok(Lead::Field(read)),
            _ => Err(no_such_name(&id, name, path, arguments.iter().filter_map(|it| it.name))),
        })
    }
}

/// A local is meant before a field, unless the name begins with `this.`.
fn last_use(path: &Rc<Path>, name: &str, line: Option<u32>) -> Option<Lead> {
    let runs = || (0..path.ran.len()).rev().filter(|&ran| line.is_none_or(|line| path.line(ran) == line));
    let is_local = |&ran: &usize| match &path.ran[ran].cut {
        Some(cut) => cut.stores.iter().any(|(store, _)| path.name_of_local(path.instruction_at(*store)) == name),
        None => path.uses_local(ran) && path.name_of_local(path.instruction(ran)) == name,
    };
    let is_field = |&ran: &usize| {
        matches!(path.operation(ran), Some(Operation::GetField | Operation::PutField))
            && path.member(ran).is_some_and(|field| field.name == name.trim_start_matches("this."))
    };
    let ran = runs().find(is_local).or_else(|| runs().find(is_field))?;
    let mut left_with =
        path.ran[ran].cut.iter().flat_map(|cut| &cut.stores).map(|(store, _)| path.instruction_at(*store));
    let slot = left_with.find(|store| path.name_of_local(store) == name).map(|store| store.slot);
    Some(slot.map_or_else(|| Lead::Run(Rc::clone(path), ran), |slot| Lead::Local(Rc::clone(path), ran + 1, slot)))
}

fn no_such_name<'a>(
    id: &str,
    name: &str,
    path: Result<Rc<Path>, String>,
    arguments: impl Iterator<Item = &'a str>,
) -> String {
    let mut names: Vec<_> = arguments.map(String::from).collect();
    if let Ok(path) = &path {
        let stores = (0..path.ran.len()).filter(|&ran| !path.ran[ran].values.is_empty() && path.uses_local(ran));
        names.extend(stores.map(|ran| path.name_of_local(path.instruction(ran))));
    }
    names.sort();
    names.dedup();
    let known = if names.is_empty() { String::new() } else { format!("; it has {}", names.join(", ")) };
    let lack = path.err().map(|reason| format!("; it has no lines: {reason}")).unwrap_or_default();
    format!("{id} has no argument, local or field {}{known}{lack}", excerpt(name))
}
