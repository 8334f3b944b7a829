//! The order in which this JVM iterates over `Set.of` and `Map.of`. The JDK draws it anew for each run.

use calltape_jvm::{Declarations, Env, FieldValue};
use once_cell::race::OnceBox;

use super::Inspector;

#[derive(Clone, Copy)]
pub struct Salt {
    number: i64,
    /// Since JDK 15 the number is a fraction of the table. Before, it is taken modulo its length.
    is_fraction: bool,
    pub is_backwards: bool,
}

impl Salt {
    pub fn of_jvm(env: Env<'_>, inspector: Inspector) -> Option<Self> {
        static SALT: OnceBox<Option<Salt>> = OnceBox::new();
        let read =
            |name| match inspector.read_static(env, env.jdk_class(c"java/util/ImmutableCollections")?.get(), name)? {
                (_, FieldValue::Primitive(_, number)) => Some(number),
                (_, FieldValue::Reference(_)) => None,
            };
        *SALT.get_or_init(|| {
            Box::new(match read("SALT32L") {
                Some(number) => read("REVERSE").map(|it| Salt { number, is_fraction: true, is_backwards: it == 0 }),
                None => read("SALT").map(|number| Salt { number, is_fraction: false, is_backwards: number < 0 }),
            })
        })
    }

    /// Of 2³².
    pub fn fraction(self) -> Option<u32> {
        self.is_fraction.then_some(self.number as u32)
    }

    /// The places of a table, as its iterator looks at them.
    pub fn places(self, count: usize) -> impl Iterator<Item = usize> {
        let start = if self.is_fraction {
            (self.number * count as i64) >> 32
        } else {
            self.number.rem_euclid(count.max(1) as i64)
        };
        (1..=count).map(move |step| (start as usize + if self.is_backwards { count - step } else { step }) % count)
    }
}
