//! Works out a call's path from its steps and its method's flow.

use std::io;

use calltape_format::definition::{Definitions, Flow, Instruction, Operation};
use calltape_format::event::{Kind, LossReason};
use calltape_format::value::{Scalar, Value};
use calltape_format::{Step, StepKind};

use super::path::{Cut, Moment, Pass, Path, Ran, Written};
use super::suspension::rejoining_place;
use crate::tree::calls::{OwnEvent, Place};
use crate::tree::definitions::{body_within_advice, site, slot_of_receiver};
use crate::{Call, Mark, Reader};

const LOST: &str = "the tape lacks some of its steps";
const UNFINISHED: &str = "the tape has no exit for it";
const TOO_LONG: &str = "it has run more than a million instructions";
const MISFIT: &str = "its steps do not fit its code";

/// Only a suspend function comes near it, whose loops are bounded anew each time that it goes on.
const MAX_RAN: usize = 1_000_000;

/// A suspend function that has been entered again, and has yet to come back to where it was.
#[derive(Clone, Copy)]
struct Resumption {
    /// Of the call that suspended it.
    ran: usize,
    rejoins_at: u32,
}

struct Replay<'a> {
    definitions: &'a Definitions,
    path: Path,
    /// The instruction that runs next, unless it has begun.
    next: u32,
    /// `next` is the last on the path, and may yet get callees or a value.
    has_begun: bool,
    /// The latest step was an arrival at `next`.
    has_arrived: bool,
    pass: Option<usize>,
    /// The loop that is cut has not been left.
    is_cut: bool,
    resumption: Option<Resumption>,
    /// They come before the steps that show where they were made.
    writes: Vec<Written>,
    caught: Option<Value>,
    since_ns: u64,
    now: Moment,
}

impl Path {
    pub(crate) fn replay(reader: &Reader, call: &Call, flow: Flow) -> io::Result<Path> {
        let is_suspend = call.method(reader.definitions()).is_suspend;
        let body = body_within_advice(&flow).unwrap_or(0..flow.instructions.len() as u32);
        let receiver_slot = (!call.method(reader.definitions()).is_static).then(|| slot_of_receiver(&flow, &body));
        let mut replay = Replay {
            definitions: reader.definitions(),
            path: Path {
                call: call.clone(),
                flow,
                is_suspend,
                body,
                receiver_slot,
                ran: Vec::new(),
                passes: Vec::new(),
                lack: None,
            },
            next: 0,
            has_begun: false,
            has_arrived: false,
            pass: None,
            is_cut: false,
            resumption: None,
            writes: Vec::new(),
            caught: None,
            since_ns: call.start_ns,
            now: Moment::default(),
        };
        reader.each_own_event(call, |event| replay.attempt(|replay| replay.take(event)))?;
        if replay.path.lack.is_none() {
            replay.now = Moment { event: call.end.position(&call.recording).1, ns: call.start_ns + call.duration_ns };
            replay.attempt(|replay| replay.end(call.exit_kind()));
        }
        replay.place_other_writes();
        let Path { ran, flow, body, .. } = &mut replay.path;
        // The advice after the body has no line of its own. It goes on from a return.
        if let Some(returning) = ran.iter().rfind(|it| body.contains(&it.instruction)) {
            let line = flow.instructions[returning.instruction as usize].line;
            flow.instructions[body.end as usize..].iter_mut().for_each(|advice| advice.line = line);
        }
        Ok(replay.path)
    }
}

impl Replay<'_> {
    /// What a step that fails has added is no more than a guess, and is taken back.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), &'static str>) -> bool {
        let known = self.path.ran.len();
        self.path.lack = work(self).err().or((known > MAX_RAN).then_some(TOO_LONG));
        if self.path.lack.is_some() {
            self.path.ran.truncate(self.resumption.map_or(known, |it| it.ran + 1));
        }
        self.path.lack.is_none()
    }

    fn take(&mut self, event: OwnEvent) -> Result<(), &'static str> {
        let place = match event {
            OwnEvent::Gap => return Err(LOST),
            OwnEvent::Callee(callee) => {
                self.now = Moment { event: callee.entry.number(&callee.recording), ns: callee.start_ns };
                self.call_after_step().map_or(Ok(()), |call| self.go_to(call))?;
                self.current()?.callees.add(callee.id);
                self.since_ns = callee.start_ns + callee.duration_ns;
                return Ok(());
            }
            OwnEvent::Other(place) => place,
        };
        let event = place.event();
        self.now = Moment { event: place.number(&self.path.call.recording), ns: event.time_ns };
        match (event.step(), Mark::at(place.at())) {
            (Some(step), _) => self.step(step, &place)?,
            (_, Some(Mark::Write { site, object, value })) if !self.is_cut => {
                self.writes.push(Written { site, object, value, event: self.now.event });
            }
            (_, Some(Mark::Catch { exception, .. })) => self.caught = Some(exception),
            (_, Some(Mark::LeftOut { reason: LossReason::Stall, .. })) => return Err(LOST),
            _ => {}
        }
        Ok(())
    }

    fn step(&mut self, Step { kind, instruction }: Step, place: &Place) -> Result<(), &'static str> {
        let at = u32::from(instruction);
        (kind == StepKind::Lost || (at as usize) < self.path.flow.instructions.len()).then_some(()).ok_or(MISFIT)?;
        match (kind, self.is_cut) {
            (StepKind::Lost, _) => return Err(LOST),
            (StepKind::Resumed, true) => return Err(LOST),
            (StepKind::Resumed, false) => self.resume()?,
            (StepKind::At, true) => return Ok(()),
            (StepKind::At, false) => return self.begin(at),
            (StepKind::Left, true) => self.leave_loop(at, place.values().first())?,
            (_, true) | (StepKind::Left, false) => return Err(MISFIT),
            (StepKind::LeftWith, _) => {
                let cut = self.path.ran.last_mut().and_then(|it| it.cut.as_mut()).ok_or(MISFIT)?;
                cut.stores.extend(place.values().into_iter().map(|value| (at, value)));
            }
            (StepKind::Fell | StepKind::Value, _) => {
                self.begin(at)?;
                self.current()?.values = place.values();
                (self.next, self.has_begun) = (at + 1, false);
            }
            (StepKind::Arrived | StepKind::Cut, _) => {
                self.go_to(at)?;
                self.arrive(at, kind == StepKind::Cut)?;
            }
            (StepKind::Caught, _) => {
                self.raise()?;
                (self.next, self.has_begun) = (at, false);
                let caught = self.caught.take();
                let handler = self.current()?;
                (handler.is_handler, handler.caught) = (true, caught);
            }
        }
        if !matches!(kind, StepKind::Left | StepKind::LeftWith) {
            (self.caught, self.since_ns) = (None, self.now.ns);
            self.place_other_writes();
        }
        Ok(())
    }

    fn end(&mut self, exit: Option<Kind>) -> Result<(), &'static str> {
        match exit {
            None => Err(UNFINISHED),
            // A constructor's superclass has thrown, or the stack has overflowed.
            Some(_) if self.is_cut => Err(LOST),
            Some(Kind::Throw) => self.raise(),
            // Another thread has taken its coroutine over.
            Some(_) if self.path.call.is_exit_inferred() => Err(LOST),
            Some(_) => {
                self.go_until(|replay| replay.operation_of_next() == Some(Operation::Return))?;
                self.current().map(drop)
            }
        }
    }

    /// The last on the path, which is begun now if the one before has ended.
    fn current(&mut self) -> Result<&mut Ran, &'static str> {
        if !self.has_begun && !self.is_cut {
            self.operation_of_next().ok_or(MISFIT)?;
            self.push(self.next);
            self.has_begun = true;
        }
        self.path.ran.last_mut().ok_or(MISFIT)
    }

    /// The first call after a step or the entry has no step of its own, if nothing but plain code on its line lies between.
    fn call_after_step(&self) -> Option<u32> {
        use Operation::{Call, Condition, DynamicCall, Jump, Return, Switch, Throw};
        (!self.has_begun && !self.is_cut).then_some(())?;
        let (flow, line) = (&self.path.flow, self.path.flow.instructions.get(self.next as usize)?.line);
        let is_join = |at: u32| at > self.next && flow.instructions.iter().any(|it| it.targets.contains(&at));
        let stops = |(at, it): &(u32, &Instruction)| {
            it.has_value
                || it.line != line
                || is_join(*at)
                || matches!(it.operation(), Call | Condition | DynamicCall | Jump | Return | Switch | Throw)
        };
        let (at, stop) = (self.next..).zip(&flow.instructions[self.next as usize..]).find(stops)?;
        (stop.operation() == Call && stop.line == line && !is_join(at)).then_some(at)
    }

    fn begin(&mut self, instruction: u32) -> Result<(), &'static str> {
        self.go_to(instruction)?;
        self.current().map(drop)
    }

    fn go_to(&mut self, instruction: u32) -> Result<(), &'static str> {
        self.go_until(|replay| replay.next == instruction)
    }

    /// Runs the instructions that leave no step. A switch must lead straight there.
    fn go_until(&mut self, is_there: impl Fn(&Self) -> bool) -> Result<(), &'static str> {
        for _ in 0..=self.path.flow.instructions.len() {
            if is_there(self) {
                return Ok(());
            }
            self.current()?;
            self.has_begun = false;
            let instruction = &self.path.flow.instructions[self.next as usize];
            self.next = match (instruction.operation(), &instruction.targets[..]) {
                _ if instruction.has_value => return Err(MISFIT),
                (Operation::Return | Operation::Throw, _) => return Err(MISFIT),
                (Operation::Condition | Operation::Jump, [target]) => *target,
                (Operation::Switch, targets) => {
                    let targets = targets.to_vec();
                    let mut taken = targets.into_iter().map(|target| {
                        self.next = target;
                        is_there(self)
                    });
                    return taken.any(|is_it| is_it).then_some(()).ok_or(MISFIT);
                }
                _ => self.next + 1,
            };
        }
        Err(MISFIT)
    }

    fn operation_of_next(&self) -> Option<Operation> {
        self.path.flow.instructions.get(self.next as usize).map(|it| it.operation())
    }

    fn resume(&mut self) -> Result<(), &'static str> {
        let Path { ran, flow, .. } = &self.path;
        let at =
            |index: usize| Some(Resumption { ran: index, rejoins_at: rejoining_place(flow, ran[index].instruction)? });
        self.resumption = Some((0..ran.len()).rev().find_map(at).ok_or(MISFIT)?);
        (self.next, self.has_begun) = (0, false);
        Ok(())
    }

    /// Takes back what the state machine has run.
    fn rejoin(&mut self, resumption: Resumption) {
        self.path.ran.truncate(resumption.ran + 1);
        self.path.ran[resumption.ran].has_suspended = true;
        (self.pass, self.resumption) = (self.path.ran[resumption.ran].pass, None);
    }

    /// The exception arose on the line of the latest step, or in the call that had suspended.
    fn raise(&mut self) -> Result<(), &'static str> {
        if let Some(resumption) = self.resumption {
            self.rejoin(resumption);
            self.path.ran[resumption.ran].threw = true;
            return Ok(());
        }
        let line = |at: u32| self.path.flow.instructions.get(at as usize).map(|it| it.line);
        let ended = self.path.ran.last().filter(|last| !self.has_begun && last.instruction + 1 == self.next);
        let is_told_by_last = ended.is_some_and(|last| last.cut.is_none() && line(last.instruction) != line(self.next));
        if is_told_by_last && !self.has_arrived {
            self.path.ran.last_mut().ok_or(MISFIT)?.threw = true;
        } else {
            self.current()?.threw = true;
        }
        Ok(())
    }

    fn arrive(&mut self, instruction: u32, is_cut: bool) -> Result<(), &'static str> {
        self.has_arrived = true;
        let Some(of_loop) = self.path.flow.loops.iter().position(|it| it.first == instruction) else {
            return (!is_cut).then_some(()).ok_or(MISFIT);
        };
        self.leave_passes_without(instruction);
        let last = self.pass.map(|pass| self.path.passes[pass]).filter(|last| last.of_loop == of_loop);
        let (number, outer) = last.map_or((1, self.pass), |last| (last.number + 1, last.outer));
        self.path.passes.push(Pass { of_loop, number, outer });
        self.pass = Some(self.path.passes.len() - 1);
        if is_cut {
            self.push(instruction);
            self.path.ran.last_mut().ok_or(MISFIT)?.cut = Some(Cut { of_loop, passes: None, stores: Vec::new() });
            self.is_cut = true;
        }
        Ok(())
    }

    fn leave_loop(&mut self, next: u32, passes: Option<&Value>) -> Result<(), &'static str> {
        let (Some(Ran { instruction, cut: Some(cut), .. }), Some(&Value::Scalar(Scalar::Long(passes)))) =
            (self.path.ran.last_mut(), passes)
        else {
            return Err(MISFIT);
        };
        (*instruction, cut.passes) = (next.min(self.path.flow.loops[cut.of_loop].last), Some(passes as u64));
        // What follows belongs to the last pass.
        let pass = &mut self.path.passes[self.pass.ok_or(MISFIT)?];
        pass.number = (pass.number - 1).saturating_add(passes.try_into().unwrap_or(u32::MAX));
        (self.next, self.has_begun, self.is_cut, self.since_ns) = (next, false, false, self.now.ns);
        Ok(())
    }

    fn leave_passes_without(&mut self, instruction: u32) {
        let Path { passes, flow, .. } = &self.path;
        let mut open = std::iter::successors(self.pass, |&pass| passes[pass].outer);
        self.pass = open.find(|&pass| flow.loops[passes[pass].of_loop].instructions().contains(&instruction));
    }

    fn push(&mut self, instruction: u32) {
        self.resumption.filter(|it| it.rejoins_at == instruction).into_iter().for_each(|it| self.rejoin(it));
        self.leave_passes_without(instruction);
        self.has_arrived = false;
        let (flow, mut ran) = (&self.path.flow, Ran::default());
        let code = &flow.instructions[instruction as usize];
        if let (Operation::PutField, Some(field)) = (code.operation(), flow.member_of(code)) {
            let is_its = |write: &Written| {
                let (site, place) = site(self.definitions, write.site);
                site.field_name == field.name && place.line == code.line
            };
            ran.writes.extend(self.writes.iter().position(is_its).map(|index| self.writes.remove(index)));
        }
        self.path.ran.push(Ran { instruction, pass: self.pass, since_ns: self.since_ns, until: self.now, ..ran });
    }

    /// Those by reflection or through a handle, and those just before an exception.
    fn place_other_writes(&mut self) {
        for write in std::mem::take(&mut self.writes) {
            let line = site(self.definitions, write.site).1.line;
            if let Some(ran) = (0..self.path.ran.len()).rfind(|&ran| self.path.line(ran) == line) {
                self.path.ran[ran].writes.push(write);
            }
        }
    }
}
