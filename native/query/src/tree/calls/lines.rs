//! The line that made a call, the line that it left by, and the line that threw. Where one is not certain there is none.

use std::io;
use std::rc::Rc;

use calltape_format::definition::Lack;
use calltape_format::event::Kind;
use calltape_format::{CallId, SiteId, StepKind, TypeId};

use super::stand::{Latest, Stand};
use super::{End, Place};
use crate::tree::definitions::site;
use crate::{Call, Reader, Recording};

/// The way back from the end of a `finally` block to its start is followed for so many steps.
const MAX_STEPS_BACK: usize = 1000;
const STACK_OVERFLOW: &str = "java.lang.StackOverflowError";

#[derive(Clone, Copy)]
pub struct ExitLine {
    pub line: u32,
    /// It threw, or its method returns on other lines too.
    pub is_telling: bool,
}

impl Reader {
    /// The line that a call around this one was on: by default its parent, which may have handed it off.
    pub fn call_line(&self, call: &Call, around: Option<CallId>) -> io::Result<Option<u32>> {
        if !self.has_flows() {
            return Ok(None);
        }
        let (mut recording, mut place, mut open) = (Rc::clone(&call.recording), call.entry.clone(), call.depth - 1);
        while open < recording.top_depth() || around.is_some_and(|it| it.recording != recording.id) {
            let Some(hand_off) = self.hand_off_of(&recording)? else { return Ok(None) };
            (recording, place) = hand_off;
            open = place.depth();
        }
        let mut stand = self.stand_before(&recording, &place, open, open)?;
        if let Some(around) = around.filter(|&around| stand.as_ref().is_none_or(|it| it.call != around)) {
            let Some((_, depth)) = self.entry_of(&recording, around.number)? else { return Ok(None) };
            stand = self.stand_before(&recording, &place, open, depth)?.filter(|it| it.call == around);
        }
        Ok(stand.and_then(|stand| stand.line()))
    }

    fn hand_off_of(&self, branch: &Recording) -> io::Result<Option<(Rc<Recording>, Place)>> {
        let Some(link) = branch.link.filter(|link| !link.is_request) else { return Ok(None) };
        let parent = self.known_recording(link.parent)?;
        let place = self.place_of_event(&parent, link.position - 1)?;
        Ok(place.filter(|it| it.event().code.kind() == Kind::HandOff).map(|place| (parent, place)))
    }

    pub fn exit_line(&self, call: &Call) -> io::Result<Option<ExitLine>> {
        let End::Exit(exit) = &call.end else { return Ok(None) };
        let Some(lines) = self.lines_of(&call.entry).filter(|_| !call.is_exit_inferred()) else { return Ok(None) };
        let has_thrown = exit.event().code.kind() == Kind::Throw;
        let stand = || self.stand_before(&call.recording, exit, call.depth, call.depth);
        let instruction = match lines.returns[..] {
            _ if has_thrown => stand()?.filter(|_| !self.may_have_lost_steps(exit)).and_then(|it| it.instruction()),
            _ if lines.is_rewritten => None,
            [only] => Some(only),
            _ => stand()?.and_then(|it| it.instruction()).filter(|it| lines.returns.binary_search(it).is_ok()),
        };
        let line = instruction.and_then(|instruction| lines.line(instruction));
        Ok(line.map(|line| ExitLine { line, is_telling: has_thrown || lines.returns_on_several_lines() }))
    }

    /// The line of a call on which an exception arose. Takes the number of its throw or catch in there.
    pub(crate) fn throwing_line(&self, call: &Call, event: u64) -> io::Result<Option<u32>> {
        Ok(self.arising(call, event)?.and_then(|stand| stand.line()))
    }

    /// Whether a call's later throw or catch is known not to pass on what it took in an earlier catch.
    pub(crate) fn throws_anew(&self, call: &Call, catch: u64, later: u64) -> io::Result<bool> {
        let Some((first, second)) = self.arising(call, catch)?.zip(self.arising(call, later)?) else {
            return Ok(false);
        };
        let may_rethrow = second.lines.as_ref().zip(second.line()).is_none_or(|(it, line)| it.may_rethrow_on(line));
        Ok(first.latest.event() != second.latest.event() && !may_rethrow)
    }

    /// Where the call stood when an exception arose, before any handler that passed it on.
    fn arising(&self, call: &Call, event: u64) -> io::Result<Option<Stand>> {
        let Some(place) = self.place_of_event(&call.recording, event)? else { return Ok(None) };
        let is_catch = place.event().code.kind() == Kind::Catch;
        if self.may_have_lost_steps(&place) || !is_catch && call.is_exit_inferred() {
            return Ok(None);
        }
        let mut stand = if is_catch { self.before_catch(call, &place)? } else { self.stand_in(call, event)? };
        while let Some((lines, instruction)) = stand.as_ref().and_then(|it| it.lines.clone().zip(it.instruction())) {
            let line = lines.line(instruction);
            let mut around = lines.rethrows.iter().filter(|it| (it.handler..=it.at).contains(&instruction));
            match around.find(|it| instruction >= it.certain_from || lines.line(it.at) == line) {
                None => return Ok(stand),
                Some(it) if instruction >= it.certain_from => stand = self.before_handler(call, stand, it.handler)?,
                Some(_) => break,
            }
        }
        Ok(None)
    }

    /// The steps that tell where the call stood follow the catch, up to that of its handler. A cut loop lacks that one.
    fn before_catch(&self, call: &Call, catch: &Place) -> io::Result<Option<Stand>> {
        let handler_line = site(self.definitions(), SiteId(catch.event().subject)).1.line;
        for number in catch.number(&call.recording) + 1.. {
            let Some(step) = self.place_of_event(&call.recording, number)?.and_then(|it| it.event().step()) else {
                break;
            };
            match step.kind {
                StepKind::At | StepKind::Left | StepKind::LeftWith => {}
                StepKind::Caught
                    if self.lines_of(&call.entry).and_then(|it| it.line(step.instruction)) == Some(handler_line) =>
                {
                    return self.stand_in(call, number);
                }
                _ => break,
            }
        }
        Ok(None)
    }

    /// Goes back to where the call stood when an exception last brought it to this handler.
    fn before_handler(&self, call: &Call, mut stand: Option<Stand>, handler: u16) -> io::Result<Option<Stand>> {
        for _ in 0..MAX_STEPS_BACK {
            let Some(Latest::Step(step, number)) = stand.map(|it| it.latest) else { break };
            stand = self.stand_in(call, number)?;
            match step.kind {
                StepKind::Caught if step.instruction == handler => return Ok(stand),
                StepKind::Cut | StepKind::Left => break,
                _ => {}
            }
        }
        Ok(None)
    }

    /// Just before an event of its own, which is no entry.
    fn stand_in(&self, call: &Call, event: u64) -> io::Result<Option<Stand>> {
        let Some(place) = self.place_of_event(&call.recording, event)? else { return Ok(None) };
        Ok(self.stand_before(&call.recording, &place, call.depth, call.depth)?.filter(|it| it.call == call.id))
    }

    /// On a full stack a probe may fail, and no event marks where. Takes a throw or a catch.
    fn may_have_lost_steps(&self, place: &Place) -> bool {
        let definitions = self.definitions();
        let is_overflow = |id: TypeId| definitions.types.get(&id).is_some_and(|it| it.name == STACK_OVERFLOW);
        definitions.notes.iter().any(|note| note.lack() == Lack::Steps)
            && place.at().values().next().and_then(|it| it.reference()).is_none_or(|it| is_overflow(it.type_id))
    }
}
