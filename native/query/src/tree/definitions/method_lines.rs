//! The little of a method's flow that it takes to name a line.

use std::ops::Range;

use calltape_format::definition::{Flow, Instruction, Member, Method, Operation};

/// The classes that Mockito and MockK call from the code that they add to a method.
const MOCK_DISPATCHERS: [&str; 2] = [".MockMethodDispatcher", ".JvmMockKDispatcher"];
/// What that code calls for a mock's answer. A tape does not know every mock, such as those of `mockConstruction`.
const MOCKS_ANSWER: &str = "java.util.concurrent.Callable";
const NOP: u32 = 0;

pub(crate) struct MethodLines {
    /// By instruction.
    lines: Vec<u32>,
    /// Its return instructions, in order.
    pub returns: Vec<u16>,
    pub rethrows: Vec<Rethrow>,
    /// The lines that throw a local or a result, either of which may be what the method has caught.
    passing_lines: Vec<u32>,
    /// A mocking library has rewritten it. It then leaves by one added return, which has no line of its own.
    pub is_rewritten: bool,
}

/// The end of a handler that passes its exception on, as one for `finally` or `synchronized` does.
pub(crate) struct Rethrow {
    pub handler: u16,
    /// From this instruction on nothing else can throw.
    pub certain_from: u16,
    pub at: u16,
}

impl MethodLines {
    pub fn of(method: &Method) -> Option<Self> {
        let flow = method.flow()?;
        let all = |operation| {
            let numbered = (0..=u16::MAX).zip(&flow.instructions);
            numbered.filter(move |(_, it)| it.operation() == operation).map(|(index, _)| index)
        };
        let is_rewritten = flow.members.iter().any(is_mock_dispatcher);
        let asks_mock = |it| is_rewritten && flow.member_of(it).is_some_and(|it| it.class == MOCKS_ANSWER);
        let instruction = |index: u32| flow.instructions.get(index as usize);
        let is_field = |&source: &u32| instruction(source).is_some_and(|it| it.operation() == Operation::GetField);
        let throws_field = |throw: &Instruction| {
            throw.operands.iter().all(|it| !it.sources.is_empty() && it.sources.iter().all(is_field))
        };
        let throws = all(Operation::Throw).filter_map(|at| instruction(at.into()));
        Some(MethodLines {
            passing_lines: throws.filter(|it| !throws_field(it)).map(|it| it.line).collect(),
            lines: flow.instructions.iter().map(|it| if asks_mock(it) { 0 } else { it.line }).collect(),
            returns: all(Operation::Return).collect(),
            rethrows: all(Operation::Throw).filter_map(|at| Rethrow::at(at, &flow)).collect(),
            is_rewritten,
        })
    }

    pub fn line(&self, instruction: u16) -> Option<u32> {
        self.lines.get(usize::from(instruction)).copied().filter(|&line| line != 0)
    }

    pub fn may_rethrow_on(&self, line: u32) -> bool {
        self.passing_lines.contains(&line)
    }

    pub fn returns_on_several_lines(&self) -> bool {
        self.returns.windows(2).any(|pair| self.line(pair[0]) != self.line(pair[1]))
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.lines[..]) + size_of_val(&self.returns[..])
    }
}

impl Rethrow {
    fn at(at: u16, flow: &Flow) -> Option<Self> {
        use Operation::{Constant, Load, Lock, Shuffle, Store};
        let (before, [throw, ..]) = flow.instructions.split_at(at.into()) else { return None };
        let [source] = throw.operands.first()?.sources[..] else { return None };
        let load = before.get(source as usize).filter(|it| it.operation() == Load)?;
        let handler = before.iter().rposition(|it| it.operation() == Store && it.slot == load.slot)?;
        let is_harmless = |it: &&Instruction| matches!(it.operation(), Constant | Load | Lock | Shuffle | Store);
        let harmless = before[handler..].iter().rev().take_while(is_harmless).count() as u16;
        let stores_exception = before[handler].operands.iter().all(|operand| operand.sources.is_empty());
        stores_exception.then_some(Rethrow { handler: handler as u16, certain_from: at - harmless, at })
    }
}

fn is_mock_dispatcher(member: &Member) -> bool {
    MOCK_DISPATCHERS.iter().any(|end| member.class.ends_with(end))
}

/// For a method that a mocking library has rewritten. A mock jumps over the body, to the advice that asks for its answer.
pub(crate) fn body_within_advice(flow: &Flow) -> Option<Range<u32>> {
    flow.members.iter().any(is_mock_dispatcher).then_some(())?;
    let asks = |it: &Instruction| flow.member_of(it).is_some_and(|it| it.class == MOCKS_ANSWER);
    let answer = flow.instructions.iter().rposition(asks)? as u32;
    let jumps = || (0..answer).zip(&flow.instructions).filter(|(_, it)| it.operation() == Operation::Jump);
    let end = jumps().filter_map(|(_, it)| it.targets.first().copied()).filter(|&target| target <= answer).max()?;
    let start = jumps().find(|(_, it)| it.targets == [end])?.0 + 1;
    Some(start + copies_at(flow, start)..end)
}

/// The advice copies the receiver and the arguments to higher slots, and ends that with a `nop`.
fn copies_at(flow: &Flow, start: u32) -> u32 {
    let rest = &flow.instructions[start as usize..];
    let copies = rest.iter().take_while(|it| is_copying(it)).count();
    if rest.get(copies).is_some_and(|it| it.opcode == NOP) { copies as u32 } else { 0 }
}

fn is_copying(instruction: &Instruction) -> bool {
    matches!(instruction.operation(), Operation::Load | Operation::Store)
}

/// Where the advice before this body has put the receiver, which has no name there.
pub(crate) fn slot_of_receiver(flow: &Flow, body: &Range<u32>) -> u32 {
    let before = &flow.instructions[..body.start as usize];
    let copies = before.iter().rev().take_while(|it| is_copying(it)).count();
    before[before.len() - copies..].get(1).map_or(0, |store| store.slot)
}
