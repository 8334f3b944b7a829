//! The application's own events. On the tape each type is a method, with its fields as parameters.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

use calltape_format::MethodId;
use calltape_format::event::Code;
use calltape_format::value::Scalar;
use calltape_jvm::{FieldValue, ObjectArray};
use calltape_weaving::{SiteFacts, WovenClass};
use parking_lot::Mutex;

use super::Thread;
use crate::catalog::Sites;

const MAX_TYPES: usize = 10_000;
pub const MAX_FIELDS: usize = 100;

/// Their ids outlive a detach.
static TYPES: LazyLock<Mutex<HashMap<NameAndFields, MethodId>>> = LazyLock::new(Mutex::default);

type NameAndFields = (String, Vec<String>);

pub fn register_type(name: String, field_names: Vec<String>) -> Option<MethodId> {
    let (mut types, key) = (TYPES.lock(), (name, field_names));
    if !types.contains_key(&key) && types.len() < MAX_TYPES {
        let descriptor = format!("({})V", "Ljava/lang/Object;".repeat(key.1.len()));
        let (method, parameter_names) = key.clone();
        let class = WovenClass { name: "dev.calltape.Event".to_owned(), ..WovenClass::default() };
        let site = SiteFacts { method, descriptor, parameter_names, is_static: true, ..SiteFacts::default() };
        types.insert(key.clone(), MethodId(Sites::add(class, vec![site])?));
    }
    types.get(&key).copied()
}

impl<'a> Thread<'a, '_> {
    /// A duration below zero stands for an instant.
    pub fn custom_event(&mut self, method: MethodId, duration_ns: i64, fields: Option<ObjectArray<'a>>) -> Option<()> {
        let catalog = &self.context.catalog;
        self.define(method);
        let is_alone = !self.begin_if_branch();
        if is_alone {
            self.begin(Sites::EVENT).then_some(())?;
        }
        if is_alone && self.emitter.recording.depth() == 0 {
            self.context.lone_events.fetch_add(1, Relaxed);
            self.define(Sites::EVENT);
            self.emitter.enter(Sites::EVENT, |_| {});
        }
        let Thread { emitter, values, .. } = self;
        values.reader.env.expect_locals(MAX_FIELDS);
        emitter.mark(Code::CUSTOM, method.0, |draft| {
            draft.scalar(if duration_ns < 0 { Scalar::Null } else { Scalar::Long(duration_ns) });
            for (index, name) in catalog.sites.get(method.0).facts().parameter_names.iter().enumerate() {
                let slot = catalog.slot_of_field("", name, "Ljava/lang/Object;");
                values.record_field(draft, slot, FieldValue::Reference(fields.and_then(|fields| fields.get(index))));
            }
        });
        if is_alone && self.state.enclosures.is_empty() {
            self.emitter.exit(Code::RETURN, |_| {});
        }
        Some(())
    }
}
