//! Makes the plan of a class or a method when it is first recorded, and defines that on the tape.

use calltape_format::MethodId;
use calltape_format::definition::{Method, Type};
use calltape_jvm::{Class, Declarations, Env, Field, Layout, Object};
use calltape_names::source_name;
use calltape_values::{Description, Form, Slot};
use calltape_weaving::{asserts, is_language_runtime, is_proxy_of_machinery, sets_up};

use super::loads::Planner;
use super::type_table::TypeKey;
use super::{AtTestRoot, CallPlan, Catalog, CoroutineRole, Kind, Part, Resident, TypePlan, is_lasting_loader};

impl Catalog {
    /// The first call makes it.
    #[inline(always)]
    pub fn call_plan<'a>(&self, env: Env<'a>, method: MethodId, receiver: Option<Object<'a>>) -> &'static CallPlan {
        let known = self.sites.get(method.0).plan.get(self.serial);
        CallPlan::numbered(known.unwrap_or_else(|| self.make_call_plan(env, method, receiver)))
    }

    #[cold]
    fn make_call_plan<'a>(&self, env: Env<'a>, method: MethodId, receiver: Option<Object<'a>>) -> u32 {
        let (options, site) = (self.options, self.sites.get(method.0));
        let (excluded, class, name) = (&options.exclude_methods, &site.class.name, &site.facts.method);
        let types = || site.declaring_types(env, self.inspector, receiver);
        let excluded_as = excluded.may_match_method(name).then(types);
        let excluded_as = excluded_as.filter(|it| excluded.judge_method(it, name) == Some(true)).unwrap_or_default();
        let is_excluded = !excluded_as.is_empty() || options.tests && is_proxy_of_machinery(class, name, types);
        self.recorder.define(Method { excluded_as, ..site.method_definition(method) });
        let mut plan = CallPlan::new(options, &site.facts, is_excluded, options.tests && asserts(class));
        plan.sets_up = options.tests && sets_up(class, name);
        if options.tests && !site.class.is_own && is_language_runtime(class) {
            plan.at_test_root = AtTestRoot::LeftOut;
        } else if options.tests && name == "<init>" {
            plan.at_test_root = AtTestRoot::Constructor;
        }
        let number = plan.number();
        site.plan.set(self.serial, number);
        if self.recorder.is_running() {
            self.quick_plans.add(method, CallPlan::numbered(number));
        }
        number
    }

    /// How to record the method's arguments after the fourth.
    pub fn further_slots(&self, method: MethodId) -> &'static [Slot] {
        let site = self.sites.get(method.0);
        let plan = || CallPlan::new(self.options, &site.facts, false, false).number();
        &CallPlan::numbered(site.staging_plan.get_or(self.serial, plan)).further_slots
    }

    /// The words of the probe's `Plan`.
    pub fn plan_for_probe<'a>(&self, env: Env<'a>, class: Class<'a>) -> Vec<i64> {
        let descriptor = self.inspector.descriptor(env, class).unwrap_or_default();
        let types = self.inspector.supertypes(env, class);
        let planner = Planner { env, catalog: self, types: &types };
        if descriptor == "Ljava/lang/String;" {
            return planner.of_strings().with(Description::OF_STRINGS);
        }
        let names: Vec<&str> = types.iter().map(|(name, _)| name.as_str()).collect();
        let plan = self.make_plan(env, class, &descriptor, &names);
        let loads = planner.of(&plan);
        let (takes_identity, has_contents) =
            (self.options.identity && plan.kind.has_identity(), !matches!(plan.kind, Kind::Opaque));

        let definition = self.define_type(env, class, &descriptor, &names, &plan);
        let is_mortal = self.can_be_unloaded(env, class, &descriptor);
        // A class may be called `int`, so a name alone does not tell what an array holds.
        let element = descriptor.trim_start_matches('[').chars().next();
        let key = TypeKey::of((&definition.name, &definition.supertypes, element, is_mortal, plan.fingerprint()));
        if is_mortal {
            self.hold(env, Resident::Type(key), Some(class.object()));
        }
        match self.types.register(key, is_mortal, definition, plan) {
            Some(id) => loads.with(Description::of_class(id, takes_identity, has_contents)),
            None => vec![Description::UNKNOWN.0],
        }
    }

    fn define_type<'a>(
        &self,
        env: Env<'a>,
        class: Class<'a>,
        descriptor: &str,
        names: &[&str],
        plan: &TypePlan,
    ) -> Type {
        // A constant with a body has a class of its own, which nobody knows it by.
        let name = match (&plan.kind, env.superclass(class).and_then(|parent| self.inspector.class_name(env, parent))) {
            (Kind::Enum, Some(parent)) if parent != "java.lang.Enum" => parent,
            _ => source_name(descriptor),
        };
        let is_supertype = |it: &&&str| ![&name, "java.lang.Object"].contains(*it);
        let supertypes = names.iter().skip(1).filter(is_supertype).map(|it| it.to_string()).collect();
        let is_recorded = |field: &&String| field.rsplit_once('.').is_some_and(|(class, _)| self.records_fields(class));
        let hiding_statics = plan.layout.hiding_statics.iter().filter(is_recorded).cloned().collect();
        let (own, is_unwoven) = (self.classes.is_own(&name), !self.classes.is_woven(&name));
        Type { name, supertypes, hiding_statics, own, is_unwoven, ..plan.definition() }
    }

    /// `names` are those of the class and its supertypes, its own first.
    fn make_plan<'a>(&self, env: Env<'a>, class: Class<'a>, descriptor: &str, names: &[&str]) -> TypePlan {
        let (options, coroutine_role) = (self.options, CoroutineRole::of(names));
        let needs_layout = Kind::needs_layout(options, names) || names.iter().any(|name| self.records_fields(name));
        let layout = match needs_layout && !descriptor.starts_with('[') {
            true => Layout::of(env, self.inspector, class),
            false => Layout::default(),
        };

        let is_declared = |field: &Field| match coroutine_role {
            Some(CoroutineRole::StateMachine) => CoroutineRole::is_captured(field),
            _ => !field.is_synthetic(),
        };
        let fields = layout.fields().iter().enumerate();
        let recorded: Vec<_> = (fields.filter(|(_, field)| is_declared(field) && self.records_fields(&field.class)))
            .map(|(index, field)| Part { index, slot: Slot::of_field(options, &field.name, &field.descriptor) })
            .collect();
        let kind = match Kind::of(options, descriptor, names, &layout) {
            _ if !options.values => Kind::Opaque,
            Kind::Opaque if !recorded.is_empty() => Kind::Fields,
            Kind::Parts(thread) if thread.form == Form::Literal && thread.has_identity && !recorded.is_empty() => {
                Kind::Fields
            }
            kind => kind,
        };
        let exception_types =
            names.iter().filter(|_| names.contains(&"java.lang.Throwable")).map(|name| name.to_string()).collect();
        let parent = |class: &Class<'a>| env.superclass(*class);
        let superclasses = std::iter::successors(parent(&class).filter(|_| !recorded.is_empty()), parent)
            .filter_map(|class| self.inspector.class_name(env, class))
            .filter(|name| name != "java.lang.Object")
            .collect();
        TypePlan { kind, layout, coroutine_role, exception_types, recorded, superclasses }
    }

    /// A hidden class, whose descriptor has a dot, can go before its loader. Lambdas share a name, and so leave little.
    fn can_be_unloaded<'a>(&self, env: Env<'a>, class: Class<'a>, descriptor: &str) -> bool {
        let loader = self.inspector.jvmti().and_then(|jvmti| jvmti.loader_class(env, class));
        loader.is_some_and(|loader| {
            !is_lasting_loader(&loader) || descriptor.contains('.') && !descriptor.contains("$$Lambda")
        })
    }
}
