//! Finds the value behind an exception: the null, the actual value of an assertion, or what the last condition tested.

use std::io;
use std::rc::Rc;

use calltape_format::definition::Operation;
use calltape_format::value::{Scalar, Value};

use super::trail::{Lead, LinkKind, Tracer};
use super::values::{name_of, result_of};
use crate::Call;
use crate::questions::lines::path::Ran;
use crate::questions::lines::{Path, path_of};
use crate::questions::throwers::{keys_of, throwers_from};
use crate::render::Renderer;
use crate::tree::events::exception_key;

/// What assertions call the value that they check.
const ACTUAL: [&str; 4] = ["actual", "actuals", "condition", "object"];

impl Tracer<'_> {
    pub fn follow_exception(&mut self, call: Call) -> io::Result<Option<Lead>> {
        let chain = throwers_from(self.reader, call)?;
        for (index, (call, exception)) in chain.iter().enumerate().rev() {
            let Some(mut path) = path_of(self.reader, call)?.ok().filter(|path| path.lack.is_none()) else { continue };
            let Some(ran) = where_it_arose(&path, exception) else { continue };
            let below = chain.get(index + 1).filter(|(callee, _)| path.ran[ran].callees.last == Some(callee.id));
            let caught = path.ran[ran + 1..].iter().find_map(|handler| handler.caught.as_ref());
            self.value = Some(below.map(|(_, thrown)| thrown).or(caught).unwrap_or(exception).clone());
            let callee = below.map(|(callee, _)| callee);
            path.ran.truncate(ran + 1);
            let has_ended = callee.is_none() && path.ran[ran].callees.count > 0;
            if callee.is_none() {
                add_rest_of_line(&mut path);
            }
            return self.explain(&Rc::new(path), ran + usize::from(has_ended), callee);
        }
        if let Some((call, exception)) = chain.last() {
            self.value = Some(exception.clone());
            self.add(LinkKind::NoLines, (call, 0), format!("threw {}; no call on its way has lines", self.it()));
        }
        Ok(None)
    }

    /// One of the runs from `first` on has thrown, in this callee if it has a row.
    fn explain(&mut self, path: &Rc<Path>, first: usize, callee: Option<&Call>) -> io::Result<Option<Lead>> {
        let (renderer, last) = (Renderer(self.reader.definitions()), path.ran.len() - 1);
        let class = self.value.as_ref().and_then(|it| renderer.definition(it.reference()?));
        let is =
            |name: &str| class.is_some_and(|class| class.name == name || class.supertypes.iter().any(|it| it == name));
        let threw = format!("threw {}", self.it());
        let is_made_here = |&ran: &usize| path.member(ran).is_some_and(|it| it.name == "<init>" && is(&it.class));
        let on_line = (0..=last).rev().take_while(|&ran| path.line(ran) == path.line(last));
        if callee.is_none()
            && path.operation(last) == Some(Operation::Throw)
            && on_line.clone().any(|it| is_made_here(&it))
        {
            self.add_at(LinkKind::Thrown, (path, last), threw);
            return self.add_condition_before(path, last);
        }
        if let Some((ran, operand)) =
            callee.filter(|_| is("java.lang.AssertionError")).map(|_| self.actual(path, last)).transpose()?.flatten()
        {
            self.add_at(LinkKind::Thrown, (path, last), format!("{} {threw}", name_of(path, last)));
            self.value = self.callee_of(path, ran)?.and_then(|it| {
                self.argument(&it, operand.checked_sub(usize::from(path.instruction(ran).has_receiver())))
            });
            return Ok(Some(Lead::Operand(Rc::clone(path), ran, operand)));
        }
        if is("java.lang.NullPointerException")
            && let Some((ran, source, guess)) = self.null_among(path, first.min(last))?
        {
            self.guess = guess;
            self.add_at(LinkKind::Thrown, (path, ran), format!("{threw}, since {} was null", name_of(path, source)));
            self.value = Some(Value::Scalar(Scalar::Null));
            return Ok(Some(Lead::Run(Rc::clone(path), source)));
        }
        let mut able = (first..=last).filter(|&ran| may_throw_on_values(path, ran));
        let (ran, is_only) = (able.next().unwrap_or(last), able.next().is_none());
        self.guess = (!is_only).then(|| "a later instruction of this line may have thrown".to_owned());
        let by = Some(name_of(path, ran)).filter(|name| name != "…").map(|name| name + " ").unwrap_or_default();
        self.add_with_inputs(LinkKind::Thrown, (path, ran), by + &threw)
    }

    /// The run and the operand that an assertion checks. A fluent one got it at the start of its chain.
    fn actual(&self, path: &Path, assertion: usize) -> io::Result<Option<(usize, usize)>> {
        let is_call =
            |&ran: &usize| path.operation(ran) == Some(Operation::Call) || path.operation(ran) == Some(Operation::Cast);
        let receiver = |&ran: &usize| path.source(ran, 0).filter(is_call);
        for ran in std::iter::successors(Some(assertion), receiver) {
            let Some(callee) = self.callee_of(path, ran)? else { continue };
            let method = callee.method(self.reader.definitions());
            let is_subject = |name: &String| ACTUAL.contains(&&**name) || name.starts_with("$this$should");
            let is_start = method.name.starts_with("assertThat") && method.parameter_names.len() == 1;
            if let Some(position) = method.parameter_names.iter().position(is_subject).or(is_start.then_some(0)) {
                return Ok(Some((ran, position + usize::from(path.instruction(ran).has_receiver()))));
            }
            // After `extracting(…)` and the like, another value is checked than the one at the start.
            let receiver = callee.inputs(self.reader.definitions()).0.and_then(|it| it.reference());
            if ran != assertion && receiver.is_some() && result_of(&callee).and_then(|it| it.reference()) != receiver {
                break;
            }
        }
        Ok(None)
    }

    /// The run that has met a null, the one that pushed that, and why this is a guess if it is.
    fn null_among(&mut self, path: &Path, first: usize) -> io::Result<Option<(usize, usize, Option<String>)>> {
        let (mut unknown, mut arguments) = (Vec::new(), Vec::new());
        for ran in first..path.ran.len() {
            let is_check =
                path.member(ran).is_some_and(|it| it.name.contains("NonNull") || it.name.contains("NotNull"));
            let is_call = path.operation(ran) == Some(Operation::Call);
            let needs_object = path.instruction(ran).has_receiver() && path.ran[ran].callees.count == 0
                || is_check && is_call
                || matches!(
                    path.operation(ran),
                    Some(
                        Operation::LoadElement
                            | Operation::StoreElement
                            | Operation::Length
                            | Operation::Throw
                            | Operation::Lock
                    )
                );
            for operand in 0..if is_call { path.instruction(ran).operands.len() } else { usize::from(needs_object) } {
                let Some(source) = path.source(ran, operand).filter(|&it| may_be_null(path, it)) else { continue };
                match (self.value_of(path, source)?, needs_object && operand == 0) {
                    (Some(Value::Scalar(Scalar::Null)), true) => {
                        let guess = (!unknown.is_empty())
                            .then(|| "an earlier value on this line may have been null too".to_owned());
                        return Ok(Some((ran, source, guess)));
                    }
                    (Some(Value::Scalar(Scalar::Null)), false) => arguments.push((ran, source)),
                    (None, true) => unknown.push((ran, source)),
                    _ => {}
                }
            }
        }
        let calls = (first..path.ran.len())
            .any(|ran| path.operation(ran) == Some(Operation::Call) && path.instruction(ran).operands.len() > 1);
        let guess = match (&arguments[..], &unknown[..]) {
            ([], [_]) if !calls => None,
            ([], _) => Some("the tape does not tell which value on this line was null"),
            _ => Some("the callee is taken to have failed on this argument"),
        };
        Ok(arguments.first().or(unknown.first()).map(|&(ran, source)| (ran, source, guess.map(String::from))))
    }
}

/// The run that threw it or its cause first, before any handler passed that on.
fn where_it_arose(path: &Path, exception: &Value) -> Option<usize> {
    let keys = keys_of(exception);
    let mut throws = (0..path.ran.len()).rev().filter(|&ran| path.ran[ran].threw).peekable();
    let mut arose = throws.next()?;
    // A finally block has no event with its exception, but throws what is in a local without a name.
    let passes_on = |handler: &Ran, thrower: usize| match &handler.caught {
        Some(caught) => keys.contains(&exception_key(caught)),
        None => path.ran[thrower].callees.count == 0 && next_throw_is_bare(path, thrower),
    };
    while let Some(earlier) = throws.next_if(|&earlier| passes_on(&path.ran[earlier + 1], arose)) {
        arose = earlier;
    }
    Some(arose)
}

fn next_throw_is_bare(path: &Path, ran: usize) -> bool {
    let mut rest = path.flow.instructions[path.ran[ran].instruction as usize..].iter().map(|it| it.operation());
    rest.find(|it| !matches!(it, Operation::Load | Operation::Store | Operation::Lock)) == Some(Operation::Throw)
}

/// Adds the instructions that may have run without a step, up to where the next probe would have told.
fn add_rest_of_line(path: &mut Path) {
    use Operation::{Call, Condition, DynamicCall, Jump, Return, Switch, Throw};
    let Some(&Ran { instruction: first, pass, since_ns, until, .. }) = path.ran.last() else { return };
    let mut has_called = false;
    for (at, pair) in (first + 1..).zip(path.flow.instructions[first as usize..].windows(2)) {
        let (last, next) = (&pair[0], &pair[1]);
        has_called |= matches!(last.operation(), Call | DynamicCall);
        let is_placed =
            has_called && next.operation() == Call && path.flow.member_of(next).is_some_and(|it| !it.is_jdks());
        let ends = matches!(last.operation(), Condition | Jump | Return | Switch | Throw);
        if ends || last.has_value || is_placed || next.line != last.line {
            return;
        }
        path.ran.push(Ran { instruction: at, pass, since_ns, until, ..Ran::default() });
    }
}

fn may_be_null(path: &Path, ran: usize) -> bool {
    use Operation::{Compute, Constant, DynamicCall, Length, New, NewArray};
    !matches!(path.operation(ran), Some(Compute | Constant | DynamicCall | Length | New | NewArray))
        && name_of(path, ran) != "this"
}

fn may_throw_on_values(path: &Path, ran: usize) -> bool {
    use Operation::{Call, Cast, LoadElement, NewArray, StoreElement, Throw};
    let does_nothing = path.member(ran).is_some_and(|it| it.boxes());
    path.instruction(ran).divides()
        || matches!(path.operation(ran), Some(Call | Cast | LoadElement | NewArray | StoreElement | Throw))
            && !does_nothing
}
