//! A woven method, catch block or field write. Most never run during a recording, so each is planned, and defined on the
//! tape, when it first does.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32};

use calltape_format::definition::{self, DefinitionId, Frame};
use calltape_format::{MethodId, SiteId};
use calltape_jvm::{Env, Object};
use calltape_weaving::{MethodFlow, PackedFacts, SiteFacts, SiteKind, WovenClass};
use once_cell::race::OnceBox;

use super::per_session::PerSession;
use crate::java::Inspector;

pub struct Site {
    pub class: Arc<WovenClass>,
    pub kind: SiteKind,
    packed: PackedFacts,
    unpacked: OnceBox<SiteFacts>,
    /// Whether the id in the woven code says that it may be a start method.
    pub is_flagged: AtomicBool,
    /// Set once the tape has its definition: the number of a method's call plan, or of a write's slot.
    pub plan: PerSession,
    /// A call plan for the arguments after the fourth. They come before the entry, which `plan` has to wait for.
    pub staging_plan: PerSession,
    /// The number of a method's plan for the values of its steps.
    pub step_plan: PerSession,
    /// The edition of the takers of secrets that it was made with.
    pub step_plan_edition: AtomicU32,
    /// Whether it is a start method in the lowest bit, and above that for which start methods this was found.
    pub start_verdict: PerSession,
}

impl Site {
    pub(super) fn new(class: Arc<WovenClass>, facts: &SiteFacts) -> Self {
        let (is_flagged, plan, staging_plan, step_plan, step_plan_edition, start_verdict) = Default::default();
        let (kind, packed, unpacked) = (facts.kind, PackedFacts::of(facts), OnceBox::new());
        Site {
            class,
            kind,
            packed,
            unpacked,
            is_flagged,
            plan,
            staging_plan,
            step_plan,
            step_plan_edition,
            start_verdict,
        }
    }

    /// For a site that runs. They stay unpacked.
    #[inline(always)]
    pub fn facts(&self) -> &SiteFacts {
        self.unpacked.get_or_init(|| Box::new(self.packed.unpack()))
    }

    /// For a search through all sites.
    pub fn copy_of_facts(&self) -> SiteFacts {
        self.packed.unpack()
    }

    pub(super) fn definition_id(&self, id: u32) -> DefinitionId {
        if self.kind == SiteKind::Method { DefinitionId::Method(MethodId(id)) } else { DefinitionId::Site(SiteId(id)) }
    }

    /// The names of the method's class and, if it has a receiver to find them by, of that class's supertypes.
    pub fn declaring_types<'a>(&self, env: Env<'a>, inspector: Inspector, receiver: Option<Object<'a>>) -> Vec<String> {
        let of_receiver = receiver.into_iter().flat_map(|receiver| inspector.supertypes(env, env.class_of(receiver)));
        match of_receiver.into_iter().find(|(name, _)| *name == self.class.name) {
            Some((_, class)) => inspector.supertypes(env, class).into_iter().map(|(name, _)| name).collect(),
            None => vec![self.class.name.clone()],
        }
    }

    /// Empty unless `record-lines` covers its class.
    pub fn flow(&self) -> MethodFlow {
        let mut parsed = MethodFlow::parse(&self.facts().flow, &self.class.source_map).unwrap_or_default();
        parsed.declared.iter_mut().zip(&self.facts().unboxed_variables).for_each(|(it, inferred)| it.1 = *inferred);
        parsed
    }

    pub fn method_definition(&self, id: MethodId) -> definition::Method {
        let MethodFlow { flow, lack, .. } = self.flow();
        definition::Method {
            id: id.0,
            class: self.class.name.clone(),
            name: if self.facts().is_suspend_lambda() { "invoke".to_owned() } else { self.facts().method.clone() },
            descriptor: self.facts().descriptor.clone(),
            is_static: self.facts().is_static,
            own: self.class.is_own,
            parameter_names: self.facts().shown_parameter_names().to_vec(),
            captured: self.facts().captured.into(),
            is_suspend: self.facts().is_suspend,
            source_file: self.class.source_file.clone(),
            line: self.facts().line,
            excluded_as: Vec::new(),
            flow: flow.to_bytes(),
            lacks_lines: lack,
        }
    }

    pub fn definition(&self, id: SiteId, field_class: &str, field_name: &str) -> definition::Site {
        let place = Frame {
            class: self.class.name.clone(),
            method: self.facts().method.clone(),
            source_file: self.class.source_file.clone(),
            line: self.facts().line,
        };
        definition::Site {
            id: id.0,
            place: Some(place),
            field_class: field_class.to_owned(),
            field_name: field_name.to_owned(),
            reflective: self.kind == SiteKind::ReflectiveWrite,
            heirs: Vec::new(),
        }
    }
}
