//! What mocking libraries do behind a program's back: they enter a spy's method again to run its real code, and they
//! set fields.

use std::sync::OnceLock;

use calltape_format::{MethodId, SiteId};
use calltape_jvm::{Declarations, Object};
use calltape_weaving::{SiteFacts, SiteKind, WovenClass};

use super::Thread;
use crate::catalog::Sites;
use crate::threads::RealCall;

const MAX_NAME: usize = u16::MAX as usize;

impl<'a> Thread<'a, '_> {
    /// Takes a `java.lang.reflect.Method`, or nothing once that has returned.
    pub fn expect_real_call(&mut self, method: Option<Object<'a>>) {
        let (env, inspector) = (self.env(), self.context.catalog.inspector);
        let named = |method| {
            let method = self.values.reader.instance(method)?;
            let class = inspector.class_name(env, method.class("clazz")?)?;
            Some(Box::new(RealCall { class, method: method.string("name")?.start(env, MAX_NAME) }))
        };
        self.state.real_call = method.filter(|_| self.emitter.recording.depth() > 0).and_then(named);
    }

    pub fn is_real_call(&self, method: MethodId) -> bool {
        self.state.real_call.as_ref().is_some_and(|expected| {
            let site = self.context.catalog.sites.get(method.0);
            site.facts.is_mocked && expected.class == site.class.name && expected.method == site.facts.method
        })
    }
}

/// A hook has no site of its own, so this one stands for Mockito's accessors.
pub fn write_site() -> Option<SiteId> {
    static SITE: OnceLock<Option<SiteId>> = OnceLock::new();
    *SITE.get_or_init(|| {
        let (name, source_file) = ("org.mockito.plugins.MemberAccessor".to_owned(), "MemberAccessor.java".to_owned());
        let site = SiteFacts { kind: SiteKind::ReflectiveWrite, method: "set".to_owned(), ..SiteFacts::default() };
        Sites::add(WovenClass { name, source_file, is_own: false }, vec![site]).map(SiteId)
    })
}
