//! The definitions that events refer to.

use crate::chunk::Event;
use crate::definition::DefinitionId;
use crate::event::Kind;
use crate::value::Value;
use crate::{MethodId, SiteId, StackId};

impl DefinitionId {
    pub fn of_subject(event: &Event) -> Option<Self> {
        match event.code.kind() {
            Kind::Enter | Kind::Custom => Some(DefinitionId::Method(MethodId(event.subject))),
            Kind::Catch | Kind::Write => Some(DefinitionId::Site(SiteId(event.subject))),
            Kind::Begin => Some(DefinitionId::Stack(StackId(event.subject))),
            _ => None,
        }
    }

    /// The types of a value and of its parts.
    pub fn each_in(value: &Value, visit: &mut impl FnMut(Self)) {
        value.reference().into_iter().for_each(|reference| visit(DefinitionId::Type(reference.type_id)));
        if let Value::Object(object) = value {
            object.parts.iter().for_each(|part| Self::each_in(part, visit));
        }
    }
}
