//! The plans by type id. All sessions share them, so that a description from before a detach never names another class's
//! plan. An odd id is of a class that can be unloaded, and its plan goes with it.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::LazyLock;

use calltape_format::TypeId;
use calltape_format::definition::{DefinitionId, Type};
use calltape_recorder::Recorder;
use parking_lot::Mutex;
use xxhash_rust::xxh3::Xxh3Default;

use super::TypePlan;
use super::id_table::IdTable;
use super::per_session::{PerSession, Serial};

/// The first is for classes that could not be looked up.
static LASTING: boxcar::Vec<TypePlan> = boxcar::Vec::new();
static MORTAL: IdTable<TypePlan> = IdTable::new();
static IDS: LazyLock<Mutex<Ids>> = LazyLock::new(|| {
    LASTING.push(TypePlan::default());
    Mutex::default()
});

/// Classes that are reloaded again and again, or lambdas of one class, have the same, and share a plan.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeKey(u128);

impl TypeKey {
    pub fn of(parts: impl Hash) -> Self {
        let mut hasher = Xxh3Default::new();
        parts.hash(&mut hasher);
        TypeKey(hasher.digest128())
    }
}

#[derive(Default)]
struct Ids {
    /// Each is set once the session's tape has the type.
    by_key: HashMap<TypeKey, (TypeId, PerSession)>,
    mortal_count: u32,
}

pub struct Types {
    serial: Serial,
    recorder: &'static Recorder,
}

impl Types {
    pub fn new(serial: Serial, recorder: &'static Recorder) -> Self {
        LazyLock::force(&IDS);
        Types { serial, recorder }
    }

    /// # Safety
    /// This thread has a reference to an object of the type for as long as it uses the result.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub unsafe fn of_live_object(&self, id: TypeId) -> &'static TypePlan {
        // SAFETY: a plan is removed only after its classes have been collected, which such an object prevents.
        self.lasting(id).or_else(|| unsafe { MORTAL.get_unguarded(id.0 / 2) }).unwrap_or(&LASTING[0])
    }

    /// Nothing for a class that can be unloaded.
    #[inline(always)]
    pub fn lasting(&self, id: TypeId) -> Option<&'static TypePlan> {
        id.0.is_multiple_of(2).then(|| &LASTING[id.0 as usize / 2])
    }

    /// Defines the type on the tape. It returns nothing if no id is left.
    pub(super) fn register(&self, key: TypeKey, is_mortal: bool, definition: Type, plan: TypePlan) -> Option<TypeId> {
        let mut ids = IDS.lock();
        if !ids.by_key.contains_key(&key) {
            let id = ids.add(plan, is_mortal)?;
            ids.by_key.insert(key, (id, PerSession::default()));
        }
        let (id, defined) = &ids.by_key[&key];
        defined.get_or(self.serial, || {
            self.recorder.define(Type { id: id.0, ..definition });
            0
        });
        Some(*id)
    }

    /// For the census: no class has these plans any more.
    pub fn forget(&self, keys: &[TypeKey]) {
        let mut ids = IDS.lock();
        let gone: Vec<_> = keys.iter().filter_map(|key| ids.by_key.remove(key)).map(|(id, _)| id).collect();
        MORTAL.remove(gone.iter().map(|id| id.0 / 2), |_, _| {});
        self.recorder.retire(gone.into_iter().map(DefinitionId::Type));
    }
}

impl Ids {
    fn add(&mut self, plan: TypePlan, is_mortal: bool) -> Option<TypeId> {
        let index = if is_mortal { self.mortal_count } else { LASTING.count() as u32 };
        let id = Some(TypeId(2 * index + u32::from(is_mortal))).filter(|id| *id <= TypeId::MAX)?;
        if is_mortal {
            MORTAL.insert(index, plan);
            self.mortal_count += 1;
        } else {
            LASTING.push(plan);
        }
        Some(id)
    }
}
