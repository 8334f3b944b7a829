//! The table of sites by id. All sessions share it: a frame that was woven before a detach may still be running after
//! the next attach.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use calltape_format::definition::DefinitionId;
use calltape_format::ring::MAX_SUBJECT;
use calltape_format::{MethodId, SiteId};
use calltape_jvm::Field;
use calltape_options::{Pattern, near_misses};
use calltape_recorder::Recorder;
use calltape_weaving::{SiteFacts, SiteKind, WovenClass};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::Site;
use super::id_table::IdTable;
use super::per_session::Serial;

/// Past this they are all forgotten, and get new ids when they write again.
const MAX_REFLECTED_FIELDS: usize = 1 << 14;

static SITES: IdTable<Site> = IdTable::new();
static IDS: LazyLock<Mutex<Ids>> = LazyLock::new(|| Mutex::new(Ids::with_built_in()));

/// A hash of all that decides a weaving: the class, the agent's build and the options.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WeavingKey(pub u128);

#[derive(Default)]
struct Ids {
    next: u32,
    /// The same bytes get the same ids, in any loader and however often they are retransformed.
    by_weaving: HashMap<WeavingKey, Range<u32>>,
}

impl Ids {
    fn with_built_in() -> Self {
        let mut ids = Ids::default();
        ids.add(
            unwoven_class("dev.calltape.Calltape"),
            &["test", "record", "task", "event", "request", "stray"].map(bare_method),
        );
        ids
    }

    fn draw(&mut self, count: usize) -> Option<Range<u32>> {
        let end = u32::try_from(self.next as usize + count).ok().filter(|end| *end <= MAX_SUBJECT)?;
        Some(std::mem::replace(&mut self.next, end)..end)
    }

    fn add(&mut self, class: WovenClass, sites: &[SiteFacts]) -> Option<Range<u32>> {
        let (ids, class) = (self.draw(sites.len())?, Arc::new(class));
        ids.clone().zip(sites).for_each(|(id, facts)| SITES.insert(id, Site::new(Arc::clone(&class), facts)));
        Some(ids)
    }
}

fn unwoven_class(name: &str) -> WovenClass {
    WovenClass { name: name.to_owned(), ..WovenClass::default() }
}

fn bare_method(name: &str) -> SiteFacts {
    SiteFacts { method: name.to_owned(), descriptor: "()V".to_owned(), is_static: true, ..SiteFacts::default() }
}

pub struct Sites {
    serial: Serial,
    recorder: &'static Recorder,
    /// A reflective or indirect site stands for one further id for each field that it writes, by the hash of its names.
    by_reflected_field: Mutex<FxHashMap<(SiteId, u128), SiteId>>,
}

impl Sites {
    /// The calls that spans label.
    pub const TEST: MethodId = MethodId(0);
    pub const BLOCK: MethodId = MethodId(1);
    /// A branch's first call.
    pub const TASK: MethodId = MethodId(2);
    /// The root for a custom event outside any recording.
    pub const EVENT: MethodId = MethodId(3);
    /// The roots for a request, and for a task whose origin is not known.
    pub const REQUEST: MethodId = MethodId(4);
    pub const STRAY: MethodId = MethodId(5);

    pub fn new(serial: Serial, recorder: &'static Recorder) -> Self {
        LazyLock::force(&IDS);
        Sites { serial, recorder, by_reflected_field: Mutex::default() }
    }

    /// Gives the sites consecutive ids, or nothing if there are none left. They stay while the census has the key.
    pub fn register(key: WeavingKey, class: WovenClass, sites: &[SiteFacts]) -> Option<Range<u32>> {
        let mut ids = IDS.lock();
        let range = ids.by_weaving.get(&key).cloned().or_else(|| ids.add(class, sites))?;
        ids.by_weaving.insert(key, range.clone());
        Some(range)
    }

    /// For sites that the agent has not woven, and that stay for good. It returns the first id.
    pub fn add(class: WovenClass, sites: Vec<SiteFacts>) -> Option<u32> {
        Some(IDS.lock().add(class, &sites)?.start)
    }

    /// What a `FutureTask` calls. It is never woven.
    pub fn callable() -> Option<MethodId> {
        static ID: LazyLock<Option<u32>> =
            LazyLock::new(|| Sites::add(unwoven_class("java.util.concurrent.Callable"), vec![bare_method("call")]));
        ID.map(MethodId)
    }

    /// For the census: no class has these weavings any more.
    pub fn forget(&self, weavings: &[WeavingKey]) {
        let (mut ids, mut defined) = (IDS.lock(), Vec::new());
        SITES.remove(weavings.iter().filter_map(|key| ids.by_weaving.remove(key)).flatten(), |id, site| {
            defined.extend(site.plan.get(self.serial).map(|_| site.definition_id(id)));
        });
        self.recorder.retire(defined);
    }

    /// For a built-in id, or one of a class that this thread is running or loading. The result must not outlast that.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn get(&self, id: u32) -> &Site {
        // SAFETY: a site is removed only after its class's loader has been collected, which such a class prevents.
        unsafe { SITES.get_unguarded(id) }.expect("woven code has the id of a site")
    }

    pub(super) fn plan_number(&self, method: MethodId) -> Option<u32> {
        SITES.get(method.0, &crossbeam_epoch::pin()).filter(|it| it.kind == SiteKind::Method)?.plan.get(self.serial)
    }

    /// The names of the classes that have such a method.
    pub fn classes_with(&self, is_wanted: impl Fn(&Site) -> bool) -> HashSet<String> {
        self.with_methods(|methods| {
            methods.filter(|site| is_wanted(site)).map(|site| site.class.name.clone()).collect()
        })
    }

    /// Those of all woven classes that may still be loaded.
    pub fn with_methods<T>(&self, work: impl FnOnce(&mut dyn Iterator<Item = &Site>) -> T) -> T {
        let guard = crossbeam_epoch::pin();
        let is_woven = |site: &&Site| site.kind == SiteKind::Method && !site.class.name.starts_with("dev.calltape.");
        work(&mut SITES.all(&guard).filter(is_woven))
    }

    /// It takes the JVM's name of the method. Nothing stands for a field that is known only when it is written.
    pub fn fields_written_by(&self, class: &str, method: &str) -> Vec<Option<String>> {
        let guard = crossbeam_epoch::pin();
        let sites = SITES.all(&guard).filter(|site| site.class.name == class).map(Site::copy_of_facts);
        let written = sites.filter(|facts| facts.jvm_method() == method).filter_map(|facts| match facts.kind {
            SiteKind::Method | SiteKind::Catch | SiteKind::UnseenWrites => None,
            SiteKind::Write => Some(Some(format!("{}.{}", facts.field_class, facts.field_name))),
            SiteKind::ReflectiveWrite | SiteKind::IndirectWrite(_) => Some(None),
        });
        written.collect()
    }

    pub fn near_misses(&self, pattern: &Pattern) -> Vec<String> {
        let named = |site: &Site| (Arc::clone(&site.class), site.copy_of_facts().method);
        let all: Vec<_> = self.with_methods(|all| all.map(named).collect());
        near_misses(pattern, all.iter().map(|(class, method)| (&*class.name, &**method)))
    }

    pub fn announce_catch(&self, id: SiteId) {
        let site = self.get(id.0);
        site.plan.get_or(self.serial, || {
            self.recorder.define(site.definition(id, "", ""));
            0
        });
    }

    /// The id that stands for this reflective or indirect site writing this field.
    pub fn for_field(&self, id: SiteId, field: &Field) -> Option<SiteId> {
        let key = (id, xxh3_128_with_seed(field.name.as_bytes(), xxh3_64(field.class.as_bytes())));
        let mut known = self.by_reflected_field.lock();
        if let Some(&derived) = known.get(&key) {
            return Some(derived);
        }
        if known.len() == MAX_REFLECTED_FIELDS {
            self.recorder.retire(known.drain().map(|(_, derived)| DefinitionId::Site(derived)));
        }
        let derived = SiteId(IDS.lock().draw(1)?.start);
        self.recorder.define(self.get(id.0).definition(derived, &field.class, &field.name));
        known.insert(key, derived);
        Some(derived)
    }

    pub fn release(&self) {
        *self.by_reflected_field.lock() = FxHashMap::default();
    }
}
