//! How a method's receiver, arguments and result are recorded.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use calltape_names::is_wire_data;
use calltape_options::Options;
use calltape_secrets::{Clue, Secrecy, Signature};
use calltape_values::Slot;
use calltape_weaving::Classes;
use parking_lot::Mutex;

use super::{Counted, Site};

/// An entry carries the receiver and four arguments.
pub const POSITIONS: usize = 5;

/// The JDBC methods that take SQL first, for drivers compiled without parameter names.
const TAKE_SQL: [&str; 8] = [
    "prepareStatement",
    "prepareCall",
    "execute",
    "executeQuery",
    "executeUpdate",
    "executeLargeUpdate",
    "addBatch",
    "nativeSQL",
];

/// Each distinct plan once. Few methods have one of their own.
static PLANS: boxcar::Vec<CallPlan> = boxcar::Vec::new();

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slots {
    pub operands: [Slot; POSITIONS],
    pub result: Slot,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CallPlan {
    slots: Slots,
    pub clue: Clue,
    first_position: u8,
    end_position: u8,
    pub further_slots: Box<[Slot]>,
    /// By `exclude-methods`.
    pub is_excluded: bool,
    /// A method of an assertion library, with the option `tests`.
    pub asserts: bool,
    /// With that option too: its calls are marked as set-up.
    pub sets_up: bool,
    pub at_test_root: AtTestRoot,
    pub is_suspend: bool,
    pub is_mocked: bool,
    pub is_own: bool,
    pub counted: Counted,
}

/// With the option `tests`: what becomes of a call that a test framework itself makes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AtTestRoot {
    Recorded,
    /// It is of Kotlin's or Groovy's library.
    LeftOut,
    /// If its superclass's constructor throws, no probe sees it end.
    Constructor,
}

impl CallPlan {
    pub fn new(options: &Options, classes: &Classes, site: &Site, is_excluded: bool, asserts: bool) -> Self {
        let (method, name) = (site.facts(), site.facts().method.as_str());
        let signature = Signature::new(&site.class.name, name, &method.descriptor, &method.parameter_names)
            .suspending(method.is_suspend);
        // That slot hides a buffer unread, so none of it is remembered.
        let hides_wire_data = options.values && options.secrets.hides_any() && !site.class.is_own;
        let of_wire_data = |descriptor: &str| {
            (hides_wire_data && is_wire_data(&site.class.name, name, descriptor)).then_some(Slot::SecretPrimitive)
        };
        let argument = |(index, descriptor): (usize, &&str)| {
            let slot =
                of_wire_data(descriptor).unwrap_or_else(|| Slot::named(options, signature.name_of(index), descriptor));
            let slot =
                if slot == Slot::Object && index == 0 && TAKE_SQL.contains(&name) { Slot::LongText } else { slot };
            // The constructor of Kotlin's anonymous class takes what it captures under the fields' names.
            let captured = || Some(signature.name_of(index)).filter(|it| name == "<init>" && it.starts_with('$'));
            let of_field = || classes.unboxed_field(&site.class.name, captured()?);
            slot.unboxed(method.unboxed.get(index).copied().flatten().or_else(of_field))
                .hiding(signature.of_argument(&options.secrets, index))
        };
        let (arguments, is_constructor): (Vec<_>, _) =
            (signature.parameters.iter().enumerate().map(argument).collect(), name == "<init>");
        let result = of_wire_data(signature.result)
            .unwrap_or_else(|| Slot::of(options, signature.result))
            .unboxed(method.unboxed_result)
            .hiding(signature.of_result(&options.secrets));

        let carried = arguments.len().min(POSITIONS - 1);
        let mut slots =
            Slots { operands: [Slot::Object; POSITIONS], result: if is_constructor { Slot::Object } else { result } };
        slots.operands[1..=carried].copy_from_slice(&arguments[..carried]);
        let clue = if options.values { signature.clue() } else { Clue::None };
        CallPlan {
            slots,
            clue,
            counted: Counted::of(site, &signature, arguments.iter().copied().chain([result]), clue),
            is_own: site.class.is_own,
            first_position: u8::from(method.is_static || is_constructor),
            end_position: 1 + carried as u8,
            further_slots: arguments[carried..].into(),
            // An open suspend function has its body in that twin.
            is_excluded: is_excluded || asserts && name == "<clinit>" || name.ends_with("$suspendImpl"),
            is_suspend: method.is_suspend,
            is_mocked: method.is_mocked,
            // An assertion is one row, and that cannot stay open while its coroutine is suspended.
            asserts: asserts && !method.is_suspend,
            sets_up: false,
            at_test_root: AtTestRoot::Recorded,
        }
    }

    /// An entry is quick only where more calls than this are open.
    #[inline(always)]
    pub fn floor(&self) -> u32 {
        u32::from(self.at_test_root != AtTestRoot::Recorded)
    }

    pub fn number(self) -> u32 {
        static NUMBERS: LazyLock<Mutex<HashMap<CallPlan, u32>>> = LazyLock::new(Mutex::default);
        *NUMBERS.lock().entry(self).or_insert_with_key(|plan| PLANS.push(plan.clone()) as u32)
    }

    #[inline(always)]
    pub fn numbered(number: u32) -> &'static Self {
        &PLANS[number as usize]
    }

    /// For an entry without a secret key. Nothing if the method's entries always take more.
    #[inline(always)]
    pub fn quick_slots(&self) -> Option<&Slots> {
        let is_special = self.is_excluded || self.asserts || self.sets_up || self.is_suspend || self.is_mocked;
        let has_simple_clue = self.clue == Clue::None || self.clue.is_by_name();
        (!is_special && has_simple_clue && self.further_slots.is_empty()).then_some(&self.slots)
    }

    /// Which of an entry's operands the method has.
    #[inline(always)]
    pub fn positions(&self) -> Range<usize> {
        usize::from(self.first_position)..usize::from(self.end_position).min(POSITIONS)
    }

    /// Takes what the first argument has said of the others.
    pub fn slots(&self, secrecy: Secrecy) -> Slots {
        let mut slots = self.slots;
        let result = Some(&mut slots.result).filter(|_| self.clue.tells_of_result());
        slots.operands[2..].iter_mut().chain(result).for_each(|slot| *slot = slot.hiding(secrecy));
        slots
    }
}
