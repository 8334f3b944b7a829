//! The table of woven methods, catch blocks and field writes. An id is an index into it.
//!
//! Most sites never run during a recording, so each is planned, and defined on the tape, when it first does.

use std::collections::HashMap;
use std::sync::{Arc, Once, OnceLock};

use calltape_format::definition::{self, Frame};
use calltape_format::ring::MAX_SUBJECT;
use calltape_format::{MethodId, SiteId};
use parking_lot::Mutex;

use super::cache::Key;
use super::{SiteFacts, SiteKind};
use crate::capture::{CallPlan, Slot};
use crate::jvm::{Env, Field, Object};
use crate::session::Session;
use calltape_weaving::WovenClass;

pub struct Site {
    pub class: Arc<WovenClass>,
    pub facts: SiteFacts,
    pub call_plan: OnceLock<CallPlan>,
    pub is_start: OnceLock<bool>,
    /// Nothing inside if the field is not recorded.
    pub write_slot: OnceLock<Option<Slot>>,
    /// Needed before the entry, which the rest of the plan has to wait for.
    further_slots: OnceLock<Box<[Slot]>>,
    announced: Once,
}

#[derive(Default)]
pub struct Sites {
    all: boxcar::Vec<Site>,
    /// The same bytes get the same ids, in any loader and however often they are retransformed.
    first_ids: Mutex<HashMap<Key, u32>>,
    /// A reflective site stands for one further site for each field that it writes.
    by_reflected_field: Mutex<HashMap<(SiteId, String, String), SiteId>>,
}

impl Sites {
    /// The calls that spans label.
    pub const TEST: MethodId = MethodId(0);
    pub const BLOCK: MethodId = MethodId(1);
    /// A branch's first call.
    pub const TASK: MethodId = MethodId(2);

    pub fn new() -> Self {
        let class = WovenClass { name: "dev.calltape.Calltape".to_owned(), source_file: String::new(), is_own: false };
        let method = |name: &str| SiteFacts {
            method: name.to_owned(),
            descriptor: "()V".to_owned(),
            is_static: true,
            ..SiteFacts::default()
        };
        let sites = Sites::default();
        sites.push_all(&HashMap::new(), &Arc::new(class), vec![method("test"), method("record"), method("task")]);
        sites
    }
    /// Gives the sites consecutive ids and returns the first, or nothing if there are no ids left.
    pub(super) fn register(&self, key: Key, class: WovenClass, sites: Vec<SiteFacts>) -> Option<u32> {
        let mut first_ids = self.first_ids.lock();
        if let Some(&first) = first_ids.get(&key) {
            return Some(first);
        }
        let first = self.push_all(&first_ids, &Arc::new(class), sites)?;
        first_ids.insert(key, first);
        Some(first)
    }

    /// Only with `first_ids` locked, so that no other sites come between.
    fn push_all(&self, _locked: &HashMap<Key, u32>, class: &Arc<WovenClass>, sites: Vec<SiteFacts>) -> Option<u32> {
        let first = self.all.count();
        (first + sites.len() <= MAX_SUBJECT as usize).then_some(())?;
        for facts in sites {
            self.all.push(Site {
                class: Arc::clone(class),
                facts,
                call_plan: OnceLock::new(),
                is_start: OnceLock::new(),
                write_slot: OnceLock::new(),
                further_slots: OnceLock::new(),
                announced: Once::new(),
            });
        }
        Some(first as u32)
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> &Site {
        &self.all[id as usize]
    }

    /// Each woven method's class and name.
    pub fn methods(&self) -> impl Iterator<Item = (&str, &str)> {
        let methods = self
            .all
            .iter()
            .filter(|(id, _)| *id > Self::TASK.0 as usize)
            .map(|(_, site)| site)
            .filter(|site| site.facts.kind == SiteKind::Method);
        methods.map(|site| (site.class.name.as_str(), site.facts.method.as_str()))
    }

    pub fn announce_catch(&self, session: &Session, id: SiteId) {
        let site = self.get(id.0);
        site.announced.call_once(|| session.recorder.define(site.definition(id, "", "")));
    }

    /// The site that stands for this reflective one writing this field.
    pub fn reflective(&self, session: &Session, id: SiteId, field: &Field) -> Option<SiteId> {
        let key = (id, field.class.clone(), field.name.clone());
        let mut known = self.by_reflected_field.lock();
        if let Some(&derived) = known.get(&key) {
            return Some(derived);
        }
        let site = self.get(id.0);
        let derived = SiteId(self.push_all(&self.first_ids.lock(), &site.class, vec![site.facts.clone()])?);
        session.recorder.define(site.definition(derived, &field.class, &field.name));
        known.insert(key, derived);
        Some(derived)
    }
}

impl Site {
    /// The names of the method's class and, if it has a receiver to find them by, of that class's supertypes.
    pub fn declaring_types<'a>(&self, env: Env<'a>, session: &Session, receiver: Option<Object<'a>>) -> Vec<String> {
        let of_receiver =
            receiver.into_iter().flat_map(|receiver| session.jvmti.supertypes(env, env.class_of(receiver)));
        match of_receiver.into_iter().find(|(name, _)| *name == self.class.name) {
            Some((_, class)) => session.jvmti.supertypes(env, class).into_iter().map(|(name, _)| name).collect(),
            None => vec![self.class.name.clone()],
        }
    }

    pub fn further_slots(&self, session: &Session) -> &[Slot] {
        self.further_slots.get_or_init(|| CallPlan::new(&session.options, &self.facts, false, false).further_slots)
    }

    pub fn method_definition(&self, id: MethodId) -> definition::Method {
        definition::Method {
            id: id.0,
            class: self.class.name.clone(),
            name: if self.facts.is_suspend_lambda() { "invoke".to_owned() } else { self.facts.method.clone() },
            descriptor: self.facts.descriptor.clone(),
            is_static: self.facts.is_static,
            own: self.class.is_own,
            parameter_names: self.facts.parameter_names.clone(),
            captured: self.facts.captured.into(),
            is_suspend: self.facts.is_suspend,
            source_file: self.class.source_file.clone(),
            line: self.facts.line,
        }
    }

    pub fn definition(&self, id: SiteId, field_class: &str, field_name: &str) -> definition::Site {
        let place = Frame {
            class: self.class.name.clone(),
            method: self.facts.method.clone(),
            source_file: self.class.source_file.clone(),
            line: self.facts.line,
        };
        definition::Site {
            id: id.0,
            place: Some(place),
            field_class: field_class.to_owned(),
            field_name: field_name.to_owned(),
            reflective: self.facts.kind == SiteKind::ReflectiveWrite,
        }
    }
}
