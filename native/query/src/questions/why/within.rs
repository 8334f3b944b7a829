//! Follows a value within one call, by its method's data flow along its path.

use std::io;
use std::rc::Rc;

use calltape_format::definition::Operation;
use calltape_format::value::{Scalar, Value};

use super::trail::{Input, Lead, LinkKind, Tracer, are_same};
use super::values::{Origin, name_of, origin_of, passes_on, result_of};
use crate::questions::lines::Path;
use crate::text::simple_name;

impl Tracer<'_> {
    pub fn follow_operand(&mut self, path: &Rc<Path>, ran: usize, operand: usize) -> Option<Lead> {
        let source = path.source(ran, operand);
        if source.is_none() {
            let is_caught = path.instruction(ran).operands.get(operand).is_some_and(|it| it.sources.is_empty());
            let text = if is_caught {
                "it is the exception that was caught"
            } else {
                "it was made in passes of a loop that were not kept"
            };
            self.add_at(if is_caught { LinkKind::Thrown } else { LinkKind::Unknown }, (path, ran), text.to_owned());
        }
        source.map(|source| Lead::Run(Rc::clone(path), source))
    }

    pub fn follow_local(&mut self, path: &Rc<Path>, before: usize, slot: u32) -> Option<Lead> {
        match origin_of(path, before, slot, path.call.method(self.reader.definitions()))? {
            Origin::Store(store) => Some(Lead::Run(Rc::clone(path), store)),
            Origin::Argument(position) => Some(Lead::Argument(path.call.clone(), position)),
            Origin::Cut(cut, last) => {
                if let Some((store, value)) = last {
                    let store = path.instruction_at(*store);
                    self.value = Some(value.clone());
                    let text = format!("stored: {} = {}", path.name_of_local(store), self.it());
                    self.add(LinkKind::Stored, (&path.call, store.line), text).at = Some(cut);
                }
                self.add_at(
                    LinkKind::Unknown,
                    (path, cut),
                    "that was in a pass of a loop that was not kept".to_owned(),
                );
                None
            }
        }
    }

    pub fn follow_run(&mut self, path: &Rc<Path>, ran: usize) -> io::Result<Option<Lead>> {
        let (instruction, operand) =
            (path.instruction(ran), |operand| Some(Lead::Operand(Rc::clone(path), ran, operand)));
        self.value = path.value(ran).cloned().or(self.value.take());
        Ok(match path.operation(ran) {
            _ if passes_on(path, ran) => operand(0),
            Some(Operation::Load) => Some(Lead::Local(Rc::clone(path), ran, instruction.slot)),
            Some(Operation::Store) => {
                if instruction.has_value && path.is_in_body(ran) {
                    self.add_at(
                        LinkKind::Stored,
                        (path, ran),
                        format!("stored: {} = {}", name_of(path, ran), self.it()),
                    );
                }
                operand(0)
            }
            Some(Operation::Increment) => {
                self.add_at(
                    LinkKind::Computed,
                    (path, ran),
                    format!("{} was stepped to {}", name_of(path, ran), self.it()),
                );
                self.value = None;
                Some(Lead::Local(Rc::clone(path), ran, instruction.slot))
            }
            Some(Operation::PutField | Operation::StoreElement) => {
                self.value = path.ran[ran].writes.first().map(|write| write.value.clone()).or(self.value.take());
                let place = path.member(ran).map_or("an array".to_owned(), |field| field.name.clone());
                self.add_at(LinkKind::Written, (path, ran), format!("written {} to {place}", self.it()));
                instruction.operands.len().checked_sub(1).and_then(operand)
            }
            Some(Operation::Null | Operation::Constant) => {
                self.value = self.value_of(path, ran)?.or(self.value.take());
                let text = self
                    .value
                    .as_ref()
                    .map_or("a constant".to_owned(), |it| format!("the constant {}", self.brief(it)));
                self.add_at(LinkKind::Constant, (path, ran), text);
                self.add_condition_before(path, ran)?;
                None
            }
            Some(Operation::GetField) => self.follow_read(path, ran)?,
            Some(Operation::LoadElement) => self.follow_element(path, ran)?,
            Some(Operation::Call) => self.follow_call(path, ran)?,
            Some(Operation::New) => self.follow_new(path, ran)?,
            Some(Operation::NewArray) => {
                self.add_at(LinkKind::Created, (path, ran), "a new array".to_owned());
                None
            }
            Some(Operation::Compute | Operation::Length | Operation::DynamicCall) => {
                self.add_with_inputs(LinkKind::Computed, (path, ran), format!("computed {}", self.it()))?
            }
            _ => {
                self.add_at(LinkKind::Unknown, (path, ran), "this instruction makes no value".to_owned());
                None
            }
        })
    }

    /// The trail goes on if there is just one.
    pub fn add_with_inputs(
        &mut self,
        kind: LinkKind,
        (path, ran): (&Rc<Path>, usize),
        text: String,
    ) -> io::Result<Option<Lead>> {
        let inputs = self.inputs_of(path, ran)?;
        let only = if let [Input { at, .. }] = inputs[..] { Some(at) } else { None };
        self.add_at(kind, (path, ran), text).inputs = inputs;
        self.value = only.map(|at| self.value_of(path, at)).transpose()?.flatten();
        Ok(only.map(|at| Lead::Run(Rc::clone(path), at)))
    }

    /// A constant or a throw is only as good as the reason for coming to it.
    pub fn add_condition_before(&mut self, path: &Rc<Path>, ran: usize) -> io::Result<Option<Lead>> {
        let mut earlier = (0..ran).rev().take_while(|&it| path.ran[it].cut.is_none() && !path.ran[it + 1].is_handler);
        let Some(condition) = earlier.find(|&it| path.decides(it)) else { return Ok(None) };
        self.value = None;
        self.add_with_inputs(LinkKind::Condition, (path, condition), "the last condition before it".to_owned())
    }

    fn follow_read(&mut self, path: &Rc<Path>, ran: usize) -> io::Result<Option<Lead>> {
        let Some(read) = self.object_of(path, ran)?.and_then(|object| Self::read_at(path, ran, object)) else {
            let text = format!("read {} from {}, whose object the tape does not tell", self.it(), name_of(path, ran));
            return self.add_with_inputs(LinkKind::Read, (path, ran), text);
        };
        if self.value.is_none() {
            self.value = self.value_of(path, ran)?;
        }
        Ok(Some(Lead::Field(read)))
    }

    /// Only this call's own stores are looked at.
    fn follow_element(&mut self, path: &Rc<Path>, ran: usize) -> io::Result<Option<Lead>> {
        let (array, index) = (self.value_of_operand(path, ran, 0)?, self.value_of_operand(path, ran, 1)?);
        let agrees = |own: &Option<Value>, other| own.as_ref().and_then(|own| are_same(own, other));
        let is_its = |&store: &usize| match &path.ran[store].values[..] {
            [value, stored_in, at] => {
                agrees(&array, stored_in) == Some(true)
                    && agrees(&index, at) != Some(false)
                    && self.is_it(value) != Some(false)
            }
            _ => false,
        };
        let text = format!("read {} from {}", self.it(), name_of(path, ran));
        let Some(store) = (0..ran).rfind(is_its) else {
            let text = text + ", which this call was not seen to store";
            // Where the array came from does not tell who filled it.
            return self.add_with_inputs(LinkKind::Read, (path, ran), text).map(|_| None);
        };
        self.add_at(LinkKind::Read, (path, ran), text);
        let may_change = |it: usize| matches!(path.operation(it), None | Some(Operation::Call));
        let is_certain = index.is_some() && !(store..ran).any(may_change);
        self.guess = (!is_certain).then(|| "it is this call's last store that fits".to_owned());
        Ok(Some(Lead::Run(Rc::clone(path), store)))
    }

    fn follow_call(&mut self, path: &Rc<Path>, ran: usize) -> io::Result<Option<Lead>> {
        if let Some(callee) = self.callee_of(path, ran)? {
            return Ok(Some(Lead::Result(callee)));
        }
        let (named, last) = (path.member(ran), path.ran[ran].callees.last.map(|id| self.reader.seen(id)).transpose()?);
        let is_jdks = named.is_some_and(|it| it.is_jdks());
        let fits = |result: Value| self.is_it(&result).unwrap_or(!is_jdks);
        if let Some(callee) = last.filter(|callee| result_of(callee).is_some_and(fits)) {
            self.guess = Some(format!("{} is taken to have returned what its last callee did", name_of(path, ran)));
            return Ok(Some(Lead::Result(callee)));
        }
        let key = path.ran[ran].values.get(1).map(|key| format!(" for {}", self.brief(key))).unwrap_or_default();
        let reason = if is_jdks { "the JDK has no lines" } else { "it has no row, being only counted or not woven" };
        let text = format!("{} returned {}{key}; {reason}", name_of(path, ran), self.it());
        // What it was given does not explain a null, nor what a method of the program's made of it.
        let goes_on = is_jdks && self.value != Some(Value::Scalar(Scalar::Null));
        Ok(self.add_with_inputs(LinkKind::NoLines, (path, ran), text)?.filter(|_| goes_on))
    }

    fn follow_new(&mut self, path: &Rc<Path>, ran: usize) -> io::Result<Option<Lead>> {
        let constructs =
            |&it: &usize| path.member(it).is_some_and(|it| it.name == "<init>") && path.source(it, 0) == Some(ran);
        let constructor = (ran..path.ran.len()).find(constructs).unwrap_or(ran);
        let class = path.member(constructor).map_or("object".to_owned(), |it| simple_name(&it.class));
        let row =
            self.callee_of(path, constructor)?.map(|it| format!(", by {}", self.reader.id(it.id))).unwrap_or_default();
        self.add_with_inputs(LinkKind::Created, (path, constructor), format!("a new {class}{row}"))?;
        Ok(None)
    }
}
