//! How the values of a method's steps are recorded: its stores, and the results of its calls of the JDK.

use std::collections::HashMap;
use std::sync::LazyLock;

use calltape_format::MethodId;
use calltape_format::definition::{Instruction, Method, Operation};
use calltape_names::parameter_descriptors;
use calltape_secrets::Secrecy;
use calltape_values::{Slot, Trace, traces_of_secrets};
use calltape_weaving::MethodFlow;
use parking_lot::Mutex;

use super::{Catalog, Site};

/// Each distinct plan once, by instruction.
static PLANS: boxcar::Vec<Box<[StepSlot]>> = boxcar::Vec::new();

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StepSlot {
    pub slot: Slot,
    /// The value has to do with a secret, but is none to remember. So it is not even read.
    pub is_unread: bool,
}

impl Catalog {
    /// The method's first step with a value makes its plan.
    #[inline(always)]
    pub fn step_slot(&self, method: MethodId, instruction: u16) -> StepSlot {
        let site = self.sites.get(method.0);
        PLANS[site.step_plan.get_or(self.serial, || self.make_step_plan(site)) as usize][usize::from(instruction)]
    }

    #[cold]
    fn make_step_plan(&self, site: &Site) -> u32 {
        static NUMBERS: LazyLock<Mutex<HashMap<&[StepSlot], u32>>> = LazyLock::new(Mutex::default);
        let (parsed, facts) = (site.flow(), &site.facts);
        let (class, name, descriptor) = (site.class.name.clone(), facts.method.clone(), facts.descriptor.clone());
        let method = Method { class, name, descriptor, ..Method::default() };
        let names: Vec<_> = parsed.declared.iter().map(|(name, _)| name.as_str()).collect();
        let traces = traces_of_secrets(&self.options.secrets, (&method, &parsed.flow), &parsed.keys, &names);
        let plan: Box<[_]> = (parsed.flow.instructions.iter().zip(traces))
            .map(|(instruction, trace)| {
                let slot = self.plain_slot(&parsed, instruction).unwrap_or(Slot::Void);
                match trace {
                    Trace::None => StepSlot { slot, is_unread: false },
                    Trace::Named(secrecy) => StepSlot { slot: slot.hiding(secrecy), is_unread: false },
                    Trace::Related => StepSlot { slot: slot.hiding(Secrecy::Whole), is_unread: true },
                }
            })
            .collect();
        let mut numbers = NUMBERS.lock();
        numbers.get(&*plan).copied().unwrap_or_else(|| {
            let number = PLANS.push(plan);
            numbers.insert(&PLANS[number], number as u32);
            number as u32
        })
    }

    fn plain_slot(&self, MethodFlow { flow, declared, .. }: &MethodFlow, instruction: &Instruction) -> Option<Slot> {
        instruction.has_value.then_some(())?;
        Some(match (instruction.operation(), flow.variable_of(instruction)) {
            (Operation::Call, _) => {
                Slot::of(self.options, parameter_descriptors(&flow.member_of(instruction)?.descriptor).1)
            }
            (_, Some(variable)) => Slot::named(self.options, &variable.name, &variable.descriptor)
                .unboxed(declared.get(instruction.variable? as usize)?.1),
            (_, None) => Slot::of(self.options, instruction.moved_type()?),
        })
    }
}
