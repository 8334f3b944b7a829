//! Between which places the code of one class moves its values.

use std::collections::{HashMap, HashSet};

use calltape_format::definition::{Flow, Instruction, Member, Operand, Operation};
use calltape_names::{Unboxed, parameter_descriptors};
use itertools::Itertools;

use super::callee::Types;
use crate::flow::MethodFlow;
use crate::method_names::hash_in;
use crate::site::SiteFacts;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place<'a> {
    /// By the indexes of its method and of itself.
    Variable(usize, usize),
    Parameter(usize, usize),
    Result(usize),
    /// An anonymous class, and the name of what it captures.
    Captured(&'a str, &'a str),
    /// Any other, with its type if that is known.
    Elsewhere(Option<Unboxed>),
}

const PLAIN: Place<'_> = Place::Elsewhere(None);

#[derive(Default)]
pub struct Moves<'a> {
    /// From and to.
    pub moves: Vec<(Place<'a>, Place<'a>)>,
    /// Two that have one type.
    pub twins: Vec<(Place<'a>, Place<'a>)>,
    /// The variables that lambdas capture, and the parameters that receive those, by name and descriptor.
    pub of_lambdas: HashMap<(&'a str, &'a str), [Vec<Place<'a>>; 2]>,
    /// Those whose type is beyond doubt.
    pub declared: HashMap<Place<'a>, Option<Unboxed>>,
}

type Method<'a> = (&'a SiteFacts, &'a MethodFlow);

impl<'a> Moves<'a> {
    pub fn of(class: &'a str, fields: &'a [(String, Unboxed)], methods: &[Method<'a>]) -> Self {
        let mut moves = Moves::default();
        moves.declared.extend(Unboxed::ALL.map(Some).into_iter().chain([None]).map(|it| (Place::Elsewhere(it), it)));
        for (index, (_, parsed)) in methods.iter().enumerate() {
            Reader { class, fields, methods, index, flow: &parsed.flow, found: &mut moves }.read();
        }
        moves
    }
}

/// Reads the method with that index.
struct Reader<'r, 'a> {
    class: &'a str,
    fields: &'a [(String, Unboxed)],
    methods: &'r [Method<'a>],
    index: usize,
    flow: &'a Flow,
    found: &'r mut Moves<'a>,
}

impl<'a> Reader<'_, 'a> {
    fn read(mut self) {
        self.read_declarations();
        self.tie_variables();
        for (at, instruction) in self.flow.instructions.iter().enumerate() {
            let operands = instruction.operands.iter().map(|operand| self.sources(operand)).collect_vec();
            match self.flow.member_of(instruction).filter(|callee| captures(callee)) {
                Some(maker) => operands.into_iter().flatten().for_each(|place| self.read_capture(maker, place)),
                None => {
                    for (sources, to) in operands.iter().rev().zip(self.targets(at, instruction).into_iter().rev()) {
                        self.found.moves.extend(sources.iter().map(|from| (*from, to)));
                    }
                }
            }
        }
    }

    fn read_declarations(&mut self) {
        let (index, (method, parsed)) = (self.index, self.methods[self.index]);
        let name = method.jvm_method();
        // A function of the source that took such a type would have a hash.
        let is_declared = !name.contains(['$', '<']) && hash_in(name).is_none() && name != "invoke";
        let parameters = (0..parameter_descriptors(&method.descriptor).0.len())
            .map(|at| (Place::Parameter(index, at), method.unboxed.get(at).copied().flatten()));
        let signature = parameters.chain([(Place::Result(index), method.unboxed_result)]);
        self.found.declared.extend(signature.filter(|(_, kind)| is_declared || kind.is_some()));
        let variables = parsed.declared.iter().enumerate().map(|(at, it)| (Place::Variable(index, at), it.1));
        self.found.declared.extend(variables.filter(|(_, kind)| kind.is_some()));
    }

    fn tie_variables(&mut self) {
        let (index, method) = (self.index, self.methods[self.index].0);
        let variables = || self.flow.variables.iter().enumerate().map(|(at, it)| (Place::Variable(index, at), it));
        let mut slot = u32::from(!method.is_static);
        // A suspend lambda's lie in fields.
        let in_slots = parameter_descriptors(&method.descriptor).0.into_iter().filter(|_| !method.is_suspend_lambda());
        for (at, descriptor) in in_slots.enumerate() {
            let parameter = Place::Parameter(index, at);
            for (place, variable) in variables().filter(|(_, it)| it.slot == slot) {
                self.found.twins.push((parameter, place));
                if let Some(name) = variable.name.strip_prefix('$').filter(|_| method.method.contains("$lambda")) {
                    self.found.of_lambdas.entry((name, descriptor)).or_default()[1].push(parameter);
                }
            }
            slot += if matches!(descriptor, "J" | "D") { 2 } else { 1 };
        }
        // A variable has an entry for each stretch between two suspensions.
        let entries = variables().filter(|_| method.is_suspend);
        for same in entries.map(|(place, it)| ((&it.name, &it.descriptor, it.slot), place)).into_group_map().values() {
            self.found.twins.extend(same.iter().copied().tuple_windows::<(_, _)>());
        }
    }

    /// A lambda gets a captured `age` as its parameter `$age`, and an anonymous object as its field `$age`.
    fn read_capture(&mut self, maker: &'a Member, place: Place<'a>) {
        let (name, descriptor) = match place {
            Place::Variable(_, at) => {
                let variable = &self.flow.variables[at];
                (variable.name.trim_start_matches('$'), variable.descriptor.as_str())
            }
            Place::Captured(_, name) => (name, ""),
            _ => return,
        };
        match maker.name.as_str() {
            "<init>" => self.found.twins.push((place, Place::Captured(&maker.class, name))),
            _ => self.found.of_lambdas.entry((name, descriptor)).or_default()[0].push(place),
        }
    }

    /// Where its last operands go.
    fn targets(&self, at: usize, instruction: &Instruction) -> Vec<Place<'a>> {
        match (instruction.operation(), self.flow.member_of(instruction)) {
            (Operation::Store, _) => self.variable(instruction).into_iter().collect(),
            (Operation::Return, _) => vec![Place::Result(self.index)],
            (Operation::PutField, Some(field)) => self.field(field).into_iter().collect(),
            (Operation::Call, Some(callee)) => self.signature(callee).0,
            (Operation::DynamicCall | Operation::StoreElement, _) => vec![PLAIN; instruction.operands.len()],
            _ if instruction.heeds_sign() || self.flow.widens_with_sign(at) => vec![PLAIN; instruction.operands.len()],
            _ => vec![],
        }
    }

    fn sources(&self, operand: &Operand) -> Vec<Place<'a>> {
        let (instructions, mut places) = (&self.flow.instructions, Vec::new());
        let (mut open, mut seen) = (operand.sources.clone(), HashSet::new());
        while let Some(at) = open.pop() {
            let Some(source) = instructions.get(at as usize).filter(|_| seen.insert(at)) else { continue };
            match (source.operation(), self.variable(source), self.flow.member_of(source)) {
                (Operation::Load, Some(variable), _) => places.push(variable),
                // The argument of an inlined function, which has only just been stored.
                (Operation::Load, None, _) => {
                    let mut earlier = instructions[..at as usize].iter().rev();
                    let store = earlier.find(|it| it.operation() == Operation::Store && it.slot == source.slot);
                    open.extend(store.iter().flat_map(|it| &it.operands).flat_map(|it| &it.sources));
                }
                (Operation::GetField, _, Some(field)) => places.extend(self.field(field)),
                (Operation::Call, _, Some(callee)) => places.push(self.signature(callee).1),
                _ => places.push(PLAIN),
            }
        }
        places
    }

    fn variable(&self, instruction: &Instruction) -> Option<Place<'a>> {
        self.flow.variable_of(instruction).and(instruction.variable).map(|at| Place::Variable(self.index, at as usize))
    }

    /// Nothing for the likes of `J$0`, in which a coroutine parks one variable after another.
    fn field(&self, Member { class, name, .. }: &'a Member) -> Option<Place<'a>> {
        let declared = self.fields.iter().find(|(own, _)| own == name && class == self.class).map(|it| it.1);
        match name.split_once('$') {
            Some(("", captured)) => Some(Place::Captured(class, captured)),
            Some((kind, _)) if kind.len() == 1 => None,
            _ => Some(Place::Elsewhere(declared)),
        }
    }

    /// Its parameters and its result.
    fn signature(&self, callee: &Member) -> (Vec<Place<'a>>, Place<'a>) {
        let parameters = 0..parameter_descriptors(&callee.descriptor).0.len();
        let is_it = |(it, _): &Method<'_>| it.jvm_method() == callee.name && it.descriptor == callee.descriptor;
        if let Some(own) = (callee.class == self.class).then(|| self.methods.iter().position(is_it)).flatten() {
            return (parameters.map(|at| Place::Parameter(own, at)).collect(), Place::Result(own));
        }
        let types = Types::of(callee);
        let parameters = parameters.map(|at| Place::Elsewhere(types.parameters.get(at).copied().flatten()));
        (parameters.collect(), Place::Elsewhere(types.result))
    }
}

/// Whether it makes a lambda or an anonymous object.
fn captures(callee: &Member) -> bool {
    let is_anonymous = callee.class.rsplit_once('$').is_some_and(|(_, last)| last.parse::<u32>().is_ok());
    callee.class.ends_with(".LambdaMetafactory") || is_anonymous && callee.name == "<init>"
}
