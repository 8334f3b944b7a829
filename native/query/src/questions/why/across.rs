//! Follows a value from call to call. Where there are no lines, equal values are all there is to go by.

use std::io;
use std::rc::Rc;

use calltape_format::definition::Operation;
use calltape_format::value::Value;

use super::trail::{Lead, LinkKind, Tracer};
use super::values::{name_of, result_of};
use crate::Call;
use crate::questions::lines::Path;
use crate::render::method_name;
use crate::text::plural;
use crate::tree::calls::OwnEvent;

/// Proxies, filters and reflection may lie between a call and its caller with lines.
const MAX_CALLS_BETWEEN: usize = 200;

impl Tracer<'_> {
    pub fn follow_result(&mut self, call: &Call) -> io::Result<Option<Lead>> {
        self.value = result_of(call).or(self.value.take());
        let path = self.path_of(call)?.and_then(|path| path.lack.map_or(Ok(path), |lack| Err(lack.to_owned())));
        let reason = match path {
            _ if call.method(self.reader.definitions()).is_constructor() => {
                self.add(LinkKind::Created, (call, 0), format!("constructed {}", self.it()));
                return Ok(None);
            }
            Ok(path) => {
                let last = path.ran.len() - 1;
                self.add_at(LinkKind::Returned, (&path, last), format!("returned {}", self.it()));
                return Ok(Some(Lead::Operand(path, last, 0)));
            }
            Err(reason) => reason,
        };
        self.drop_middle_without_lines();
        self.add(LinkKind::NoLines, (call, 0), format!("returned {}, and has no lines: {reason}", self.it()));
        let Some(callee) = self.last_callee_that_returned_it(call)? else { return Ok(self.equal_argument(call)) };
        self.guess = Some("its result is equal".to_owned());
        Ok(Some(Lead::Result(callee)))
    }

    /// An object is known by its identity, but any callee may return a null or a small number by chance.
    fn last_callee_that_returned_it(&self, call: &Call) -> io::Result<Option<Call>> {
        let is_telling = matches!(self.value, Some(Value::Text(_) | Value::Object(_))) || self.has_identity();
        let (mut found, mut largest) = (None, 0);
        self.reader.each_own_event(call, |event| {
            if let OwnEvent::Callee(callee) = event {
                let is_it = result_of(&callee).is_some_and(|result| self.is_it(&result) == Some(true));
                if is_it && is_telling || !is_telling && callee.calls >= largest {
                    largest = callee.calls;
                    found = is_it.then_some(callee);
                }
            }
            true
        })?;
        Ok(found)
    }

    fn has_identity(&self) -> bool {
        self.value.as_ref().and_then(Value::reference).is_some_and(|it| it.identity != 0)
    }

    /// For a call without lines that has the value.
    pub fn guess_among_arguments(&mut self, call: &Call, reason: &str) -> Option<Lead> {
        self.add(LinkKind::NoLines, (call, 0), format!("it has no lines: {reason}"));
        self.equal_argument(call)
    }

    fn equal_argument(&mut self, call: &Call) -> Option<Lead> {
        let arguments = call.inputs(self.reader.definitions()).1;
        let mut equal = (0..arguments.len()).filter(|&position| self.is_it(&arguments[position].value) == Some(true));
        let position = equal.next().filter(|_| equal.next().is_none())?;
        self.guess = Some("that argument is equal".to_owned());
        Some(Lead::Argument(call.clone(), Some(position)))
    }

    pub fn follow_argument(&mut self, call: &Call, position: Option<usize>) -> io::Result<Option<Lead>> {
        let (definitions, method) = (self.reader.definitions(), call.method(self.reader.definitions()));
        self.value = self.argument(call, position).or(self.value.take());
        let name = position.map_or("this".to_owned(), |position| {
            let name = method.parameter_names.get(position).filter(|name| !name.is_empty());
            name.cloned().unwrap_or_else(|| format!("#{}", position + 1))
        });
        let passed = format!(
            "passed {} as {name} to {} {}",
            self.it(),
            self.reader.id(call.id),
            method_name(method, definitions)
        );
        let ancestors = self.reader.nearest_ancestors(call, MAX_CALLS_BETWEEN)?;
        if position.is_some_and(|position| position < method.captured as usize)
            && let Some(lead) = self.find_capture(&ancestors, &name)?
        {
            return Ok(Some(lead));
        }
        for (between, (index, ancestor)) in ancestors.iter().enumerate().rev().enumerate() {
            let Ok(path) = self.path_of(ancestor)? else { continue };
            let callee = ancestors.get(index + 1).unwrap_or(call).id;
            let makes_it = |ran: &usize| {
                let callees = &path.ran[*ran].callees;
                callees.first.first().zip(callees.last).is_some_and(|(first, last)| (*first..=last).contains(&callee))
            };
            let ran = (0..path.ran.len()).find(makes_it).filter(|&ran| path.operation(ran) == Some(Operation::Call));
            let operand =
                ran.map(|ran| self.operand_for((&path, ran), (call, position), between)).transpose()?.flatten();
            match (ran, operand) {
                (Some(ran), Some(operand)) => {
                    self.add_at(LinkKind::Passed, (&path, ran), passed);
                    return Ok(Some(Lead::Operand(path, ran, operand)));
                }
                (Some(ran), None) => {
                    let text = format!("code without lines under {} {passed}", name_of(&path, ran));
                    self.add_with_inputs(LinkKind::NoLines, (&path, ran), text)?;
                }
                (None, _) if callee.recording != ancestor.id.recording => {
                    let text = format!("handed off the work in which code without lines {passed}");
                    self.add(LinkKind::NoLines, (ancestor, 0), text);
                }
                (None, _) => {
                    _ = self.add(LinkKind::Unknown, (ancestor, 0), format!("{passed}, from a line that is not known"))
                }
            }
            return Ok(None);
        }
        self.add(LinkKind::NoLines, (ancestors.last().unwrap_or(call), 0), format!("a caller without lines {passed}"));
        Ok(None)
    }

    /// The operand of a run that has become an argument of a call, so many calls below its callee.
    fn operand_for(
        &mut self,
        (path, ran): (&Rc<Path>, usize),
        (call, position): (&Call, Option<usize>),
        between: usize,
    ) -> io::Result<Option<usize>> {
        let (instruction, method) = (path.instruction(ran), call.method(self.reader.definitions()));
        let first = usize::from(instruction.has_receiver());
        if between == 0 && self.callee_of(path, ran)?.is_some_and(|callee| callee.id == call.id) {
            return Ok(Some(position.map_or(0, |position| first + position)));
        }
        let through = if between == 0 {
            "code that is not woven".to_owned()
        } else {
            plural(between as u64, "call") + " without lines"
        };
        let own = call.inputs(self.reader.definitions()).1.len()
            - (method.captured as usize).min(method.parameter_names.len());
        let is_alike = path.member(ran).is_some_and(|it| it.name == method.name)
            || between == 0 && method.name.contains("lambda$");
        let in_place =
            position.and_then(|position| position.checked_sub(method.captured as usize)).map(|it| first + it);
        // In `forEach(x -> …)` that place has the lambda itself.
        let is_lambda = |&operand: &usize| {
            path.source(ran, operand).is_some_and(|it| path.operation(it) == Some(Operation::DynamicCall))
        };
        let in_place = in_place.filter(|it| {
            is_alike && instruction.operands.len() == first + own && !(method.name.contains("lambda$") && is_lambda(it))
        });
        let mut equal = Vec::new();
        for operand in 0..instruction.operands.len() {
            let is_it = self.value_of_operand(path, ran, operand)?.and_then(|value| self.is_it(&value));
            if in_place == Some(operand) && is_it != Some(false) {
                self.guess = Some(format!("it is taken to have kept its place through {through}"));
                return Ok(in_place);
            }
            equal.extend((is_it == Some(true)).then_some(operand));
        }
        let &[only] = &equal[..] else { return Ok(None) };
        self.guess = Some(format!("an equal value came out of {through}"));
        Ok(Some(only))
    }

    /// A lambda is most often made by one of the calls that it runs under, from a local of that name.
    fn find_capture(&mut self, ancestors: &[Call], name: &str) -> io::Result<Option<Lead>> {
        for ancestor in ancestors.iter().rev() {
            let Ok(path) = self.path_of(ancestor)? else { continue };
            for ran in (0..path.ran.len()).rev().filter(|&ran| path.operation(ran) == Some(Operation::DynamicCall)) {
                let mut sources = (0..path.instruction(ran).operands.len()).filter_map(|it| path.source(ran, it));
                let Some(source) = sources.find(|&source| name_of(&path, source) == name) else { continue };
                if self.value_of(&path, source)?.is_some_and(|value| self.is_it(&value) == Some(true)) {
                    self.guess = Some("a local of that name was equal".to_owned());
                    self.add_at(LinkKind::Passed, (&path, ran), format!("a lambda captured {name} = {}", self.it()));
                    return Ok(Some(Lead::Run(path, source)));
                }
            }
        }
        Ok(None)
    }
}
