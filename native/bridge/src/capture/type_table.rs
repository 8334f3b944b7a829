//! The plans by type id. All sessions share them, so that a description from before a detach never names another class's
//! plan. An odd id is of a class that can be unloaded, and its plan goes with it.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::LazyLock;

use calltape_format::TypeId;
use calltape_format::definition::{DefinitionId, Type};
use parking_lot::Mutex;
use xxhash_rust::xxh3::Xxh3Default;

use super::types::{Plan, Reader};
use crate::census::{Resident, is_lasting_loader};
use crate::id_table::IdTable;
use crate::jvm::{Class, Env};
use crate::per_session::PerSession;
use crate::session::Session;

/// The first is for classes that could not be looked up.
static LASTING: boxcar::Vec<Plan> = boxcar::Vec::new();
static MORTAL: IdTable<Plan> = IdTable::new();
static IDS: LazyLock<Mutex<Ids>> = LazyLock::new(|| {
    LASTING.push(Plan::opaque());
    Mutex::default()
});

/// Classes that are reloaded again and again, or lambdas of one class, have the same, and share a plan.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeKey(u128);

#[derive(Default)]
struct Ids {
    /// Each is set once the session's tape has the type.
    by_key: HashMap<TypeKey, (TypeId, PerSession)>,
    mortal_count: u32,
}

pub struct Types(());

impl Types {
    pub fn new() -> Self {
        LazyLock::force(&IDS);
        Types(())
    }

    /// For the type of an object that this thread has a reference to. The result must not outlast that.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn of_live_object(&self, id: TypeId) -> &'static Plan {
        // SAFETY: a plan is removed only after its classes have been collected, which such an object prevents.
        lasting(id).or_else(|| unsafe { MORTAL.get_unguarded(id.0 / 2) }).unwrap_or(&LASTING[0])
    }

    /// For the type of a copy, whose object and class may be gone by now.
    #[inline(always)]
    pub fn with<T>(&self, id: TypeId, work: impl FnOnce(&Plan) -> T) -> T {
        let guard;
        work(match lasting(id) {
            Some(plan) => plan,
            None => {
                guard = crossbeam_epoch::pin();
                MORTAL.get(id.0 / 2, &guard).unwrap_or(&LASTING[0])
            }
        })
    }

    /// Defines the type on the tape. It returns nothing if no id is left.
    pub(super) fn register<'a>(
        &self,
        env: Env<'a>,
        session: &Session,
        (class, definition, descriptor): (Class<'a>, Type, &str),
        plan: Plan,
    ) -> Option<TypeId> {
        let is_mortal = can_be_unloaded(env, session, class, descriptor);
        // A class may be called `int`, so a name alone does not tell what an array holds.
        let element = descriptor.trim_start_matches('[').chars().next();
        let key = |salt: u32| {
            key_of((&definition.name, &definition.supertypes, element, is_mortal, plan.fingerprint(), salt))
        };
        // An enum of the same name may have other constants.
        let key = match plan.reader {
            Reader::Enum(_) if is_mortal => {
                (0..).map(key).find(|it| session.hold_alone(env, Resident::Type(*it), class.object()))?
            }
            _ => key(0),
        };
        if is_mortal {
            session.hold(env, Resident::Type(key), Some(class.object()));
        }

        let mut ids = IDS.lock();
        if !ids.by_key.contains_key(&key) {
            let id = ids.add(plan, is_mortal)?;
            ids.by_key.insert(key, (id, PerSession::default()));
        }
        let (id, defined) = &ids.by_key[&key];
        defined.get_or(session.serial, || {
            let (own, is_unwoven) =
                (session.classes.is_own(&definition.name), !session.classes.is_woven(&definition.name));
            session.recorder.define(Type { id: id.0, own, is_unwoven, ..definition });
            0
        });
        Some(*id)
    }

    /// For the census: no class has these plans any more.
    pub fn forget(session: &Session, keys: &[TypeKey]) {
        let mut ids = IDS.lock();
        let gone: Vec<_> = keys.iter().filter_map(|key| ids.by_key.remove(key)).map(|(id, _)| id).collect();
        MORTAL.remove(gone.iter().map(|id| id.0 / 2), |_, _| {});
        session.recorder.retire(gone.into_iter().map(DefinitionId::Type));
    }
}

impl Ids {
    fn add(&mut self, plan: Plan, is_mortal: bool) -> Option<TypeId> {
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

#[inline(always)]
fn lasting(id: TypeId) -> Option<&'static Plan> {
    id.0.is_multiple_of(2).then(|| &LASTING[id.0 as usize / 2])
}

/// A hidden class, whose descriptor has a dot, can go before its loader. Lambdas share a name, and so leave little.
fn can_be_unloaded<'a>(env: Env<'a>, session: &Session, class: Class<'a>, descriptor: &str) -> bool {
    let loader = session.inspector.jvmti().and_then(|jvmti| jvmti.loader_class(env, class));
    loader.is_some_and(|loader| {
        !is_lasting_loader(&loader) || descriptor.contains('.') && !descriptor.contains("$$Lambda")
    })
}

fn key_of(parts: impl Hash) -> TypeKey {
    let mut hasher = Xxh3Default::new();
    parts.hash(&mut hasher);
    TypeKey(hasher.digest128())
}
