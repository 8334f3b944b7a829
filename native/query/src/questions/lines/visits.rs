//! A path as the lines that it went through.

use std::io;
use std::ops::Range;

use calltape_format::CallId;
use calltape_format::definition::{Instruction, Member, Operation};
use calltape_format::value::Value;
use serde::Serialize;
use ts_rs::TS;

use super::notes::{Note, NoteKind};
use super::path::{Cut, Path, Ran, Written};
use crate::render::json::ValueJson;
use crate::render::{self, CallText, Detail, Renderer};
use crate::text::{is_zero, plural, simple_name};
use crate::{Outcome, Reader};

/// Compilers call these on their own.
const PLUMBING: [&str; 6] =
    ["$", "access$", "kotlin.coroutines.", "kotlin.jvm.internal.", "kotlin.Result", "scala.runtime."];

/// One time that a line ran.
#[derive(Default, Serialize, TS)]
pub struct Visit {
    /// Zero in a class without line numbers.
    pub line: u32,
    /// Where the code that Kotlin has inlined on this line was written, such as `Lists.kt:12`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub inlined_from: Option<String>,
    /// For each loop around it, the outermost first: the number of its pass, from 1.
    pub iterations: Vec<u32>,
    /// It stands for so many passes of a loop that were not kept. Its stores are the values with which that was left.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub passes_left_out: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub caught: Option<String>,
    pub stores: Vec<Store>,
    pub elements: Vec<Element>,
    pub calls: Vec<Callee>,
    /// The recorded calls that are not listed.
    #[serde(skip_serializing_if = "is_zero")]
    #[ts(as = "Option<_>", optional)]
    pub more_calls: u64,
    /// If it has a condition or a switch: the line that came next.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub went_to: Option<u32>,
    /// `returned` or `threw`, if this line did.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub outcome: Option<&'static str>,
    /// All that happened on it in words, in its order.
    pub notes: Vec<Note>,
    /// Where it begins in the call's path.
    #[serde(skip)]
    pub(crate) first_ran: usize,
    #[serde(skip)]
    pub(crate) last_callee: Option<CallId>,
}

#[derive(Serialize, TS)]
pub struct Store {
    pub name: String,
    /// For asking `why` about this very store. Nothing for a value with which a loop was left.
    pub at: Option<usize>,
    value: ValueJson<'static>,
}

/// A store to an array.
#[derive(Serialize, TS)]
pub struct Element {
    pub array: String,
    pub index: String,
    value: ValueJson<'static>,
}

#[derive(Serialize, TS)]
pub struct Callee {
    /// Nothing for a call of the JDK's, and for one that has no row.
    pub id: Option<String>,
    pub class: String,
    pub method: String,
    /// The first argument of a call of the JDK's such as `get`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    key: Option<ValueJson<'static>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    result: Option<ValueJson<'static>>,
}

pub(super) fn of(reader: &Reader, path: &Path) -> io::Result<Vec<Visit>> {
    let place = |ran: usize| (path.line(ran), &path.instruction(ran).inlined_from);
    let goes_on = |&last: &usize, &ran: &usize| {
        let (Ran { pass, cut, is_handler, .. }, last_ran) = (&path.ran[ran], &path.ran[last]);
        // The way out of a loop often lies on its line.
        let begins_pass = *pass > last_ran.pass;
        place(last) == place(ran) && !begins_pass && !is_handler && cut.is_none() && last_ran.cut.is_none()
    };
    let all: Vec<_> = (0..path.ran.len()).collect();
    let visit = |ran: &[usize]| Builder { reader, path, visit: Visit::default() }.of(ran[0]..ran[0] + ran.len());
    let mut visits = all.chunk_by(goes_on).map(visit).collect::<io::Result<Vec<_>>>()?;
    // Kotlin's checks of arguments come before the first line.
    visits.retain(|visit| visit.line != 0 || !visit.notes.is_empty());
    Ok(visits)
}

struct Builder<'a> {
    reader: &'a Reader,
    path: &'a Path,
    visit: Visit,
}

impl Builder<'_> {
    fn of(mut self, span: Range<usize>) -> io::Result<Visit> {
        let (path, first) = (self.path, self.path.instruction(span.start));
        (self.visit.line, self.visit.first_ran) = (first.line, span.start);
        self.visit.inlined_from = first.inlined_from.as_ref().map(|it| format!("{}:{}", it.source_file, it.line));
        self.visit.iterations = path.iterations(span.start);
        for ran in span.clone() {
            match &path.ran[ran].cut {
                Some(cut) => self.add_cut(ran, cut)?,
                None => self.add(ran)?,
            }
        }
        self.add_ending(span);
        Ok(self.visit)
    }

    fn add(&mut self, at: usize) -> io::Result<()> {
        let (path, ran) = (self.path, &self.path.ran[at]);
        if !path.is_in_body(at) && ran.callees.count == 0 {
            return Ok(());
        }
        if let Some(exception) = &ran.caught {
            self.visit.caught = Some(self.renderer().text(exception, Detail::Full));
            self.note(NoteKind::Caught, format!("caught {}", self.brief(exception)));
        }
        ran.callees.listed().try_for_each(|callee| self.add_callee(callee))?;
        self.add_more_calls(ran);
        match (path.instruction(at).operation(), &ran.values[..], path.member(at)) {
            (Operation::Store | Operation::Increment, [value], _) => {
                self.add_store(path.name_of_local(path.instruction(at)), value, Some(at));
            }
            (Operation::StoreElement, [value, array, index], _) => {
                let array = self.name_of_first_operand(at).unwrap_or_else(|| self.renderer().name(array));
                let index = self.brief(index);
                self.note(NoteKind::Stored, format!("{array}[{index}] = {}", self.brief(value))).at = Some(at);
                self.visit.elements.push(Element { array, index, value: self.json(value) });
            }
            (Operation::Call, [result, key @ ..], Some(callee))
                if path.value(at).is_some() && !self.has_row(ran, callee)? =>
            {
                self.add_call_of_jdk(at, callee, key.first(), result);
            }
            (Operation::Call, [], Some(callee)) if ran.callees.count == 0 && !ran.threw => self.add_unrecorded(callee),
            _ => {}
        }
        if ran.has_suspended {
            self.note(NoteKind::Called, "suspended, and went on".to_owned());
        }
        // A write by reflection or through a handle has no instruction of its own.
        let is_own_write = path.operation(at) == Some(Operation::PutField) && ran.writes.len() == 1;
        for Written { site, object, value, .. } in &ran.writes {
            let text = render::write(*site, [object, value], self.reader.definitions(), Detail::Brief);
            self.note(NoteKind::Stored, text).at = is_own_write.then_some(at);
        }
        Ok(())
    }

    fn add_cut(&mut self, at: usize, cut: &Cut) -> io::Result<()> {
        let (path, ran) = (self.path, &self.path.ran[at]);
        self.visit.passes_left_out = Some(cut.passes.unwrap_or(0));
        self.note(
            NoteKind::LeftOut,
            match cut.passes {
                Some(_) => "passes up to this one are not kept; it was left with".to_owned(),
                None => "passes from this one on are not kept, and the tape does not have the loop's end".to_owned(),
            },
        );
        let first = path.flow.loops[cut.of_loop].first;
        for (store, value) in &cut.stores {
            let store = path.instruction_at(*store);
            // Another variable may have had that slot in an earlier pass.
            let is_in_scope = path.flow.variable_of(store).is_none_or(|stored| {
                let entries =
                    path.flow.variables.iter().filter(|it| (it.slot, &it.name) == (stored.slot, &stored.name));
                entries
                    .map(|it| it.start..=it.end)
                    .any(|scope| scope.contains(&ran.instruction) || scope.contains(&first))
            });
            if is_in_scope {
                self.add_store(path.name_of_local(store), value, None);
            }
        }
        if let Some(last) = ran.callees.last {
            self.visit.more_calls = ran.callees.count - 1;
            self.note(NoteKind::LeftOut, format!("the last of their {}:", plural(ran.callees.count, "recorded call")));
            self.add_callee(last)?;
        }
        Ok(())
    }

    fn add_store(&mut self, name: String, value: &Value, at: Option<usize>) {
        self.note(NoteKind::Stored, format!("{name} = {}", self.brief(value))).at = at;
        self.visit.stores.push(Store { name, at, value: self.json(value) });
    }

    fn add_callee(&mut self, id: CallId) -> io::Result<()> {
        let (call, definitions) = (self.reader.seen(id)?, self.reader.definitions());
        self.visit.last_callee = Some(id);
        let (method, id) = (call.method(definitions), self.reader.id(id));
        let result =
            if let Outcome::Returned(result) = call.outcome() { result.map(|it| self.json(&it)) } else { None };
        self.note(NoteKind::Called, format!("{id} {}", CallText::of(&call, definitions))).id = Some(id.clone());
        let (class, method) = (method.class.clone(), method.name.clone());
        self.visit.calls.push(Callee { id: Some(id), class, method, key: None, result });
        Ok(())
    }

    fn add_more_calls(&mut self, ran: &Ran) {
        if let more @ 1.. = ran.callees.count - ran.callees.listed().count() as u64 {
            self.visit.more_calls += more;
            let note = Note::new(NoteKind::LeftOut, &format!("… {}", plural(more, "more call")));
            self.visit.notes.insert(self.visit.notes.len() - 1, note);
        }
    }

    /// An interface of the JDK's may have led to woven code.
    fn has_row(&self, ran: &Ran, callee: &Member) -> io::Result<bool> {
        let Some(last) = ran.callees.last.filter(|_| ran.callees.count == 1) else { return Ok(false) };
        Ok(self.reader.seen(last)?.method(self.reader.definitions()).name == callee.name)
    }

    fn add_call_of_jdk(&mut self, at: usize, callee: &Member, key: Option<&Value>, result: &Value) {
        let (instruction, name) = (self.path.instruction(at), &callee.name);
        let target = self.name_of_first_operand(at).filter(|_| instruction.has_receiver());
        let further = instruction.operands.len() > usize::from(instruction.has_receiver()) + usize::from(key.is_some());
        let arguments: Vec<_> =
            key.map(|key| self.brief(key)).into_iter().chain(further.then(|| "…".to_owned())).collect();
        let target = target.unwrap_or_else(|| simple_name(&callee.class));
        let text = format!("{target}.{name}({}) → {}", arguments.join(", "), self.brief(result));
        self.note(NoteKind::Called, text).at = Some(at);
        let (key, result) = (key.map(|key| self.json(key)), Some(self.json(result)));
        self.visit.calls.push(Callee { id: None, class: callee.class.clone(), method: name.clone(), key, result });
    }

    fn add_unrecorded(&mut self, callee: &Member) {
        let is_plumbing =
            PLUMBING.iter().any(|start| callee.name.starts_with(start) || callee.class.starts_with(start));
        let makes_machine =
            callee.name == "<init>" && callee.descriptor.ends_with("Lkotlin/coroutines/Continuation;)V");
        if !callee.is_jdks() && !is_plumbing && !makes_machine {
            let class = simple_name(&callee.class);
            let name =
                if callee.name == "<init>" { format!("new {class}") } else { format!("{class}.{}", callee.name) };
            self.note(NoteKind::Called, format!("{name}(…) has no row"));
            let (class, method) = (callee.class.clone(), callee.name.clone());
            self.visit.calls.push(Callee { id: None, class, method, key: None, result: None });
        }
    }

    fn add_ending(&mut self, span: Range<usize>) {
        let (path, last) = (self.path, span.end - 1);
        let is_last = span.end == path.ran.len() && path.lack.is_none();
        let decided = span.clone().rfind(|&ran| path.decides(ran));
        let which = decided.and_then(|ran| self.which_test(ran)).unwrap_or_default();
        if path.ran[last].threw {
            self.visit.outcome = Some("threw");
            let caught = path.ran.get(span.end).and_then(|handler| handler.caught.clone());
            let thrown =
                if let (true, Outcome::Threw(it)) = (is_last, path.call.outcome()) { Some(it) } else { caught };
            let text = thrown.map_or("threw".to_owned(), |exception| format!("threw {}", self.brief(&exception)));
            self.note(NoteKind::Threw, text).ends_call = is_last;
        } else if let (true, Outcome::Returned(result)) = (is_last, path.call.outcome()) {
            self.visit.outcome = Some("returned");
            let result = result.map(|result| format!(" {}", self.brief(&result))).unwrap_or_default();
            self.note(NoteKind::Returned, format!("returned{result}{which}")).ends_call = !result.is_empty();
        } else if decided.is_some() && span.end < path.ran.len() && self.visit.line != 0 {
            let next = &path.ran[span.end];
            let next = next.cut.as_ref().map_or(next.instruction, |cut| path.flow.loops[cut.of_loop].first);
            let line = path.instruction_at(next).line;
            self.visit.went_to = Some(line);
            if line != self.visit.line {
                self.note(NoteKind::Went, format!("went to line {line}{which}"));
            }
        }
    }

    /// Says which of the tests on its line a condition is, if there are several.
    fn which_test(&self, ran: usize) -> Option<String> {
        let (instructions, at) = (&self.path.flow.instructions, self.path.ran[ran].instruction as usize);
        let tests = |side: &mut dyn Iterator<Item = &Instruction>| {
            let on_line = side.take_while(|it| it.line == self.visit.line);
            on_line.filter(|it| it.operation() == Operation::Condition).count()
        };
        let (before, after) = (tests(&mut instructions[..=at].iter().rev()), tests(&mut instructions[at + 1..].iter()));
        let is_one_of_several = self.path.operation(ran) == Some(Operation::Condition) && before + after > 1;
        (is_one_of_several && self.visit.line != 0).then(|| format!(", after test {before} of {}", before + after))
    }

    /// Of the local or the field that it was taken from.
    fn name_of_first_operand(&self, at: usize) -> Option<String> {
        let source = self.path.instruction(self.path.source(at, 0)?);
        match source.operation() {
            Operation::Load => Some(self.path.flow.variable_of(source)?.name.clone()),
            Operation::GetField => Some(self.path.flow.member_of(source)?.name.clone()),
            _ => None,
        }
    }

    fn note(&mut self, kind: NoteKind, text: String) -> &mut Note {
        self.visit.notes.push(Note::new(kind, &text));
        self.visit.notes.last_mut().expect("it was just added")
    }

    fn renderer(&self) -> Renderer<'_> {
        Renderer(self.reader.definitions())
    }

    fn brief(&self, value: &Value) -> String {
        self.renderer().text(value, Detail::Brief)
    }

    fn json(&self, value: &Value) -> ValueJson<'static> {
        ValueJson::of(value, self.renderer()).into_owned()
    }
}
