//! Makes the plan of a method when it is first recorded, and defines that on the tape.

use calltape_format::MethodId;
use calltape_format::definition::Method;
use calltape_jvm::{Env, Object};
use calltape_weaving::{asserts, is_language_runtime, is_proxy_of_machinery, sets_up};

use super::{AtTestRoot, CallPlan, Catalog, carriers};

impl Catalog {
    /// The first call makes it.
    #[inline(always)]
    pub fn call_plan<'a>(&self, env: Env<'a>, method: MethodId, receiver: Option<Object<'a>>) -> &'static CallPlan {
        let known = self.sites.get(method.0).plan.get(self.serial);
        CallPlan::numbered(known.unwrap_or_else(|| self.make_call_plan(env, method, receiver)))
    }

    /// For a method that has been called, and whose class may have been unloaded since.
    pub fn known_call_plan(&self, method: MethodId) -> Option<&'static CallPlan> {
        self.sites.plan_number(method).map(CallPlan::numbered)
    }

    #[cold]
    fn make_call_plan<'a>(&self, env: Env<'a>, method: MethodId, receiver: Option<Object<'a>>) -> u32 {
        let (options, site) = (self.options, self.sites.get(method.0));
        let (excluded, class, name) = (&options.exclude_methods, &site.class.name, &site.facts().method);
        let types = || site.declaring_types(env, self.inspector, receiver);
        let excluded_as = excluded.may_match_method(name).then(types);
        let excluded_as = excluded_as.filter(|it| excluded.judge_method(it, name) == Some(true)).unwrap_or_default();
        let is_excluded = !excluded_as.is_empty() || options.tests && is_proxy_of_machinery(class, name, types);
        self.recorder.define(Method { excluded_as, ..site.method_definition(method) });
        let mut plan = CallPlan::new(options, &self.classes, site, is_excluded, options.tests && asserts(class));
        plan.sets_up = options.tests && sets_up(class, name);
        if options.tests && !site.class.is_own && is_language_runtime(class) {
            plan.at_test_root = AtTestRoot::LeftOut;
        } else if options.tests && name == "<init>" {
            plan.at_test_root = AtTestRoot::Constructor;
        }
        carriers::add_if_own_map(method.0, site.class.is_own, &site.facts().descriptor);
        self.plan_steps(site);
        let number = plan.number();
        site.plan.set(self.serial, number);
        if self.recorder.is_running() {
            self.quick_plans.add(method, CallPlan::numbered(number));
        }
        number
    }

    /// How to record the method's arguments after the fourth.
    pub fn staging_plan(&self, method: MethodId) -> &'static CallPlan {
        let site = self.sites.get(method.0);
        let plan = || CallPlan::new(self.options, &self.classes, site, false, false).number();
        CallPlan::numbered(site.staging_plan.get_or(self.serial, plan))
    }
}
