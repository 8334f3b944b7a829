//! How a method's receiver, arguments and result are recorded.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use calltape_names::parameter_descriptors;
use calltape_options::Options;
use calltape_values::Slot;
use calltape_weaving::SiteFacts;
use parking_lot::Mutex;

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
/// How the names begin of methods such as `setHeader(name, value)` and `getProperty(name)`.
const TAKE_KEY: [&str; 7] = ["put", "set", "add", "get", "with", "header", "remove"];

const TEXTS: [&str; 4] = ["Ljava/lang/String;", "Ljava/lang/CharSequence;", "[C", "[B"];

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
    /// For a method whose first argument is a key: the slots to use when that looks like a secret's name.
    under_secret_key: Option<Slots>,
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
    pub fn new(options: &Options, method: &SiteFacts, is_excluded: bool, asserts: bool) -> Self {
        let (mut parameters, result) = parameter_descriptors(&method.descriptor);
        parameters.pop_if(|_| method.is_suspend);
        let (name, is_constructor) = (method.method.as_str(), method.method == "<init>");
        let name_of = |index: usize| method.parameter_names.get(index).map_or("", String::as_str);
        let mut arguments: Vec<Slot> = parameters
            .iter()
            .enumerate()
            .map(|(index, descriptor)| Slot::of_field(options, name_of(index), descriptor))
            .collect();
        let mut result = if is_constructor { Slot::Object } else { Slot::of(options, result) };

        if let Some(sql @ Slot::Object) = arguments.first_mut().filter(|_| TAKE_SQL.contains(&name)) {
            *sql = Slot::LongText;
        }
        // `getPassword()` and `setPassword(arg0)` give a secret away whatever their parameters are called.
        if options.secrets.matches(name) && !name.contains("lambda$") {
            let hide = |slot: &mut Slot| *slot = if *slot == Slot::Object { Slot::SecretObject } else { *slot };
            if options.secrets.matches_accessor(name) {
                hide(&mut result);
            }
            // A builder's `password(text)` is a setter too.
            let takes_text = parameters.iter().all(|it| TEXTS.contains(it)) && options.secrets.matches_accessor(name);
            let is_setter = arguments.len() == 1 && (name.starts_with("set") || name.starts_with("with") || takes_text);
            arguments
                .iter_mut()
                .enumerate()
                .filter(|(index, _)| is_setter || name_of(*index).is_empty())
                .for_each(|(_, slot)| hide(slot));
        }

        let carried = arguments.len().min(POSITIONS - 1);
        let mut slots = Slots { operands: [Slot::Object; POSITIONS], result };
        slots.operands[1..=carried].copy_from_slice(&arguments[..carried]);
        let takes_key = matches!(
            parameters.first(),
            Some(&("Ljava/lang/String;" | "Ljava/lang/Object;" | "Ljava/lang/CharSequence;"))
        ) && TAKE_KEY.iter().any(|start| name.starts_with(start));
        CallPlan {
            slots,
            under_secret_key: takes_key.then(|| hide_all_but_key(slots)),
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
        (!is_special && self.further_slots.is_empty()).then_some(&self.slots)
    }

    #[inline(always)]
    pub fn takes_key(&self) -> bool {
        self.under_secret_key.is_some()
    }

    /// Which of an entry's operands the method has.
    #[inline(always)]
    pub fn positions(&self) -> Range<usize> {
        usize::from(self.first_position)..usize::from(self.end_position).min(POSITIONS)
    }

    #[inline(always)]
    pub fn slots(&self, has_secret_key: impl FnOnce() -> bool) -> &Slots {
        self.under_secret_key.as_ref().filter(|_| has_secret_key()).unwrap_or(&self.slots)
    }
}

fn hide_all_but_key(mut slots: Slots) -> Slots {
    slots.operands[2..].iter_mut().chain([&mut slots.result]).for_each(|slot| *slot = slot.secret());
    slots
}
