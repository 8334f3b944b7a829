//! The loads for each kind of object.

use calltape_names::Primitive;
use calltape_values::{Form, Header, Limits, Slot};

use super::fields::{Named, Planner};
use super::layout::{Loads, OFFSET_SHIFT, Place, Way};
use crate::catalog::{Kind, TypePlan};
use crate::faults;

impl Planner<'_, '_> {
    pub fn of_strings(self) -> Loads {
        let limits = &self.catalog.limits;
        let loads = || {
            let loads = Loads::new(Way::Text).making(Header::new(Form::Text, 0), limits.copied_text_in(Slot::Object));
            let loads = loads.set(Place::MostOfLongText, limits.copied_text_in(Slot::LongText) as i64);
            Some(loads.set(Place::Start, self.memory(Primitive::Byte)?))
        };
        self.can_copy().then(loads).flatten().unwrap_or_else(Loads::none)
    }

    pub fn of(self, plan: &TypePlan) -> Loads {
        if !self.can_copy() || matches!(plan.kind, Kind::Opaque) {
            return Loads::none();
        }
        if plan.is_for_own_code {
            // At any lesser depth of fields, the probe says that there is more to the value.
            let depth =
                if matches!(plan.kind, Kind::Collection(_)) { u8::MAX } else { self.catalog.limits.field_depth };
            return Loads::new(Way::None).set(Place::FieldDepth, depth.into());
        }
        self.env.expect_locals(2 * plan.shown_fields().len() + 64);
        let limits = &self.catalog.limits;
        let loads = self.try_loads(plan, limits).unwrap_or_else(|| Loads::new(Way::Ask));
        loads.set(Place::FieldDepth, limits.field_depth.into()).set(Place::Steps, (limits.steps / 2).into())
    }

    fn can_copy(self) -> bool {
        self.catalog.probe.can_copy && self.catalog.options.values && !faults::is_injected("no-copies")
    }

    fn try_loads(self, plan: &TypePlan, limits: &Limits) -> Option<Loads> {
        let (fields, header) = (Named(self, plan.layout.fields()), |form| Header::new(form, 0));
        let shown = |loads| fields.with_parts(loads, plan.shown_fields(), false);
        Some(match &plan.kind {
            Kind::Enum => Loads::new(Way::Enum)
                .making(header(Form::Enum), Limits::MAX_NAME)
                .set(Place::Start, fields.reference("name", "Ljava/lang/String;")?),
            Kind::Class => Loads::new(Way::Class).making(header(Form::Class), u16::MAX.into()),
            Kind::Array(None) => Loads::new(Way::Array).making(header(Form::Array), limits.array_items),
            &Kind::Array(Some(element)) => {
                let loads = Loads::new(Way::Primitives).set(Place::Most, limits.copied_of(element) as i64);
                loads.set(Place::Start, self.memory(element)?)
            }
            Kind::ByteBuffer => Loads::new(Way::Buffer)
                .set(Place::Most, limits.copied_of(Primitive::Byte) as i64)
                .set(Place::Start, fields.reference("hb", "[B")? & -1 << OFFSET_SHIFT | self.memory(Primitive::Byte)?)
                .set(Place::First, fields.int("position")?)
                .set(Place::End, fields.int("limit")?)
                .set(Place::Offset, fields.int("offset")?),
            Kind::Parts(parts) => {
                let loads = Loads::new(if parts.holds_any_object() { Way::Holder } else { Way::Parts });
                fields.with_parts(
                    loads.making(parts.header(), parts.most_items(limits.copied_text_in(Slot::Object))),
                    &parts.parts,
                    true,
                )?
            }
            Kind::Fields if plan.inherited.is_none() => {
                shown(Loads::new(Way::Fields).making(plan.header_of_fields(), 0))?
            }
            // The message of this one may have to be computed.
            Kind::Exception { .. } if plan.exception_types.iter().any(|it| it == "java.lang.NullPointerException") => {
                return None;
            }
            &Kind::Exception { has_stack_trace: true, own_cause } => shown(
                Loads::new(Way::Exception)
                    .making(plan.header_of_fields(), 0)
                    .set(
                        Place::Message,
                        if plan.overrides_message {
                            0
                        } else {
                            fields.reference("detailMessage", "Ljava/lang/String;")?
                        },
                    )
                    .set(Place::Cause, fields.reference("cause", "L")?)
                    .set(
                        Place::OwnCause,
                        own_cause.map_or(Some(0), |index| fields.reference(&fields.1[index].name, "L"))?,
                    )
                    .set(Place::Suppressed, fields.reference("suppressedExceptions", "L")?),
            )?,
            &Kind::Collection(walk) => fields.walk(walk)?.set(Place::Most, limits.collection_items as i64),
            _ => return None,
        })
    }
}
