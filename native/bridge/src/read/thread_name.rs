//! A Java thread, as a tape names it.

use calltape_format::ring::Draft;
use calltape_format::value::Scalar;
use calltape_jvm::Object;

use super::Reader;

const MAX_THREAD_NAME: usize = 1000;

#[derive(Clone)]
pub struct ThreadName {
    pub id: i64,
    pub name: String,
}

impl ThreadName {
    /// From its fields, since `getId` can be overridden.
    pub fn of<'a>(reader: Reader<'a>, thread: Object<'a>) -> Self {
        let thread = reader.instance(thread);
        let name = thread.and_then(|thread| thread.string("name")).map(|name| name.start(reader.env, MAX_THREAD_NAME));
        let name = reader.encoder.secrets().hide_in(&name.unwrap_or_default()).into_owned();
        ThreadName { id: thread.and_then(|thread| thread.number("tid")).unwrap_or(0), name }
    }

    pub fn draft(&self, draft: &mut Draft) {
        draft.scalar(Scalar::Long(self.id));
        draft.value(|out| out.str(&self.name, usize::MAX));
    }
}
