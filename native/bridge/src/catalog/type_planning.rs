//! Makes the plan of a class when its first object is recorded, and defines that on the tape.

use calltape_format::definition::Type;
use calltape_jvm::{Class, Env, Field, Layout};
use calltape_names::{is_jdk_class, source_name};
use calltape_secrets::is_wrapper;
use calltape_values::{Description, Form, Slot};

use super::ancestry::Ancestry;
use super::kinds::HIBERNATE_PROXY;
use super::library_walks::is_of_collections;
use super::loads::Planner;
use super::type_table::TypeKey;
use super::{Catalog, CoroutineRole, Kind, Part, Resident, TypePlan, Walk, is_lasting_loader, telling_fields};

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
        Type { name, supertypes, hiding_statics, own, is_unwoven, is_mock, ..plan.definition() }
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
        plan.recorded = self.parts(name, &plan.layout, &self.recorded_fields(&plan));
        plan.shown = plan.recorded.clone();
        let known = Kind::of(options, descriptor, ancestry, &plan.layout);
        (plan.kind, plan.inherited) = self.kind_of(known, ancestry, &plan, is_stand_in);

        let may_show_others = !is_array && options.records_fields_of(name, true);
        match plan.kind {
            Kind::Opaque if may_show_others && !is_stand_in && coroutine_role.is_none() => {
                self.show_value(&mut plan, ancestry, || (!needs_layout).then(layout));
            }
            Kind::Exception { .. } => self.show_exception(&mut plan, ancestry, may_show_others),
            _ => {}
        }
        complete(plan, ancestry)
    }

    /// Their indexes.
    fn recorded_fields(&self, plan: &TypePlan) -> Vec<usize> {
        let is_declared = |field: &Field| match plan.coroutine_role {
            Some(CoroutineRole::StateMachine) => CoroutineRole::is_captured(field),
            _ => !field.is_synthetic(),
        };
        let fields = plan.layout.fields().iter().enumerate();
        fields.filter(|(_, it)| is_declared(it) && self.records_fields(&it.class)).map(|it| it.0).collect()
    }

    /// What becomes of a known kind if the class has recorded fields or is a proxy's, and the collection that it extends.
    fn kind_of(&self, known: Kind, class: &Ancestry<'_>, plan: &TypePlan, is_stand_in: bool) -> (Kind, Option<Walk>) {
        let (name, has_fields) = (class.name(), plan.has_recorded_fields());
        let kind = match known {
            _ if !self.options.values => Kind::Opaque,
            Kind::Opaque if class.is_a(HIBERNATE_PROXY) => Kind::LazyEntity,
            // The fields that a proxy inherits stay empty.
            Kind::Opaque | Kind::Collection(_) if is_stand_in => Kind::Opaque,
            Kind::Opaque if has_fields => Kind::Fields,
            Kind::Collection(walk) if has_fields => {
                // In a library's own tests its collections are own classes, and their fields have the items already.
                let has_items = class.classes().any(|it| is_of_collections(it) && self.records_fields(it));
                return (Kind::Fields, Some(walk).filter(|_| !has_items && plan.may_show_inherited()));
            }
            Kind::Parts(parts)
                if has_fields
                    && (parts.form == Form::Literal && parts.has_identity
                        || self.records_fields(name) && !is_jdk_class(name)) =>
            {
                Kind::Fields
            }
            kind => kind,
        };
        (kind, None)
    }

    /// Opens a library's small object. `missing_layout` gives the class's if the plan lacks it.
    fn show_value(&self, plan: &mut TypePlan, class: &Ancestry<'_>, missing_layout: impl FnOnce() -> Option<Layout>) {
        if !telling_fields::is_value(class) {
            return;
        }
        let layout = missing_layout();
        let fields = telling_fields::of_value(class, layout.as_ref().unwrap_or(&plan.layout));
        if !fields.is_empty() {
            plan.layout = layout.unwrap_or_else(|| std::mem::take(&mut plan.layout));
            plan.kind = Kind::Value;
            plan.shown = self.parts(class.name(), &plan.layout, &fields);
            plan.is_wrapper = is_wrapper(class.name(), fields.len());
        }
    }

    fn show_exception(&self, plan: &mut TypePlan, class: &Ancestry<'_>, may_show_others: bool) {
        let telling = telling_fields::of_exception(class, &plan.layout);
        plan.overrides_message = telling_fields::overrides_message(class, &plan.layout);
        plan.composes_message = plan.overrides_message || !telling.is_empty();
        if may_show_others {
            plan.shown.extend(self.parts(class.name(), &plan.layout, &telling));
            plan.shown.sort_by_key(|part| part.index);
            plan.shown.dedup_by_key(|part| part.index);
        }
        if let Some(index) = plan.layout.index_of("detailMessage").filter(|_| plan.overrides_message) {
            plan.shown.retain(|part| part.index != index);
            plan.shown.push(Part { index, slot: Slot::LongText });
        }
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

/// Adds what follows from the plan's kind and fields.
fn complete(mut plan: TypePlan, class: &Ancestry<'_>) -> TypePlan {
    plan.is_wrapper |= plan.inherited.is_some();
    plan.is_for_own_code = match plan.kind {
        Kind::Collection(walk) => !walk.is_quick() && class.classes().any(is_of_collections),
        _ => matches!(plan.kind, Kind::Value | Kind::LazyEntity),
    };
    plan.exception_types = class.names().filter(|_| class.is_a("java.lang.Throwable")).map(str::to_owned).collect();
    plan.superclasses = class.classes().skip(1).filter(|_| !plan.shown.is_empty()).map(str::to_owned).collect();
    plan
}
