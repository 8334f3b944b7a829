//! The native half of weaving: which classes, their cache, and the ids of their sites. The Java weaver does the rest.

pub mod ahead;
mod cache;
mod cache_writer;
mod loaded;
mod order;
mod overflow;
mod site;
mod sites;
mod swaps;

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::LocalKey;

pub use cache::{Cache, Key};
pub use cache_writer::CacheWriter;
use calltape_format::definition::{Lack, NoteKind};
pub use calltape_weaving::{
    Choice, Classes, SiteFacts, SiteKind, asserts, is_language_runtime, is_proxy_of_machinery, sets_up,
};
use calltape_weaving::{Weaving, hooks, hooks_by_content, is_mocked};
pub use loaded::{flag_start_methods, unweave, weave_loaded_classes};
pub use order::{go_last, hand_on, take_over, weave_in};
pub use overflow::tell_of_overflow;
pub use site::Site;
pub use sites::Sites;
pub use swaps::{Arrival, keep_swaps, swap_begins};

use crate::census::{Resident, is_lasting_loader};
use crate::gate::Window;
use crate::jvm::{Env, Loader, Loading, Object};
use crate::session::Session;

#[derive(Clone, Copy)]
pub struct LoadedClass<'a, 'b> {
    /// With slashes. A loader need not say it.
    pub name: Option<&'b str>,
    /// Nothing for the boot loader.
    pub loader: Option<Loader<'a>>,
    pub domain: Option<Object<'a>>,
    pub class_file: &'b [u8],
}

thread_local! {
    /// What is loaded meanwhile is the weaver's own.
    static IS_WEAVING: Cell<bool> = const { Cell::new(false) };
    static IS_ASKING_A_LOADER: Cell<bool> = const { Cell::new(false) };
}

fn during<T>(state: &'static LocalKey<Cell<bool>>, work: impl FnOnce() -> T) -> T {
    state.set(true);
    let result = work();
    state.set(false);
    result
}

/// Returns the woven class, or nothing to leave it as it is. If that is a loss, the tape gets a note.
pub fn transform<'a>(
    env: Env<'a>,
    session: &Session,
    loading: &Loading,
    class: LoadedClass<'a, '_>,
) -> Option<Vec<u8>> {
    const NO_ROOM: &str = "the stack or the heap was all but full when it was loaded";
    let LoadedClass { name, loader, domain, class_file } = class;
    let loader = loader.filter(|&loader| !loading.is_platform_loader(env, loader));
    if IS_WEAVING.get() || !session.is_weaving.load(Relaxed) || loader.is_none() && name.is_none() {
        return None;
    }
    let lose = |what: &str, reason: &str| {
        session.note_loss(Lack::Code, format!("{what} is not recorded: {reason}"));
        None
    };
    let name = name.map(String::from).or_else(|| during(&IS_WEAVING, || loading.name_of(env, class_file)));
    let Some(name) = name.map(|name| name.replace('/', ".")) else {
        return lose("a class that was defined without a name", "its class file cannot be read");
    };
    let (hooks, loader_class) =
        (hooks(&session.options, &name), loader.and_then(|it| session.inspector.class_name(env, it.class(env))));
    let holder = loader.filter(|_| !loader_class.as_deref().is_some_and(is_lasting_loader)).map(Loader::object);
    let choose = |loader_class: &String| {
        session.hold(env, Resident::Name(name.as_str().into()), holder);
        let find = || during(&IS_WEAVING, || loading.location_on_class_path(env, &name));
        let location = domain.and_then(|domain| loading.location(env, domain));
        let location = location.or_else(|| session.classes.locate(&name, find)).unwrap_or_default();
        session.classes.choose(&session.options, &name, &location, loader_class)
    };
    let choice = loader_class.as_ref().and_then(choose).or((!hooks.is_empty()).then_some(Choice::HOOKS_ALONE))?;
    let hooks = if hooks.is_empty() { hooks_by_content(&session.options, class_file) } else { hooks };

    if let Some((loader, loader_class)) = loader.zip(loader_class).filter(|(it, _)| !loading.is_system_loader(env, *it))
    {
        if IS_ASKING_A_LOADER.get() {
            return lose(&name, "its loader loaded it in order to find java.lang.CalltapeProbe");
        }
        match during(&IS_ASKING_A_LOADER, || loading.sees_probe(env, loader)) {
            Some(true) => {}
            Some(false) => {
                return lose(&format!("each class of {loader_class}"), "that loader hides java.lang.CalltapeProbe");
            }
            None => return lose(&name, NO_ROOM),
        }
    }

    // A mocked class has a random id of its run in it, so it is of no use to another.
    let is_mocked = is_mocked(class_file);
    if choice.0 != Choice::HOOKS_ALONE.0 && !is_mocked {
        ahead::collect(session, &name, choice.is_own(), class_file);
    }
    let key = session.cache.key(class_file, choice, hooks);
    let weave = || during(&IS_WEAVING, || loading.weave(env, class_file, choice.0, hooks));
    let store = |fresh: &Vec<u8>| {
        if !is_mocked {
            session.cache_writer.store(&session.cache, key, fresh);
        }
    };
    let weave_and_store = || Some(weave()?.inspect(store));
    let weaving = match session.cache.load(key).map(Ok).or_else(weave_and_store) {
        Some(Ok(weaving)) => weaving,
        Some(Err(reason)) => return lose(&name, &reason),
        None => return lose(&name, NO_ROOM),
    };
    session.hold(env, Resident::Weaving(key), holder);
    link(session, key, choice, is_mocked, &weaving).filter(|woven| !woven.is_empty())
}

/// Fills in the ids. The result is empty if there was nothing to weave.
fn link(session: &Session, key: Key, choice: Choice, is_mocked: bool, weaving: &[u8]) -> Option<Vec<u8>> {
    let Weaving { class, losses, remarks, mut sites, mut class_file } = Weaving::parse(weaving, choice.is_own())?;
    sites.iter_mut().for_each(|site| site.is_mocked = is_mocked);
    losses.into_iter().for_each(|loss| session.note_loss(Lack::Code, loss));
    remarks.into_iter().for_each(|remark| session.note(NoteKind::Remark, remark));

    let Some(ids) = Sites::register(key, class, sites) else {
        session.note_loss(Lack::Code, "further classes are not recorded: all method ids are taken".to_owned());
        return None;
    };
    let window = session.gate.window();
    for id in ids {
        let site = session.sites.get(id);
        let (offset, may_start) = (site.facts.id_offset, may_start(session, &window, &site.class.name, &site.facts));
        site.is_flagged.store(may_start, Relaxed);
        class_file[offset..offset + 4].copy_from_slice(&(id | u32::from(may_start) << 31).to_be_bytes());
    }
    Some(class_file)
}

fn may_start(session: &Session, window: &Window, class: &str, site: &SiteFacts) -> bool {
    if site.kind != SiteKind::Method {
        return false;
    }
    // So that a pattern counts as matched even if its method never runs during a recording.
    session.options.exclude_methods.judge_method(&[class], &site.method);
    session.gate.may_start(&session.options, window.methods(&session.options), class, site)
}
