//! A wrapper has its task in a final field, where a queue's runner has it in one that changes.

use calltape_jvm::{FieldValue, Object};

use crate::read::Reader;

/// Of the objects that one search looks into.
const MOST_WRAPPERS: usize = 24;

/// Whether it has such an object in a final field, or a task that has.
pub fn holds<'a>(reader: Reader<'a>, wrapper: Object<'a>, mut is_sought: impl FnMut(Object<'a>) -> bool) -> bool {
    let (env, mut found) = (reader.env, vec![wrapper]);
    for index in 0..MOST_WRAPPERS {
        let Some(instance) = found.get(index).and_then(|&object| reader.instance(object)) else { continue };
        env.expect_locals(instance.layout().fields().len() + 4);
        for (index, field) in instance.layout().fields().iter().enumerate() {
            let is_fixed = field.is_final() || field.class == "java.util.concurrent.FutureTask";
            if let (true, FieldValue::Reference(Some(held))) = (is_fixed, instance.read(index)) {
                if is_sought(held) {
                    return true;
                }
                found.extend(reader.catalog.jdk.is_task(env, held).then_some(held));
            }
        }
    }
    false
}
