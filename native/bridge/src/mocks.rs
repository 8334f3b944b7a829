//! Gives a spy's call one row, although the mocking library enters the method again to run its real code.

use calltape_format::MethodId;

use crate::jvm::Object;
use crate::thread::Thread;

const MAX_NAME: usize = u16::MAX as usize;

/// The method that is about to be entered again. It may be one that is not woven, so the next entry need not be its.
pub struct RealCall {
    class: String,
    method: String,
}

impl<'a> Thread<'a, '_> {
    /// Takes a `java.lang.reflect.Method`, or nothing once that has returned.
    pub fn expect_real_call(&mut self, method: Option<Object<'a>>) {
        let (env, inspector) = (self.capture.env, self.capture.session.inspector);
        let named = |method| {
            let method = self.capture.instance(method)?;
            let class = inspector.class_name(env, method.class("clazz")?)?;
            Some(Box::new(RealCall { class, method: method.string("name")?.start(env, MAX_NAME) }))
        };
        self.state.real_call = method.filter(|_| self.pen.recording.depth() > 0).and_then(named);
    }

    pub fn is_real_call(&self, method: MethodId) -> bool {
        self.state.real_call.as_ref().is_some_and(|expected| {
            let site = self.capture.session.sites.get(method.0);
            site.facts.is_mocked && expected.class == site.class.name && expected.method == site.facts.method
        })
    }
}
