//! Weaves classes that are loaded already, or gives them their own code back: both by having the JVM pass their class
//! files through the hook again.

use std::sync::atomic::Ordering::Relaxed;

use calltape_format::definition::Lack;
use calltape_jvm::{Class, Env, Jvmti};
use calltape_weaving::{hooks, is_never_woven};

use super::swaps::{self, Refusal};
use super::{Weaver, order};

/// All threads stand still while a batch is swapped in.
const BATCH: usize = 200;

/// Also for an agent that comes before the application: the JVM loads all classes of an AOT cache before any agent, and
/// an earlier agent may have loaded some.
pub fn weave_loaded_classes(env: Env<'_>, weaver: &Weaver) {
    weaver.is_on.store(true, Relaxed);
    // Agents may have come while nothing was woven, and so while no hook told of them.
    order::go_last(weaver);
    // Where the main class lies tells which others are the user's own.
    retransform(env, weaver, |class| class == weaver.catalog.classes.main_class());

    // Only its class file tells whether a class hands work off.
    let (options, classes) = (weaver.catalog.options, &weaver.catalog.classes);
    let may_be_woven =
        |class: &str| !class.starts_with("java.") && (options.follow_async || classes.is_wanted(options, class));
    retransform(env, weaver, |class| {
        class != weaver.catalog.classes.main_class() && (may_be_woven(class) || has_hooks(weaver, class))
    });
}

/// Calls that are under way go on in the woven code.
pub fn unweave(env: Env<'_>, weaver: &Weaver) {
    if weaver.is_on.swap(false, Relaxed) {
        order::step_aside();
        retransform(env, weaver, |class| weaver.catalog.classes.is_woven(class) || has_hooks(weaver, class));
    }
}

/// A method's id says whether it may be a start method, so that all others need not ask.
pub fn flag_start_methods(env: Env<'_>, weaver: &Weaver) {
    let window = weaver.gate.window();
    let methods = window.methods(weaver.catalog.options);
    let classes = weaver.catalog.sites.classes_with(|site| {
        !site.is_flagged.load(Relaxed)
            && weaver.gate.may_start(weaver.catalog.options, methods, &site.class.name, &site.copy_of_facts())
    });
    retransform(env, weaver, |class| classes.contains(class));
}

fn has_hooks(weaver: &Weaver, class: &str) -> bool {
    !hooks(weaver.catalog.options, class).is_empty() || weaver.catalog.classes.is_hooked(class)
}

fn retransform(env: Env<'_>, weaver: &Weaver, is_wanted: impl Fn(&str) -> bool + Sync) {
    let Some(jvmti) = weaver.catalog.inspector.jvmti() else { return };
    env.in_frame(|env| {
        let is_wanted = |name: &str, loader: Option<&str>| {
            (loader.is_some_and(|loader| !is_never_woven(name, loader)) || has_hooks(weaver, name)) && is_wanted(name)
        };
        let (linked, unlinked): (Vec<_>, Vec<_>) =
            jvmti.modifiable_classes(env, is_wanted).into_iter().partition(|&class| jvmti.is_linked(class));
        linked.chunks(BATCH).chain(unlinked.chunks(BATCH)).for_each(|batch| retransform_batch(jvmti, weaver, batch));
    });
}

/// Retransforming links a class, and one that lacks a library fails its whole batch. It can never run, so it is no loss.
fn retransform_batch(jvmti: Jvmti, weaver: &Weaver, batch: &[Class<'_>]) {
    let Err(refusal) = swaps::retransform(jvmti, batch) else { return };
    match batch {
        &[class] if jvmti.is_linked(class) => {
            let reason = match refusal {
                Refusal::OfTheJvm => "the JVM refuses to change it",
                Refusal::StaleFile => "weaving would undo a hot swap or another agent's change",
            };
            weaver
                .catalog
                .notes
                .loss(Lack::Code, format!("{} stays as it was: {reason}", jvmti.class_name(class).unwrap_or_default()));
        }
        [_] => {}
        _ => batch.chunks(batch.len().div_ceil(2)).for_each(|half| retransform_batch(jvmti, weaver, half)),
    }
}
