//! Follows secrets through a method's data flow. A local that holds a piece of a password has no name that says so, and
//! the JDK's call that reads a password comes before the store that names it.

use std::collections::BTreeSet;

use calltape_format::definition::{Flow, Instruction, Member, Method, Operation};
use calltape_names::parameter_descriptors;
use calltape_secrets::{Clue, Secrecy, SecretNames, Selected, Signature};

/// The JDK's methods that put their arguments into their receiver's text.
const FILLING: [&str; 6] = ["<init>", "add", "append", "insert", "update", "write"];
/// Those that copy from their first operand into the array that is this one.
const COPYING: [(&str, usize); 3] = [("arraycopy", 2), ("getBytes", 3), ("getChars", 3)];
/// Those whose result holds their arguments as they are.
const HOLDING: [&str; 5] = ["asList", "of", "ofNullable", "singleton", "singletonList"];
/// The packages of the JDK's whose interfaces woven code implements.
const IMPLEMENTED: [&str; 2] = ["java.sql.", "javax."];
/// Those whose result tells nothing of what a value says.
const MEASURING: [&str; 6] = ["compareTo", "getClass", "indexOf", "lastIndexOf", "length", "size"];
const TEXTS: [&str; 4] = ["Ljava/lang/String;", "Ljava/lang/CharSequence;", "[C", "[B"];

/// What the value of an instruction has to do with secrets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trace {
    None,
    /// A name says that it is one.
    Named(Secrecy),
    /// It is made of one, or one is made of it.
    Related,
    /// It is an object of the JDK's making that is only passed on. The callee's row has it, by the callee's rules.
    Passed,
}

/// What tells of secrets besides a flow.
pub struct Clues<'a> {
    /// The constant texts of some instructions, in their order.
    pub keys: &'a [(usize, String)],
    /// Those of the flow's variables, as the class file has them.
    pub names: &'a [&'a str],
    pub selected: Selected,
    /// What a callee's own names say of its parameter with this index, if they are known.
    pub of_parameter: &'a dyn Fn(&Instruction, &Member, usize) -> Secrecy,
}

impl Clues<'_> {
    pub const NONE: Clues<'static> =
        Clues { keys: &[], names: &[], selected: Selected::NOTHING, of_parameter: &|_, _, _| Secrecy::None };
}

/// One for each instruction.
pub fn traces_of_secrets(secrets: &SecretNames, (method, flow): (&Method, &Flow), clues: &Clues<'_>) -> Vec<Trace> {
    let mut graph = Graph { secrets, method, flow, clues, edges: Vec::new(), sources: Vec::new(), sinks: Vec::new() };
    let named: Vec<_> = flow.instructions.iter().enumerate().map(|(at, it)| graph.judge(at, it)).collect();
    if !graph.sources.is_empty() || !graph.sinks.is_empty() {
        flow.instructions.iter().enumerate().for_each(|(at, instruction)| graph.link(at, instruction));
    }
    let (is_related, is_passed) = (graph.related(), passed_results(flow));
    // A call's key is recorded with its result.
    let has_related_argument = |at: usize| {
        let call: &Instruction = &flow.instructions[at];
        let mut key = call.operands.get(usize::from(call.has_receiver())).into_iter().flat_map(|it| &it.sources);
        call.operation() == Operation::Call
            && key.any(|&it| gives_object(flow, it) && is_related(Node::Value(it as usize)))
    };
    let trace = |(at, secrecy)| match secrecy {
        Secrecy::None if is_related(Node::Value(at)) || has_related_argument(at) => Trace::Related,
        Secrecy::None if is_passed[at] && secrets.hides_any() => Trace::Passed,
        Secrecy::None => Trace::None,
        _ => Trace::Named(secrecy),
    };
    named.into_iter().enumerate().map(trace).collect()
}

/// By instruction: whether its object goes into an argument of a call that may have a row, by way of no local.
fn passed_results(flow: &Flow) -> Vec<bool> {
    let mut is_passed = vec![false; flow.instructions.len()];
    // What an instruction takes was pushed before it.
    for (at, instruction) in flow.instructions.iter().enumerate().rev() {
        let has_row = |callee: &Member| !callee.is_jdks() || IMPLEMENTED.iter().any(|it| callee.class.starts_with(it));
        let goes_into = |operand: usize| {
            instruction
                .operands
                .get(operand)
                .is_some_and(|it| it.sources.iter().any(|&source| is_passed.get(source as usize) == Some(&true)))
        };
        let first = match (instruction.operation(), flow.member_of(instruction)) {
            (Operation::Call, Some(callee)) if has_row(callee) => usize::from(instruction.has_receiver()),
            (Operation::Call, Some(callee)) if callee.name == "<init>" && goes_into(0) => 1,
            (Operation::StoreElement, _) if goes_into(0) => 2,
            (Operation::Call | Operation::DynamicCall | Operation::Cast, _) if is_passed[at] => 0,
            _ => continue,
        };
        for &source in instruction.operands.iter().skip(first).flat_map(|operand| &operand.sources) {
            is_passed.get_mut(source as usize).into_iter().for_each(|it| *it = gives_object(flow, source));
        }
    }
    is_passed
}

fn gives_object(flow: &Flow, at: u32) -> bool {
    flow.instructions.get(at as usize).is_some_and(|maker| match flow.member_of(maker) {
        _ if maker.operation() == Operation::Compute => false,
        Some(member) => member.descriptor.rsplit(')').next().is_some_and(|of_type| of_type.len() > 1),
        None => maker.moved_type().is_none_or(|of_type| of_type.len() > 1),
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node<'f> {
    /// Of an instruction.
    Value(usize),
    /// By slot and name.
    Local(u32, &'f str),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    Same,
    /// Whatever is made may be all that the other says.
    MadeOfObject,
    MadeOfNumber,
}

struct Graph<'f> {
    secrets: &'f SecretNames,
    method: &'f Method,
    flow: &'f Flow,
    clues: &'f Clues<'f>,
    /// From where a value comes to where it goes.
    edges: Vec<(Node<'f>, Node<'f>, Link)>,
    /// What is made of these is hidden.
    sources: Vec<Node<'f>>,
    /// What these are made of is hidden, up to this kind of link.
    sinks: Vec<(Node<'f>, Link)>,
}

impl<'f> Graph<'f> {
    /// Notes what the names in an instruction tell, and returns what they say of its own value.
    fn judge(&mut self, at: usize, instruction: &'f Instruction) -> Secrecy {
        let (secrets, Method { class, name, descriptor, .. }) = (self.secrets, self.method);
        let (secrecy, of_type) = match (instruction.operation(), self.flow.member_of(instruction)) {
            (Operation::Call, Some(callee)) => (self.judge_call(at, instruction, callee), result_of(callee)),
            (Operation::GetField | Operation::PutField, Some(field)) => {
                (secrets.of_member(&field.class, &field.name), &*field.descriptor)
            }
            (Operation::Return, _) => {
                let signature = Signature::new(class, name, descriptor, &[]);
                (signature.of_result(secrets), signature.result)
            }
            _ => match instruction.variable.zip(self.flow.variable_of(instruction)) {
                Some((index, variable)) => (
                    secrets.of_member(class, self.clues.names.get(index as usize).unwrap_or(&&*variable.name)),
                    &*variable.descriptor,
                ),
                None => return Secrecy::None,
            },
        };
        match instruction.operation() {
            Operation::Store | Operation::PutField | Operation::Return => {
                self.add_sink(instruction, instruction.operands.len().wrapping_sub(1), secrecy, of_type);
            }
            // It may be filled here.
            Operation::Load | Operation::GetField if is_followed(secrecy, of_type) => {
                self.sinks.push((Node::Value(at), reach_of(secrecy)));
            }
            _ => {}
        }
        self.sources.extend(is_followed(secrecy, of_type).then_some(Node::Value(at)));
        secrecy
    }

    fn judge_call(&mut self, at: usize, call: &'f Instruction, callee: &Member) -> Secrecy {
        let signature = Signature::new(&callee.class, &callee.name, &callee.descriptor, &[]);
        let first = usize::from(call.has_receiver());
        let of_key = |source: &u32| {
            let found = self.clues.keys.binary_search_by_key(&(*source as usize), |(at, _)| *at).ok()?;
            Some(self.secrets.of_key(self.clues.keys[found].1.as_bytes()))
        };
        let by_key = call.operands.get(first).and_then(|key| key.sources.iter().filter_map(of_key).max());
        let (clue, selected) = (signature.clue(), self.clues.selected);
        let may_read_secret = match clue {
            Clue::Contents | Clue::Column { has_label: false, may_be_text: true } => selected.any(),
            // A stream may be read in any method, and a character at a time.
            _ if callee.class.starts_with("java.io.") && callee.name.starts_with("read") => selected.streams(),
            _ => selected.secrets() && clue.tells_of_result() && clue.asks_of_columns(),
        };
        let by_key = match clue {
            // Only the driver's row can tell which column it is.
            _ if may_read_secret && by_key.is_none_or(|it| it == Secrecy::None) => {
                self.sources.push(Node::Value(at));
                Secrecy::None
            }
            Clue::Column { .. } => by_key.unwrap_or(Secrecy::None),
            clue => by_key.filter(|_| clue.is_by_name()).unwrap_or(Secrecy::None),
        };
        for (index, of_type) in signature.parameters.iter().enumerate() {
            let by_name =
                signature.of_argument(self.secrets, index).max((self.clues.of_parameter)(call, callee, index));
            self.add_sink(call, first + index, if index > 0 { by_name.max(by_key) } else { by_name }, of_type);
        }
        signature.of_result(self.secrets).max(by_key)
    }

    fn add_sink(&mut self, taker: &Instruction, operand: usize, secrecy: Secrecy, of_type: &str) {
        if let Some(operand) = taker.operands.get(operand).filter(|_| is_followed(secrecy, of_type)) {
            self.sinks.extend(operand.sources.iter().map(|&source| (Node::Value(source as usize), reach_of(secrecy))));
        }
    }

    fn link(&mut self, at: usize, instruction: &'f Instruction) {
        let (value, local) = (Node::Value(at), self.local_of(instruction));
        let member = self.flow.member_of(instruction);
        match (instruction.operation(), member) {
            (Operation::Load | Operation::Increment, _) => self.edges.push((local, value, Link::Same)),
            (Operation::Store, _) => {
                self.link_operands(instruction, 0, value, true);
                self.edges.push((value, local, Link::Same));
            }
            (Operation::Cast, _) => self.link_operands(instruction, 0, value, true),
            (Operation::Compute | Operation::LoadElement, _) if !instruction.compares() => {
                self.link_operands(instruction, 0, value, instruction.narrows());
            }
            (Operation::StoreElement, _) => {
                self.link_operands(instruction, 1, value, false);
                self.link_operands(instruction, 2, value, true);
                for array in self.holders(instruction, 0) {
                    self.edges.extend([(value, array, Link::Same), (array, value, Link::MadeOfNumber)]);
                }
            }
            (Operation::Call | Operation::DynamicCall, Some(callee)) if callee.is_jdks() => {
                if !["Z", "V"].contains(&result_of(callee)) && !MEASURING.contains(&&*callee.name) {
                    self.link_operands(instruction, 0, value, callee.boxes() || HOLDING.contains(&&*callee.name));
                }
                let fills =
                    FILLING.contains(&&*callee.name) || callee.name == "put" && callee.class.starts_with("java.nio.");
                let copy = COPYING.iter().find(|(name, _)| *name == callee.name).map(|(_, into)| (0..1, *into));
                if let Some((from, into)) = copy.or((fills && instruction.has_receiver()).then_some((1..usize::MAX, 0)))
                {
                    let operands = instruction.operands.iter().take(from.end).skip(from.start);
                    for holder in self.holders(instruction, into) {
                        let sources = operands.clone().flat_map(|operand| &operand.sources);
                        self.edges
                            .extend(sources.map(|&source| (Node::Value(source as usize), holder, Link::MadeOfObject)));
                    }
                }
            }
            _ => {}
        }
    }

    fn link_operands(&mut self, instruction: &Instruction, first: usize, to: Node<'f>, is_same: bool) {
        for &source in instruction.operands.iter().skip(first).flat_map(|operand| &operand.sources) {
            let link = match is_same {
                true => Link::Same,
                false if gives_object(self.flow, source) => Link::MadeOfObject,
                false => Link::MadeOfNumber,
            };
            self.edges.push((Node::Value(source as usize), to, link));
        }
    }

    /// Where an operand is kept: in a local, also at the start of a chain of calls, or else in what made it.
    fn holders(&self, instruction: &Instruction, operand: usize) -> Vec<Node<'f>> {
        let mut holders = Vec::new();
        for &source in instruction.operands.get(operand).into_iter().flat_map(|operand| &operand.sources) {
            let Some(maker) = self.flow.instructions.get(source as usize) else { continue };
            holders.push(Node::Value(source as usize));
            let is_filled = |it: &&Instruction| self.flow.member_of(it).is_some_and(|it| FILLING.contains(&&*it.name));
            let receiver =
                |it: &&Instruction| self.flow.instructions.get(*it.operands.first()?.sources.first()? as usize);
            let chain = std::iter::successors(Some(maker), |it| is_filled(it).then(|| receiver(it))?);
            let start = chain.take(self.flow.instructions.len()).last();
            holders.extend(start.filter(|it| it.operation() == Operation::Load).map(|load| self.local_of(load)));
        }
        holders
    }

    fn local_of(&self, instruction: &Instruction) -> Node<'f> {
        Node::Local(instruction.slot, self.flow.variable_of(instruction).map_or("", |variable| &variable.name))
    }

    fn related(mut self) -> impl Fn(Node<'f>) -> bool {
        let mut backwards: Vec<_> = self.edges.iter().map(|&(from, to, link)| (to, from, link)).collect();
        let sinks = |reach| self.sinks.iter().filter(move |(_, it)| *it == reach).map(|(node, _)| *node).collect();
        let copies = reached(&mut backwards, self.sinks.iter().map(|(node, _)| *node).collect(), Link::Same);
        let origins = reached(&mut backwards, sinks(Link::MadeOfObject), Link::MadeOfObject);
        // What a secret was cut from has other parts too, which may show.
        let mut related = reached(&mut self.edges, origins.into_iter().collect(), Link::Same);
        related.extend(reached(&mut self.edges, self.sources.into_iter().chain(copies).collect(), Link::MadeOfNumber));
        move |node| related.contains(&node)
    }
}

fn reached<'f>(
    edges: &mut [(Node<'f>, Node<'f>, Link)],
    mut waiting: Vec<Node<'f>>,
    reach: Link,
) -> BTreeSet<Node<'f>> {
    edges.sort_unstable();
    let mut seen = BTreeSet::new();
    while let Some(node) = waiting.pop() {
        if seen.insert(node) {
            let onward = edges[edges.partition_point(|edge| edge.0 < node)..].iter().take_while(|edge| edge.0 == node);
            waiting.extend(onward.filter(|edge| edge.2 <= reach).map(|edge| edge.1));
        }
    }
    seen
}

/// A parser's token is cut from a text that is no secret.
fn reach_of(secrecy: Secrecy) -> Link {
    if secrecy < Secrecy::OfText { Link::Same } else { Link::MadeOfObject }
}

/// An object of another class than the JDK's is judged by the names of its own fields.
fn is_followed(secrecy: Secrecy, of_type: &str) -> bool {
    match secrecy {
        Secrecy::None => false,
        Secrecy::DoubtfulText | Secrecy::Doubtful => {
            TEXTS.contains(&of_type) || of_type == "Ljava/lang/Object;" || of_type.starts_with("Ljava/util/")
        }
        _ if of_type.len() == 1 => secrecy.hides_numbers() && !["Z", "V"].contains(&of_type),
        _ => of_type.starts_with('[') || of_type.starts_with("Ljava/"),
    }
}

fn result_of(callee: &Member) -> &str {
    parameter_descriptors(&callee.descriptor).1
}
