//! Makes the plan of a class when its first object is recorded, and defines that on the tape.

use calltape_format::definition::Type;
use calltape_jvm::{Class, Env, Field, Layout};
use calltape_names::{is_jdk_class, source_name};
use calltape_values::{Description, Form, Slot};

use super::ancestry::Ancestry;
use super::kinds::HIBERNATE_PROXY;
use super::library_walks::is_of_collections;
use super::loads::Planner;
use super::type_table::TypeKey;
use super::{Catalog, CoroutineRole, Kind, Part, Resident, TypePlan, is_lasting_loader, telling_fields};

impl Catalog {
    /// The words of the probe's `Plan`.
    pub fn plan_for_probe<'a>(&self, env: Env<'a>, class: Class<'a>) -> Vec<i64> {
        let descriptor = self.inspector.descriptor(env, class).unwrap_or_default();
        let ancestry = Ancestry::of(env, self.inspector, class);
        let planner = Planner { env, catalog: self, types: &ancestry.types };
        if descriptor == "Ljava/lang/String;" {
            return planner.of_strings().with(Description::OF_STRINGS);
        }
        let stands_for = ancestry.stands_for();
        let plan = self.make_plan(env, class, &descriptor, &ancestry, stands_for.is_some());
        let loads = planner.of(&plan);
        let takes_identity = self.options.identity && plan.kind.has_identity();
        let (has_more, is_watched) = (plan.is_for_own_code, plan.has_recorded_fields());
        let has_contents = !matches!(plan.kind, Kind::Opaque) && !has_more;

        let definition =
            Type { stands_for: stands_for.unwrap_or_default(), ..self.define_type(&descriptor, &ancestry, &plan) };
        let is_mortal = self.can_be_unloaded(env, class, &descriptor);
        // A class may be called `int`, so a name alone does not tell what an array holds.
        let element = descriptor.trim_start_matches('[').chars().next();
        let key = TypeKey::of((&definition.name, &definition.supertypes, element, is_mortal, plan.fingerprint()));
        if is_mortal {
            self.hold(env, Resident::Type(key), Some(class.object()));
        }
        let Some(id) = self.types.register(key, is_mortal, definition, plan) else {
            return vec![Description::UNKNOWN.0];
        };
        let description = Description::of_class(id, takes_identity, has_contents);
        loads.with(description.with(Description::HAS_MORE, has_more).with(Description::WATCHED, is_watched))
    }

    /// How a value of this field is recorded.
    pub fn slot_of_field(&self, class: &str, name: &str, descriptor: &str) -> Slot {
        let slot = Slot::named(self.options, name, descriptor).unboxed(self.classes.unboxed_field(class, name));
        slot.hiding(self.options.secrets.of_member(class, name))
    }

    fn define_type(&self, descriptor: &str, class: &Ancestry<'_>, plan: &TypePlan) -> Type {
        // A constant with a body has a class of its own, which nobody knows it by.
        let name = match (&plan.kind, class.classes().nth(1)) {
            (Kind::Enum, Some(parent)) if parent != "java.lang.Enum" => parent.to_owned(),
            _ => source_name(descriptor),
        };
        let is_supertype = |it: &&str| ![&name, "java.lang.Object"].contains(it);
        let supertypes = class.names().skip(1).filter(is_supertype).map(str::to_owned).collect();
        let is_recorded = |field: &&String| field.rsplit_once('.').is_some_and(|(class, _)| self.records_fields(class));
        let hiding_statics = plan.layout.hiding_statics.iter().filter(is_recorded).cloned().collect();
        let (own, is_unwoven, is_mock) = (self.classes.is_own(&name), !self.classes.is_woven(&name), class.is_mock());
        let composes_message = matches!(plan.kind, Kind::Exception { .. })
            && !telling_fields::of_exception(class, &plan.layout).is_empty();
        Type { name, supertypes, hiding_statics, own, is_unwoven, is_mock, composes_message, ..plan.definition() }
    }

    fn make_plan<'a>(
        &self,
        env: Env<'a>,
        class: Class<'a>,
        descriptor: &str,
        ancestry: &Ancestry<'a>,
        is_stand_in: bool,
    ) -> TypePlan {
        let (options, name, coroutine_role) = (self.options, ancestry.name(), CoroutineRole::of(ancestry.names()));
        let (is_array, layout) = (descriptor.starts_with('['), || Layout::of(env, self.inspector, class));
        let needs_layout = Kind::needs_layout(options, ancestry) || ancestry.names().any(|it| self.records_fields(it));
        let mut plan = TypePlan { coroutine_role, ..TypePlan::default() };
        if needs_layout && !is_array {
            plan.layout = layout();
        }
        let is_declared = |field: &Field| match coroutine_role {
            Some(CoroutineRole::StateMachine) => CoroutineRole::is_captured(field),
            _ => !field.is_synthetic(),
        };
        let fields = plan.layout.fields().iter().enumerate();
        let mut shown: Vec<_> =
            fields.filter(|(_, it)| is_declared(it) && self.records_fields(&it.class)).map(|it| it.0).collect();
        plan.recorded = self.parts(name, &plan.layout, &shown);
        let (has_fields, may_show_others) = (!shown.is_empty(), !is_array && options.records_fields_of(name, true));

        plan.kind = match Kind::of(options, descriptor, ancestry, &plan.layout) {
            _ if !options.values => Kind::Opaque,
            Kind::Opaque if ancestry.is_a(HIBERNATE_PROXY) => Kind::LazyEntity,
            // The fields that a proxy inherits stay empty.
            Kind::Opaque | Kind::Collection(_) if is_stand_in => Kind::Opaque,
            Kind::Opaque if has_fields => Kind::Fields,
            Kind::Opaque if may_show_others && coroutine_role.is_none() && telling_fields::is_value(ancestry) => {
                let layout = (!needs_layout).then(layout);
                shown = telling_fields::of_value(ancestry, layout.as_ref().unwrap_or(&plan.layout));
                plan.layout = layout.filter(|_| !shown.is_empty()).unwrap_or(plan.layout);
                if shown.is_empty() { Kind::Opaque } else { Kind::Value }
            }
            Kind::Collection(walk) if has_fields => {
                // In a library's own tests its collections are own classes, and their fields have the items already.
                plan.inherited = Some(walk)
                    .filter(|_| !ancestry.classes().any(|it| is_of_collections(it) && self.records_fields(it)));
                Kind::Fields
            }
            Kind::Parts(parts)
                if has_fields
                    && (parts.form == Form::Literal && parts.has_identity
                        || self.records_fields(name) && !is_jdk_class(name)) =>
            {
                Kind::Fields
            }
            exception @ Kind::Exception { .. } if may_show_others => {
                shown.extend(telling_fields::of_exception(ancestry, &plan.layout));
                shown.sort_unstable();
                shown.dedup();
                exception
            }
            kind => kind,
        };
        plan.shown = self.parts(name, &plan.layout, &shown);
        plan.inherited = plan.inherited.filter(|_| plan.may_show_inherited());
        plan.is_wrapper = plan.inherited.is_some()
            || matches!(plan.kind, Kind::Value) && telling_fields::is_wrapper(ancestry, &shown);
        plan.is_for_own_code = match plan.kind {
            Kind::Collection(walk) => !walk.is_quick() && ancestry.classes().any(is_of_collections),
            _ => matches!(plan.kind, Kind::Value | Kind::LazyEntity),
        };
        plan.exception_types =
            ancestry.names().filter(|_| ancestry.is_a("java.lang.Throwable")).map(str::to_owned).collect();
        plan.superclasses = ancestry.classes().skip(1).filter(|_| !shown.is_empty()).map(str::to_owned).collect();
        plan
    }

    /// A field may be inherited by a class such as `Password`.
    fn parts(&self, class: &str, layout: &Layout, indexes: &[usize]) -> Vec<Part> {
        let slot = |field: &Field| {
            self.slot_of_field(&field.class, &field.name, &field.descriptor)
                .hiding(self.options.secrets.of_member(class, &field.name))
        };
        indexes.iter().map(|&index| Part { index, slot: slot(&layout.fields()[index]) }).collect()
    }

    /// A hidden class, whose descriptor has a dot, can go before its loader. Lambdas share a name, and so leave little.
    fn can_be_unloaded<'a>(&self, env: Env<'a>, class: Class<'a>, descriptor: &str) -> bool {
        let loader = self.inspector.jvmti().and_then(|jvmti| jvmti.loader_class(env, class));
        loader.is_some_and(|loader| {
            !is_lasting_loader(&loader) || descriptor.contains('.') && !descriptor.contains("$$Lambda")
        })
    }
}
