//! What mocking libraries do behind a program's back: they make mocks that look like any object of their class, they enter
//! a spy's method again to run its real code, and they set fields.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use calltape_format::definition::Mock;
use calltape_format::{MethodId, SiteId};
use calltape_jvm::{Declarations, Env, Object};
use calltape_values::Description;
use calltape_weaving::{SiteFacts, SiteKind, WovenClass};

use super::{Context, Thread};
use crate::catalog::Sites;
use crate::threads::RealCall;

const MAX_NAME: usize = u16::MAX as usize;
/// Readers hold them all in memory.
const MAX_MOCKS: u64 = 500_000;

impl<'a> Thread<'a, '_> {
    /// Takes a `java.lang.reflect.Method`, or nothing once that has returned.
    pub fn expect_real_call(&mut self, method: Option<Object<'a>>) {
        let (env, inspector) = (self.env(), self.context.catalog.inspector);
        let named = |method| {
            let method = self.values.reader.instance(method)?;
            let class = inspector.class_name(env, method.class("clazz")?)?;
            Some(Box::new(RealCall { class, method: method.string("name")?.start(env, MAX_NAME) }))
        };
        let call = method.filter(|_| self.emitter.recording.depth() > 0).and_then(named);
        self.state.expect_real_call(call);
    }

    pub fn is_real_call(&self, method: MethodId) -> bool {
        self.state.real_call().is_some_and(|expected| {
            let site = self.context.catalog.sites.get(method.0);
            site.facts().is_mocked && expected.class == site.class.name && expected.method == site.facts().jvm_method()
        })
    }
}

/// Mockito's `settings` tell whether it is a spy.
pub fn define<'a>(
    env: Env<'a>,
    context: &'static Context,
    mock: Description,
    settings: Option<Object<'a>>,
    is_spy: bool,
) {
    let settings = settings.and_then(|settings| context.reader(env).instance(settings));
    let is_spy = is_spy
        || settings.is_some_and(|it| {
            it.reference("spiedInstance").flatten().is_some() || it.number("useConstructor") == Some(1)
        });
    let mock = mock.reference();
    if mock.identity != 0 && context.mocks.fetch_add(1, Relaxed) < MAX_MOCKS {
        context.catalog.recorder.define(Mock { type_id: mock.type_id.0, identity: mock.identity, is_spy });
    }
}

/// A hook has no site of its own, so this one stands for Mockito's accessors.
pub fn write_site() -> Option<SiteId> {
    static SITE: OnceLock<Option<SiteId>> = OnceLock::new();
    *SITE.get_or_init(|| {
        let (name, source_file) = ("org.mockito.plugins.MemberAccessor".to_owned(), "MemberAccessor.java".to_owned());
        let site = SiteFacts { kind: SiteKind::ReflectiveWrite, method: "set".to_owned(), ..SiteFacts::default() };
        Sites::add(WovenClass { name, source_file, ..WovenClass::default() }, vec![site]).map(SiteId)
    })
}
