//! Keeps code that a debugger or another agent has hot-swapped.
//!
//! Once an agent has changed a class, the JVM keeps the class file from before that, and starts each retransformation
//! from it. Until JDK 20 a swap leaves that file as it is (JDK-7124710), so the next retransformation undoes the swap.
//! So the swapped file is kept here, and takes the stale one's place. This outlasts a detach, as the JVM's file does.
//!
//! For a class that no agent has changed, those JDKs make up a file that lacks the names of parameters. It is mended, and
//! then kept like a swapped one.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use calltape_jvm::{Class, ClassCode, Env, Jvmti, Loader, Weak};
use calltape_weaving::{ClassFile, RunningCode};
use parking_lot::Mutex;
use xxhash_rust::xxh3::xxh3_64;

use super::LoadedClass;
use super::arriving::during;
use crate::java::Loading;
use crate::say::say;

const FIRST_SWEEP: usize = 1024;

static CHANGED: LazyLock<Mutex<ChangedClasses>> = LazyLock::new(Mutex::default);

thread_local! {
    static IS_SWAPPING: Cell<bool> = const { Cell::new(false) };
    static IS_RETRANSFORMING: Cell<bool> = const { Cell::new(false) };
    static HAS_REFUSED: Cell<bool> = const { Cell::new(false) };
}

/// Why a retransformation changed nothing.
pub enum Refusal {
    OfTheJvm,
    /// It would have undone a swap that was not seen here.
    StaleFile,
}

/// Those that Calltape has ever changed, and that may still be loaded.
#[derive(Default)]
struct ChangedClasses {
    by_name_hash: HashMap<u64, Vec<Changed>>,
    count: usize,
    count_after_sweep: usize,
}

struct Changed {
    /// Nothing for the boot loader.
    loader: Option<Weak>,
    version: Version,
    /// The JVM may yet refuse what the hook has seen. It has taken it once the class's redefinitions differ from these.
    attempt: Option<Box<(i64, Version)>>,
}

#[derive(Clone)]
struct Version {
    /// The hash of what a retransformation offers, after the agents that come before the first hook.
    offered: u64,
    swapped: Option<Arc<[u8]>>,
}

/// For the hook that runs first, and for a swap but no retransformation.
pub fn swap_begins() {
    IS_SWAPPING.set(true);
}

pub fn retransform(jvmti: Jvmti, classes: &[Class<'_>]) -> Result<(), Refusal> {
    let result = during(&IS_RETRANSFORMING, || jvmti.retransform(classes));
    result.ok_or(if HAS_REFUSED.take() { Refusal::StaleFile } else { Refusal::OfTheJvm })
}

/// What the first hook has found out about a class, for the hook that weaves it.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    /// The hash of what the first hook was offered, if the class is to be remembered once it has been changed.
    new_class: Option<u64>,
    /// Only another agent can have made the JVM keep a file of this class.
    may_be_stale: bool,
}

/// Also returns the class's newest code, if the JVM has offered another. Agents that come later work on that.
pub fn keep_swaps<'a>(
    (env, jvmti, loading): (Env<'a>, Jvmti, &Loading),
    redefined: Option<Class<'a>>,
    class: &LoadedClass<'a, '_>,
) -> (Arrival, Option<Arc<[u8]>>) {
    let new_class = |may_be_stale| (Arrival { new_class: Some(xxh3_64(class.class_file)), may_be_stale }, None);
    let Some(redefined) = redefined else { return new_class(false) };
    let is_swap = IS_SWAPPING.take();
    let redefinitions = loading.own_redefinitions(env, redefined);
    let known = CHANGED.lock().find(env, class).map(|changed| changed.attempt(class, is_swap, redefinitions));
    match known {
        None if is_swap || !IS_RETRANSFORMING.get() => new_class(false),
        None => {
            let may_be_stale = loading.redefinitions(env, redefined) > 0;
            // The attribute's name is still among the constants.
            let had_names = memchr::memmem::find(class.class_file, b"MethodParameters").is_some();
            let is_mendable = had_names && !(may_be_stale && is_stale(jvmti, redefined, class.class_file));
            match is_mendable.then(|| loading.with_parameter_names(env, class.class_file, redefined)).flatten() {
                Some(mended) => {
                    let swapped = Some(Arc::from(mended));
                    remember(env, class, Version { offered: xxh3_64(class.class_file), swapped: swapped.clone() });
                    (Arrival::default(), swapped)
                }
                None => new_class(may_be_stale),
            }
        }
        Some(Attempt::Offered) => (Arrival::default(), None),
        Some(Attempt::Swapped(newest)) => (Arrival::default(), Some(newest)),
        Some(Attempt::UndoesSwap) => {
            let name = jvmti.class_name(redefined).unwrap_or_default();
            say(&format!("{name} has lost its hot-swapped code: another agent retransformed it; swap it again"));
            (Arrival::default(), None)
        }
    }
}

impl Arrival {
    /// Runs `transform` unless that would undo a swap, and returns the class file that the JVM must take, if another.
    pub fn transform<'a>(
        self,
        (env, jvmti): (Env<'a>, Jvmti),
        redefined: Option<Class<'a>>,
        class: &LoadedClass<'a, '_>,
        transform: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Option<Vec<u8>> {
        if redefined.is_some_and(|redefined| self.may_be_stale && is_stale(jvmti, redefined, class.class_file)) {
            HAS_REFUSED.set(true);
            return Some(unacceptable(class.class_file));
        }
        let woven = transform()?;
        self.new_class.into_iter().for_each(|offered| remember(env, class, Version { offered, swapped: None }));
        Some(woven)
    }
}

fn is_stale(jvmti: Jvmti, class: Class<'_>, class_file: &[u8]) -> bool {
    let has = |ClassCode { constant_count, constants, methods }| {
        ClassFile::parse(class_file)?.has(&RunningCode { constant_count, constants, methods })
    };
    jvmti.running_code(class).and_then(has) == Some(false)
}

/// A hook cannot call a retransformation off, but the JVM does for a version that it does not know.
fn unacceptable(class_file: &[u8]) -> Vec<u8> {
    const MAJOR_VERSION: std::ops::Range<usize> = 6..8;
    let mut copy = class_file.to_vec();
    copy[MAJOR_VERSION].copy_from_slice(&i16::MAX.to_be_bytes());
    copy
}

fn name_hash(class: &LoadedClass<'_, '_>) -> Option<u64> {
    let of = |name: &str| xxh3_64(name.as_bytes());
    class.name.map(of).or_else(|| Some(of(&ClassFile::parse(class.class_file)?.name)))
}

fn remember(env: Env<'_>, class: &LoadedClass<'_, '_>, version: Version) {
    let Some(name) = name_hash(class) else { return };
    let loader = match class.loader.map(|loader| Weak::to(env, loader.object())) {
        Some(None) => return,
        loader => loader.flatten(),
    };
    let mut all = CHANGED.lock();
    let namesakes = all.by_name_hash.entry(name).or_insert_with(|| Vec::with_capacity(1));
    // A loader may try again and again to define a class that it has.
    if namesakes.last().is_some_and(|last| last.is_of(env, class.loader)) {
        return loader.into_iter().for_each(|loader| loader.delete(env));
    }
    namesakes.push(Changed { loader, version, attempt: None });
    all.count += 1;
    if all.count > FIRST_SWEEP.max(2 * all.count_after_sweep) {
        all.sweep(env);
    }
}

impl ChangedClasses {
    fn find(&mut self, env: Env<'_>, class: &LoadedClass<'_, '_>) -> Option<&mut Changed> {
        self.by_name_hash.get_mut(&name_hash(class)?)?.iter_mut().find(|changed| changed.is_of(env, class.loader))
    }

    fn sweep(&mut self, env: Env<'_>) {
        self.by_name_hash.retain(|_, namesakes| {
            let unloaded = namesakes.extract_if(.., |it| it.loader.as_ref().is_some_and(|loader| loader.is_gone(env)));
            unloaded.filter_map(|changed| changed.loader).for_each(|loader| loader.delete(env));
            !namesakes.is_empty()
        });
        self.count = self.by_name_hash.values().map(Vec::len).sum();
        self.count_after_sweep = self.count;
    }
}

/// What a redefinition goes on with.
enum Attempt {
    Offered,
    Swapped(Arc<[u8]>),
    /// An earlier agent has made a new change to the stale file. Only one of the two can stay.
    UndoesSwap,
}

impl Changed {
    fn is_of(&self, env: Env<'_>, loader: Option<Loader<'_>>) -> bool {
        match (&self.loader, loader) {
            (Some(own), Some(loader)) => own.is(env, loader.object()),
            (own, loader) => own.is_none() && loader.is_none(),
        }
    }

    fn attempt(&mut self, class: &LoadedClass<'_, '_>, is_swap: bool, redefinitions: i64) -> Attempt {
        if let Some(taken) = self.attempt.take().filter(|attempt| attempt.0 != redefinitions) {
            self.version = taken.1;
        }
        let (Version { offered, swapped }, hash) = (self.version.clone(), xxh3_64(class.class_file));
        let (version, attempt) = match swapped {
            _ if is_swap => {
                (Version { offered, swapped: (hash != offered).then(|| class.class_file.into()) }, Attempt::Offered)
            }
            Some(swapped) if hash == offered || IS_RETRANSFORMING.get() => {
                (Version { offered: hash, swapped: Some(Arc::clone(&swapped)) }, Attempt::Swapped(swapped))
            }
            Some(_) => (Version { offered: hash, swapped: None }, Attempt::UndoesSwap),
            None => (Version { offered: hash, swapped: None }, Attempt::Offered),
        };
        self.attempt = Some(Box::new((redefinitions, version)));
        attempt
    }
}
