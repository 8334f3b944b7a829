//! The definitions that events refer to.

use crate::chunk::{Counted, Event, Events};
use crate::definition::DefinitionId;
use crate::event::Kind;
use crate::value::Value;
use crate::{MethodId, SiteId, StackId};

impl DefinitionId {
    /// An event's subject, or the methods or sites that it has counts of.
    pub fn each_named_by(events: &Events, event: &Event, visit: &mut impl FnMut(Self)) {
        let (method, site) = (|id| DefinitionId::Method(MethodId(id)), |id| DefinitionId::Site(SiteId(id)));
        match (event.code.kind(), event.counted()) {
            (Kind::Enter | Kind::Custom, _) => visit(method(event.subject)),
            (Kind::Catch | Kind::Write, _) => visit(site(event.subject)),
            (Kind::Begin, _) => visit(DefinitionId::Stack(StackId(event.subject))),
            (_, Some(Counted::Calls)) => events.counts(event).for_each(|(id, _)| visit(method(id))),
            (_, Some(Counted::Writes)) => events.counts(event).for_each(|(id, _)| visit(site(id))),
            _ => {}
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
