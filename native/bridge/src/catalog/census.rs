//! Knows which classes the entries of the library's tables are for, so that each goes once the last of those is unloaded.

use std::collections::HashMap;
use std::sync::LazyLock;

use calltape_jvm::{Env, Object, Weak};
use parking_lot::Mutex;

use super::type_table::TypeKey;
use super::{Catalog, WeavingKey};

const LEAST_ARRIVALS_PER_SWEEP: usize = 1024;
/// Retransforming a class brings its loader again. Further back than this, it costs one more reference.
const HOLDERS_COMPARED: usize = 8;

static CENSUS: LazyLock<Mutex<Census>> = LazyLock::new(Mutex::default);

#[derive(PartialEq, Eq, Hash)]
pub enum Resident {
    Name(Box<str>),
    Weaving(WeavingKey),
    Type(TypeKey),
}

#[derive(Default)]
struct Census {
    residents: HashMap<Resident, Holders>,
    arrivals: usize,
    holders_after_sweep: usize,
}

#[derive(Default)]
struct Holders {
    is_lasting: bool,
    mortal: Vec<Weak>,
}

/// The JVM's own loaders are never collected.
pub fn is_lasting_loader(loader_class: &str) -> bool {
    loader_class.starts_with("jdk.internal.loader.ClassLoaders$") || loader_class.starts_with("sun.misc.Launcher$")
}

impl Catalog {
    /// Call it before the entry is made or looked up. It then stays as long as `holder` lives, or for good without one.
    pub fn hold(&self, env: Env<'_>, resident: Resident, holder: Option<Object<'_>>) {
        let mut census = CENSUS.lock();
        let holders = census.residents.entry(resident).or_default();
        let mut latest = holders.mortal.iter().rev().take(HOLDERS_COMPARED);
        if holder.is_some_and(|holder| latest.any(|known| known.is(env, holder))) {
            return;
        }
        match holder.filter(|_| !holders.is_lasting).and_then(|holder| Weak::to(env, holder)) {
            Some(weak) => {
                holders.mortal.reserve_exact(usize::from(holders.mortal.is_empty()));
                holders.mortal.push(weak);
                census.arrivals += 1;
            }
            None => holders.is_lasting = true,
        }
        if census.arrivals > LEAST_ARRIVALS_PER_SWEEP.max(census.holders_after_sweep / 4) {
            self.sweep(env, &mut census);
        }
    }

    /// The lock is held until the entries have gone, so that no class takes up one that is about to.
    fn sweep(&self, env: Env<'_>, census: &mut Census) {
        let (mut weavings, mut types, mut left) = (Vec::new(), Vec::new(), 0);
        census.residents.retain(|resident, holders| {
            holders.mortal.extract_if(.., |holder| holder.is_gone(env)).for_each(|holder| holder.delete(env));
            left += holders.mortal.len();
            match resident {
                _ if holders.is_lasting || !holders.mortal.is_empty() => return true,
                Resident::Name(name) => self.classes.forget(name),
                Resident::Weaving(key) => weavings.push(*key),
                Resident::Type(key) => types.push(*key),
            }
            false
        });
        (census.arrivals, census.holders_after_sweep) = (0, left);
        self.sites.forget(&weavings);
        self.types.forget(&types);
    }
}
