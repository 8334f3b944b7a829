//! The table of woven methods, catch blocks and field writes. An id is an index into it.
//!
//! Most sites never run during a recording, so each is planned, and defined on the tape, when it first does.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{LazyLock, Once, OnceLock};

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

pub type WovenFacts = (WovenClass, Vec<SiteFacts>);

/// All sessions share the ids: a frame that was woven before a detach may still be running after the next attach.
static IDS: LazyLock<Mutex<Ids>> = LazyLock::new(Mutex::default);

#[derive(Default)]
struct Ids {
    sites: Vec<(&'static WovenClass, &'static SiteFacts)>,
    /// The same bytes get the same ids, in any loader and however often they are retransformed.
    by_weaving: HashMap<Key, Range<u32>>,
}

impl Ids {
    fn add(&mut self, class: &'static WovenClass, sites: &'static [SiteFacts]) -> Option<Range<u32>> {
        let (first, end) = (self.sites.len(), self.sites.len() + sites.len());
        (end <= MAX_SUBJECT as usize).then(|| self.sites.extend(sites.iter().map(|facts| (class, facts))))?;
        Some(first as u32..end as u32)
    }
}

pub struct Site {
    pub class: &'static WovenClass,
    pub facts: &'static SiteFacts,
    pub call_plan: OnceLock<CallPlan>,
    /// Whether the id in the woven code says that it may be a start method.
    pub is_flagged: AtomicBool,
    /// Whether it is one in the lowest bit, and above that for which start methods this was found.
    pub start_verdict: AtomicU32,
    /// Nothing inside if the field is not recorded.
    pub write_slot: OnceLock<Option<Slot>>,
    /// Needed before the entry, which the rest of the plan has to wait for.
    further_slots: OnceLock<Box<[Slot]>>,
    announced: Once,
}

#[derive(Default)]
pub struct Sites {
    all: boxcar::Vec<Site>,

    /// A reflective site stands for one further site for each field that it writes.
    by_reflected_field: Mutex<HashMap<(SiteId, String, String), SiteId>>,
}

impl Sites {
    /// The calls that spans label.
    pub const TEST: MethodId = MethodId(0);
    pub const BLOCK: MethodId = MethodId(1);
    /// A branch's first call.
    pub const TASK: MethodId = MethodId(2);
    /// The root for a custom event outside any recording.
    pub const EVENT: MethodId = MethodId(3);

    pub fn new() -> Self {
        let class = WovenClass { name: "dev.calltape.Calltape".to_owned(), source_file: String::new(), is_own: false };
        let method = |name: &str| SiteFacts {
            method: name.to_owned(),
            descriptor: "()V".to_owned(),
            is_static: true,
            ..SiteFacts::default()
        };
        let sites = Sites::default();
        let mut ids = IDS.lock();
        if ids.sites.is_empty() {
            ids.add(Box::leak(Box::new(class)), Vec::leak(["test", "record", "task", "event"].map(method).into()));
        }
        sites.catch_up(&ids);
        sites
    }

    /// Gives the sites consecutive ids, or nothing if there are none left.
    pub(super) fn register(&self, key: Key, facts: WovenFacts) -> Option<Range<u32>> {
        let mut ids = IDS.lock();
        let known = ids.by_weaving.get(&key).cloned();
        let range = known.or_else(|| ids.add(Box::leak(Box::new(facts.0)), Vec::leak(facts.1)))?;
        ids.by_weaving.insert(key, range.clone());
        self.catch_up(&ids);
        Some(range)
    }

    /// For sites that the agent has not woven. It returns the first id.
    pub fn add(&self, (class, sites): &'static WovenFacts) -> Option<u32> {
        self.add_to(class, sites)
    }

    fn add_to(&self, class: &'static WovenClass, sites: &'static [SiteFacts]) -> Option<u32> {
        let mut ids = IDS.lock();
        let range = ids.add(class, sites)?;
        self.catch_up(&ids);
        Some(range.start)
    }

    fn catch_up(&self, ids: &Ids) {
        for &(class, facts) in &ids.sites[self.all.count()..] {
            self.all.push(Site {
                class,
                facts,
                call_plan: OnceLock::new(),
                is_flagged: AtomicBool::new(false),
                start_verdict: AtomicU32::new(0),
                write_slot: OnceLock::new(),
                further_slots: OnceLock::new(),
                announced: Once::new(),
            });
        }
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> &Site {
        &self.all[id as usize]
    }

    pub fn all(&self) -> impl Iterator<Item = &Site> {
        self.all.iter().map(|(_, site)| site).filter(|site| !site.class.name.starts_with("dev.calltape."))
    }

    /// Each woven method's class and name.
    pub fn methods(&self) -> impl Iterator<Item = (&str, &str)> {
        let methods = self.all().filter(|site| site.facts.kind == SiteKind::Method);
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
        let derived = SiteId(self.add_to(site.class, std::slice::from_ref(site.facts))?);
        session.recorder.define(site.definition(derived, &field.class, &field.name));
        known.insert(key, derived);
        Some(derived)
    }
}

impl Site {
    /// The names of the method's class and, if it has a receiver to find them by, of that class's supertypes.
    pub fn declaring_types<'a>(&self, env: Env<'a>, session: &Session, receiver: Option<Object<'a>>) -> Vec<String> {
        let of_receiver =
            receiver.into_iter().flat_map(|receiver| session.inspector.supertypes(env, env.class_of(receiver)));
        match of_receiver.into_iter().find(|(name, _)| *name == self.class.name) {
            Some((_, class)) => session.inspector.supertypes(env, class).into_iter().map(|(name, _)| name).collect(),
            None => vec![self.class.name.clone()],
        }
    }

    pub fn further_slots(&self, session: &Session) -> &[Slot] {
        self.further_slots.get_or_init(|| CallPlan::new(&session.options, self.facts, false, false).further_slots)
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
