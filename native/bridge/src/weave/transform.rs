//! Weaves a class that the JVM is loading or retransforming.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use calltape_format::definition::{Lack, NoteKind};
use calltape_jvm::{Declarations, Env, Loader};
use calltape_weaving::tables::MAY_START;
use calltape_weaving::{Choice, Weaving, hooks, hooks_by_content, is_mocked};

use super::arriving::during;
use super::{LoadedClass, Weaver, ahead};
use crate::catalog::{Resident, Sites, WeavingKey, is_lasting_loader};
use crate::java::Loading;

thread_local! {
    /// What is loaded meanwhile is the weaver's own.
    static IS_WEAVING: Cell<bool> = const { Cell::new(false) };
    static IS_ASKING_A_LOADER: Cell<bool> = const { Cell::new(false) };
}

/// Returns the woven class, or nothing to leave it as it is. If that is a loss, the tape gets a note.
pub fn transform<'a>(env: Env<'a>, weaver: &Weaver, loading: &Loading, class: LoadedClass<'a, '_>) -> Option<Vec<u8>> {
    const NO_ROOM: &str = "the stack or the heap was all but full when it was loaded";
    let (LoadedClass { name, loader, domain, class_file }, catalog) = (class, weaver.catalog);
    let loader = loader.filter(|&loader| !loading.is_platform_loader(env, loader));
    if IS_WEAVING.get() || !weaver.is_on() || loader.is_none() && name.is_none() {
        return None;
    }
    let lose = |what: &str, reason: &str| {
        catalog.notes.loss(Lack::Code, format!("{what} is not recorded: {reason}"));
        None
    };
    let name = name.map(String::from).or_else(|| during(&IS_WEAVING, || loading.name_of(env, class_file)));
    let Some(name) = name.map(|name| name.replace('/', ".")) else {
        return lose("a class that was defined without a name", "its class file cannot be read");
    };
    let (hooks, loader_class) = (
        hooks(catalog.options, &name),
        loader.and_then(|it| catalog.inspector.class_name(env, env.class_of(it.object()))),
    );
    let holder = loader.filter(|_| !loader_class.as_deref().is_some_and(is_lasting_loader)).map(Loader::object);
    let choose = |loader_class: &String| {
        catalog.hold(env, Resident::Name(name.as_str().into()), holder);
        let find = || during(&IS_WEAVING, || loading.location_on_class_path(env, &name));
        let location = domain.and_then(|domain| loading.location(env, domain));
        let location = location.or_else(|| catalog.classes.locate(&name, find)).unwrap_or_default();
        catalog.classes.choose(catalog.options, &name, &location, loader_class)
    };
    let (choice, mut hooks) = (loader_class.as_ref().and_then(choose), hooks.to_owned());
    if choice.is_some() || loader.is_some() && catalog.classes.is_left_out(catalog.options, &name) {
        hooks += &hooks_by_content(catalog.options, &name, choice.is_some_and(Choice::is_own), class_file);
    }
    if choice.is_none() && loader.is_some() && !hooks.is_empty() {
        catalog.classes.remember_hooked(&name);
    }
    let choice = choice.or((!hooks.is_empty()).then_some(Choice::HOOKS_ALONE))?.with_test_lines(&name, class_file);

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
        ahead::collect(weaver, &name, choice.is_own(), class_file);
    }
    let key = weaver.cache.key(class_file, choice, &hooks);
    let weave = || during(&IS_WEAVING, || loading.weave(env, class_file, choice.0, &hooks));
    let store = |fresh: &Vec<u8>| {
        if !is_mocked {
            weaver.cache_writer.store(&weaver.cache, key, fresh);
        }
    };
    let weave_and_store = || Some(weave()?.inspect(store));
    let weaving = match weaver.cache.load(key).map(Ok).or_else(weave_and_store) {
        Some(Ok(weaving)) => weaving,
        Some(Err(reason)) => return lose(&name, &reason),
        None => return lose(&name, NO_ROOM),
    };
    catalog.hold(env, Resident::Weaving(key), holder);
    link(weaver, key, choice, is_mocked, &weaving).filter(|woven| !woven.is_empty())
}

/// Fills in the ids. The result is empty if there was nothing to weave.
fn link(weaver: &Weaver, key: WeavingKey, choice: Choice, is_mocked: bool, weaving: &[u8]) -> Option<Vec<u8>> {
    let Weaving { class, losses, remarks, mut sites, members, mut class_file } =
        Weaving::parse(weaving, choice.is_own())?;
    let catalog = weaver.catalog;
    catalog.takers.add_class(&catalog.options.secrets, &class.name, &sites);
    catalog.classes.remember_members(&class.name, members);
    sites.iter_mut().for_each(|site| site.is_mocked = is_mocked);
    losses.into_iter().for_each(|loss| catalog.notes.loss(Lack::Code, loss));
    remarks.into_iter().for_each(|remark| catalog.notes.note(NoteKind::Remark, remark));

    let Some(ids) = Sites::register(key, class, &sites) else {
        catalog.notes.loss(Lack::Code, "further classes are not recorded: all method ids are taken".to_owned());
        return None;
    };
    let window = weaver.gate.window();
    for (id, facts) in ids.zip(&sites) {
        let site = catalog.sites.get(id);
        let (offset, may_start) = (facts.id_offset, weaver.may_start(&window, &site.class.name, facts));
        site.is_flagged.store(may_start, Relaxed);
        class_file[offset..offset + 4].copy_from_slice(&(id | if may_start { MAY_START } else { 0 }).to_be_bytes());
    }
    Some(class_file)
}
