//! What a run has pushed, and what that was computed from.

use std::io;

use calltape_format::definition::{Method, Operation};
use calltape_format::value::{Scalar, Value};
use calltape_names::parameter_descriptors;

use super::trail::{Input, Tracer};
use crate::questions::lines::Path;
use crate::text::simple_name;
use crate::{Call, Outcome};

/// Each may take a pass over the tape.
const MAX_INPUTS: usize = 6;
/// They return their first argument.
const CHECKS: [&str; 3] = ["requireNonNull", "checkNotNull", "notNull"];

/// Where a slot last got its value.
pub(super) enum Origin<'p> {
    Store(usize),
    /// In this cut: by the instruction and with the value, if the tape has those.
    Cut(usize, Option<&'p (u32, Value)>),
    /// By its position; nothing for the receiver.
    Argument(Option<usize>),
}

pub(super) fn origin_of<'p>(path: &'p Path, before: usize, slot: u32, method: &Method) -> Option<Origin<'p>> {
    let stores = |at: u32| {
        let instruction = path.instruction_at(at);
        instruction.slot == slot && matches!(instruction.operation(), Operation::Store | Operation::Increment)
    };
    for ran in (0..before).rev() {
        match &path.ran[ran].cut {
            None if stores(path.ran[ran].instruction) => return Some(Origin::Store(ran)),
            None => {}
            Some(cut) => {
                let last = cut.stores.iter().find(|(store, _)| stores(*store));
                // A store that has a probe and has left no value has not run, unless its variable ends with each pass.
                let of_loop = &path.flow.loops[cut.of_loop];
                let is_carried =
                    path.flow.variables.iter().any(|it| it.slot == slot && (it.start..it.end).contains(&of_loop.first));
                if last.is_some() || !is_carried && of_loop.instructions().any(stores) {
                    return Some(Origin::Cut(ran, last));
                }
            }
        }
    }
    let first = u32::from(!method.is_static);
    let sizes =
        parameter_descriptors(&method.descriptor).0.into_iter().map(|it| if matches!(it, "J" | "D") { 2 } else { 1 });
    // A suspend lambda has its arguments in fields, and takes a result where a suspend function takes a continuation.
    let is_lambda = method.is_suspend && method.descriptor.ends_with("Ljava/lang/Object;)Ljava/lang/Object;");
    let mut slots = sizes.filter(|_| !is_lambda).scan(first, |next, size| Some(std::mem::replace(next, *next + size)));
    (slot < first).then_some(None).or_else(|| slots.position(|it| it == slot).map(Some)).map(Origin::Argument)
}

/// Whether a run gives its first operand as it is.
pub(super) fn passes_on(path: &Path, ran: usize) -> bool {
    match (path.operation(ran), path.member(ran)) {
        (Some(Operation::Cast), _) => true,
        (Some(Operation::Call), Some(callee)) => {
            let is_kotlins = callee.class == "kotlin.coroutines.jvm.internal.Boxing"
                || callee.class == "java.lang.Number" && callee.name.ends_with("Value");
            callee.boxes() || is_kotlins || !path.instruction(ran).has_receiver() && CHECKS.contains(&&*callee.name)
        }
        _ => false,
    }
}

impl Tracer<'_> {
    pub fn value_of_operand(&mut self, path: &Path, ran: usize, operand: usize) -> io::Result<Option<Value>> {
        Ok(path.source(ran, operand).map(|source| self.value_of(path, source)).transpose()?.flatten())
    }

    /// Nothing if the tape does not tell it for certain.
    pub fn value_of(&mut self, path: &Path, ran: usize) -> io::Result<Option<Value>> {
        if let Some(value) = path.value(ran) {
            return Ok(Some(value.clone()));
        }
        let definitions = self.reader.definitions();
        Ok(match path.operation(ran) {
            _ if passes_on(path, ran) => self.value_of_operand(path, ran, 0)?,
            Some(Operation::Null) => Some(Value::Scalar(Scalar::Null)),
            Some(Operation::Store) => self.value_of_operand(path, ran, 0)?,
            Some(Operation::Load) => {
                match origin_of(path, ran, path.instruction(ran).slot, path.call.method(definitions)) {
                    Some(Origin::Store(store)) => self.value_of(path, store)?,
                    Some(Origin::Cut(_, last)) => last.map(|(_, value)| value.clone()),
                    Some(Origin::Argument(position)) => self.argument(&path.call, position),
                    None => None,
                }
            }
            Some(Operation::Call) => self.callee_of(path, ran)?.and_then(|callee| result_of(&callee)),
            Some(Operation::GetField) => self.value_of_field(path, ran)?,
            _ => None,
        })
    }

    /// A constructor's receiver is known from its exit.
    pub fn argument(&self, call: &Call, position: Option<usize>) -> Option<Value> {
        let (receiver, mut arguments) = call.inputs(self.reader.definitions());
        match position {
            Some(position) => (position < arguments.len()).then(|| arguments.swap_remove(position).value),
            None if call.method(self.reader.definitions()).is_constructor() => result_of(call),
            None => receiver,
        }
    }

    /// The row of the very method that a run calls.
    pub fn callee_of(&self, path: &Path, ran: usize) -> io::Result<Option<Call>> {
        let (Some(named), Some(last)) = (path.member(ran), path.ran[ran].callees.last) else { return Ok(None) };
        // The initialiser of a class that the next instruction names may come last.
        for id in [last].into_iter().chain(path.ran[ran].callees.first.iter().copied().rev()) {
            let callee = self.reader.seen(id)?;
            let method = callee.method(self.reader.definitions());
            let counts = [&method.descriptor, &named.descriptor].map(|it| parameter_descriptors(it).0.len());
            // Kotlin adds a hash or a module to some names.
            let is_named = named
                .name
                .strip_prefix(&method.name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '$']));
            // A method of the JDK's may have called one of its own name, as a list's `equals` does.
            let is_direct =
                !named.is_jdks() || path.ran[ran].callees.count == 1 && self.is_receiver(path, ran, &callee);
            if is_named && counts[0] == counts[1] && is_direct {
                return Ok(Some(callee));
            }
        }
        Ok(None)
    }

    fn is_receiver(&self, path: &Path, ran: usize, callee: &Call) -> bool {
        let method = path.call.method(self.reader.definitions());
        let load = path.source(ran, 0).filter(|&source| path.operation(source) == Some(Operation::Load));
        let held = load.and_then(|load| match origin_of(path, load, path.instruction(load).slot, method)? {
            Origin::Store(store) => path.ran[store].values.first().cloned(),
            Origin::Cut(_, last) => Some(last?.1.clone()),
            Origin::Argument(position) => self.argument(&path.call, position),
        });
        let receiver = self.argument(callee, None).and_then(|it| it.reference());
        path.instruction(ran).has_receiver() && held.is_some_and(|held| held.reference() == receiver)
    }

    /// Null for a static field.
    pub fn object_of(&mut self, path: &Path, ran: usize) -> io::Result<Option<Value>> {
        if !path.instruction(ran).has_receiver() {
            return Ok(Some(Value::Scalar(Scalar::Null)));
        }
        Ok(self.value_of_operand(path, ran, 0)?.filter(|object| object.reference().is_some()))
    }

    fn value_of_field(&mut self, path: &Path, ran: usize) -> io::Result<Option<Value>> {
        let Some(read) = self.object_of(path, ran)?.and_then(|object| Self::read_at(path, ran, object)) else {
            return Ok(None);
        };
        let is_entry_value = path.source(ran, 0).is_some_and(|source| path.operation(source) == Some(Operation::Load));
        let on_entry = self.field_in(&read.object, &read.name).filter(|_| is_entry_value);
        let may_change = |earlier: usize| {
            path.ran[earlier].callees.count > 0
                || !matches!(path.operation(earlier), Some(operation) if operation != Operation::PutField)
        };
        let is_constructor = path.call.method(self.reader.definitions()).is_constructor();
        if on_entry.is_some() && !is_constructor && !(0..ran).any(may_change) {
            return Ok(on_entry);
        }
        let search = self.search(&read, None)?;
        Ok(match &search.latest {
            _ if search.may_be_counted() => None,
            Some(_) => search.value_for(&read),
            None => on_entry.filter(|_| !is_constructor),
        })
    }

    /// The locals, fields, elements and results that a run's operands are made of.
    pub fn inputs_of(&mut self, path: &Path, ran: usize) -> io::Result<Vec<Input>> {
        let sources =
            |ran: usize| (0..path.instruction(ran).operands.len()).rev().filter_map(move |it| path.source(ran, it));
        let (mut waiting, mut inputs): (Vec<_>, Vec<Input>) = (sources(ran).collect(), Vec::new());
        while let Some(at) = waiting.pop().filter(|_| inputs.len() < MAX_INPUTS) {
            match path.operation(at) {
                _ if passes_on(path, at) => waiting.extend(path.source(at, 0)),
                Some(Operation::Compute | Operation::DynamicCall | Operation::Length) => waiting.extend(sources(at)),
                Some(Operation::Call) if path.ran[at].values.is_empty() && is_append(path, at) => {
                    waiting.extend(sources(at))
                }
                Some(Operation::Load | Operation::GetField | Operation::LoadElement | Operation::Call) => {
                    let name = name_of(path, at);
                    let value = self.value_of(path, at)?.map(|value| self.brief(&value));
                    let is_new = !inputs
                        .iter()
                        .any(|it| (&it.name, &it.value) == (&name, &value) && !name.ends_with([')', ']']));
                    inputs.extend(is_new.then_some(Input { name, value, at }));
                }
                _ => {}
            }
        }
        Ok(inputs)
    }
}

fn is_append(path: &Path, ran: usize) -> bool {
    path.member(ran).is_some_and(|callee| callee.is_jdks() && callee.name == "append")
}

pub(super) fn result_of(call: &Call) -> Option<Value> {
    if let Outcome::Returned(result) = call.outcome() { result } else { None }
}

/// About as the source has what a run pushes.
pub(super) fn name_of(path: &Path, ran: usize) -> String {
    let instruction = path.instruction(ran);
    let first = || path.source(ran, 0).map_or("…".to_owned(), |source| name_of(path, source));
    match (instruction.operation(), path.member(ran)) {
        _ if passes_on(path, ran) => first(),
        (Operation::Load | Operation::Store | Operation::Increment, _) => path.name_of_local(instruction),
        (Operation::LoadElement, _) => first() + "[…]",
        (operation, Some(member)) if operation != Operation::DynamicCall => {
            let has_arguments = instruction.operands.len() > usize::from(instruction.has_receiver());
            let arguments = if operation != Operation::Call {
                ""
            } else if has_arguments {
                "(…)"
            } else {
                "()"
            };
            let target = if instruction.has_receiver() { first() } else { simple_name(&member.class) };
            format!("{target}.{}{arguments}", member.name)
        }
        _ => "…".to_owned(),
    }
}
