//! The application's own events. On the tape each type is a method, with its fields as parameters.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

use calltape_format::MethodId;
use calltape_format::event::Code;
use calltape_format::value::Scalar;
use calltape_weaving::WovenClass;
use parking_lot::Mutex;

use crate::capture::{Operand, Slot};
use crate::jvm::{FieldValue, ObjectArray};
use crate::thread::Thread;
use crate::weave::{SiteFacts, Sites};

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
        let class = WovenClass { name: "dev.calltape.Event".to_owned(), source_file: String::new(), is_own: false };
        let site = SiteFacts { method, descriptor, parameter_names, is_static: true, ..SiteFacts::default() };
        types.insert(key.clone(), MethodId(Sites::add(class, vec![site])?));
    }
    types.get(&key).copied()
}

impl<'a> Thread<'a, '_> {
    /// A duration below zero stands for an instant.
    pub fn custom_event(&mut self, method: MethodId, duration_ns: i64, values: Option<ObjectArray<'a>>) -> Option<()> {
        let session = self.capture.session;
        self.capture.call_plan(method, Operand::NULL);
        let is_alone = !self.begin_if_branch();
        if is_alone {
            self.begin(Sites::EVENT).then_some(())?;
        }
        if is_alone && self.pen.recording.depth() == 0 {
            session.lone_events.fetch_add(1, Relaxed);
            self.capture.call_plan(Sites::EVENT, Operand::NULL);
            self.pen.enter(Sites::EVENT, |_| {});
        }
        let Thread { pen, capture, .. } = self;
        capture.env.expect_locals(MAX_FIELDS);
        pen.mark(Code::CUSTOM, method.0, |draft| {
            draft.scalar(if duration_ns < 0 { Scalar::Null } else { Scalar::Long(duration_ns) });
            for (index, name) in session.sites.get(method.0).facts.parameter_names.iter().enumerate() {
                let slot = Slot::of_field(&session.options, name, "Ljava/lang/Object;");
                capture.record_field(draft, slot, FieldValue::Reference(values.and_then(|values| values.get(index))));
            }
        });
        if is_alone && self.state.enclosures.is_empty() {
            self.pen.exit(Code::RETURN, |_| {});
        }
        Some(())
    }
}
