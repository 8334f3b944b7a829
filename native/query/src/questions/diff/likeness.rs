//! Compares values from different runs, in which identities never agree and clocks and UUIDs seldom do.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::LazyLock;

use calltape_format::TypeId;
use calltape_format::definition::{Definitions, Method};
use calltape_format::value::{Scalar, Shape, Size, Value};
use regex::Regex;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};

use super::names::{ChanceNames, steady_class};

/// UUIDs, dates with times, and times of day.
static VOLATILE: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
        r"[A-Z][a-z]{2} [A-Z][a-z]{2} [0-9]{2} [0-9:]{8} [^ ]+ [0-9]{4}( \+[0-9]+ ms)?",
        r"([0-9]{4}-[0-9]{2}-[0-9]{2}[T ])?[0-9]{2}:[0-9]{2}:[0-9]{2}([.,][0-9]+)?",
    ];
    Regex::new(&kinds.join("|")).expect("a valid expression")
});
const DAY_NS: i128 = 86_400_000_000_000;

/// Each overlooks what those before it do, and more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Overlook {
    Identities,
    Order,
    Volatile,
}

/// Hash codes, and the seeds of libraries' hash tables, are made from identities and change with them.
pub(super) fn is_hash(method: &Method, name: &str, value: &Value) -> bool {
    let says_so = |name: &str| ["hash", "Hash", "seed", "Seed"].iter().any(|word| name.contains(word));
    matches!(value, Value::Scalar(Scalar::Int(_))) && (name == "hashCode" || !method.own && says_so(name))
}

/// Hashes the values of one tape so that they compare with another's.
pub(super) struct Fingerprints {
    types: FxHashMap<TypeId, u64>,
    names: Rc<ChanceNames>,
    started_unix_ns: i128,
}

impl Fingerprints {
    pub fn new(definitions: &Definitions, names: Rc<ChanceNames>) -> Self {
        let types = definitions.types.iter().map(|(id, it)| (*id, FxBuildHasher.hash_one(steady_class(&it.name))));
        Fingerprints { types: types.collect(), names, started_unix_ns: definitions.process.started_unix_ns.into() }
    }

    pub fn of(&self, value: &Value, overlook: Overlook) -> u64 {
        let mut hasher = FxHasher::default();
        std::mem::discriminant(value).hash(&mut hasher);
        value.reference().map(|it| self.types.get(&it.type_id)).hash(&mut hasher);
        match value {
            Value::Scalar(Scalar::Long(number)) if overlook == Overlook::Volatile && self.is_clock_reading(*number) => {
            }
            Value::Scalar(scalar) => (std::mem::discriminant(scalar), bits(*scalar)).hash(&mut hasher),
            Value::Text(text) => {
                let whole = text.to_string_lossy();
                let steady = self.names.steady_text(&whole);
                (text.is_truncated() && steady == whole && overlook != Overlook::Volatile)
                    .then_some(text.length)
                    .hash(&mut hasher);
                if overlook == Overlook::Volatile {
                    VOLATILE.replace_all(&steady, "?")
                } else {
                    steady.as_ref().into()
                }
                .hash(&mut hasher);
            }
            Value::Bytes(bytes) => bytes.hash(&mut hasher),
            Value::Object(object) => {
                let (Size::Exactly(size) | Size::AtLeast(size)) = object.size;
                // Where an exception was thrown moves with every edit of the source.
                let exception = object
                    .as_exception()
                    .map(|it| [it.message, it.fields, it.cause].into_iter().chain(it.suppressed).collect::<Vec<_>>());
                let parts = exception.unwrap_or_else(|| object.parts.iter().collect());
                let of_item = |item: &[&Value]| {
                    FxBuildHasher.hash_one(item.iter().map(|it| self.of(it, overlook)).collect::<Vec<_>>())
                };
                let mut items: Vec<_> =
                    parts.chunks(if object.shape == Shape::ENTRIES { 2 } else { 1 }).map(of_item).collect();
                if overlook >= Overlook::Order && [Shape::ITEMS, Shape::ENTRIES].contains(&object.shape) {
                    items.sort_unstable();
                }
                (size, items).hash(&mut hasher);
            }
            Value::Unknown => {}
        }
        hasher.finish()
    }

    /// Seconds, or a finer unit, since 1970, within a day of the run.
    fn is_clock_reading(&self, number: i64) -> bool {
        let is_near = |unit_ns: i128| (i128::from(number) * unit_ns - self.started_unix_ns).abs() < DAY_NS;
        self.started_unix_ns != 0 && [1, 1000, 1_000_000, 1_000_000_000].into_iter().any(is_near)
    }
}

fn bits(scalar: Scalar) -> u64 {
    match scalar {
        Scalar::Boolean(value) => value.into(),
        Scalar::Byte(value) => value as u64,
        Scalar::Short(value) => value as u64,
        Scalar::Char(value) => value.into(),
        Scalar::Int(value) => value as u64,
        Scalar::Long(value) => value as u64,
        Scalar::Float(value) => value.to_bits().into(),
        Scalar::Double(value) => value.to_bits(),
        Scalar::Unboxed(_, bits) => bits,
        Scalar::Null | Scalar::Redacted | Scalar::Missing | Scalar::Reference(_) => 0,
    }
}
