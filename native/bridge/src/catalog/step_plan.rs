//! How the values of a method's steps are recorded: its stores, and the results of its calls of the JDK.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::{Acquire, Release};

use calltape_format::MethodId;
use calltape_format::definition::{Instruction, Member, Method, Operation};
use calltape_names::parameter_descriptors;
use calltape_secrets::{Secrecy, Selected};
use calltape_values::{Clues, Slot, Trace, traces_of_secrets};
use calltape_weaving::MethodFlow;
use parking_lot::Mutex;

use super::{Catalog, Site};

/// Each distinct plan once, by instruction.
static PLANS: boxcar::Vec<Box<[StepSlot]>> = boxcar::Vec::new();

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StepSlot {
    pub slot: Slot,
    /// The value may have to do with a secret, but is none to remember. So only a null or an identity is recorded.
    pub is_unread: bool,
}

impl Catalog {
    /// Before the method's first line, since a test may time two of its lines against each other.
    pub(super) fn plan_steps(&self, site: &Site) {
        if !site.facts().flow.is_empty() {
            self.renew_step_plan(site, self.takers.edition() << Selected::BITS, Selected::NOTHING);
        }
    }

    /// A later class or statement may tell of further secrets.
    #[inline(always)]
    pub fn step_slot(&self, method: MethodId, instruction: u16, selected: Selected) -> StepSlot {
        let (site, edition) = (self.sites.get(method.0), self.takers.edition() << Selected::BITS | selected.bits());
        let known = (site.step_plan_edition.load(Acquire) == edition).then(|| site.step_plan.get(self.serial));
        let number = known.flatten().unwrap_or_else(|| self.renew_step_plan(site, edition, selected));
        PLANS[number as usize][usize::from(instruction)]
    }

    #[cold]
    fn renew_step_plan(&self, site: &Site, edition: u32, selected: Selected) -> u32 {
        static NUMBERS: LazyLock<Mutex<HashMap<&[StepSlot], u32>>> = LazyLock::new(Mutex::default);
        let plan = self.make_step_plan(site, selected);
        let mut numbers = NUMBERS.lock();
        let number = numbers.get(&*plan).copied().unwrap_or_else(|| {
            let number = PLANS.push(plan);
            numbers.insert(&PLANS[number], number as u32);
            number as u32
        });
        // Another thread may have made a newer one meanwhile.
        if site.step_plan.get(self.serial).is_none() || site.step_plan_edition.load(Acquire) <= edition {
            site.step_plan.set(self.serial, number);
            site.step_plan_edition.store(edition, Release);
        }
        number
    }

    fn make_step_plan(&self, site: &Site, selected: Selected) -> Box<[StepSlot]> {
        let (parsed, facts) = (site.flow(), site.facts());
        let (class, name, descriptor) = (site.class.name.clone(), facts.method.clone(), facts.descriptor.clone());
        let method = Method { class, name, descriptor, ..Method::default() };
        let names: Vec<_> = parsed.declared.iter().map(|(name, _)| name.as_str()).collect();
        let secrets = &self.options.secrets;
        let of_parameter = |call: &Instruction, callee: &Member, index| {
            self.takers.secrecy((secrets, &self.classes), call, callee, index)
        };
        let clues = Clues { keys: &parsed.keys, names: &names, selected, of_parameter: &of_parameter };
        let traces = traces_of_secrets(secrets, (&method, &parsed.flow), &clues);
        (parsed.flow.instructions.iter().zip(traces))
            .map(|(instruction, trace)| {
                let slot = self.plain_slot(&parsed, instruction).unwrap_or(Slot::Void);
                match trace {
                    Trace::None => StepSlot { slot, is_unread: false },
                    Trace::Named(secrecy) => StepSlot { slot: slot.hiding(secrecy), is_unread: false },
                    Trace::Related => StepSlot { slot: slot.hiding(Secrecy::Whole), is_unread: true },
                    Trace::Passed => StepSlot { slot, is_unread: true },
                }
            })
            .collect()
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
