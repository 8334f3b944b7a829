//! What is known of the members of woven classes, apart from their sites.

use std::collections::HashMap;

use calltape_names::Unboxed;

use crate::kotlin::KotlinClass;
use crate::kotlin_types::CapturedField;

type Fields = Vec<(String, Unboxed)>;

#[derive(Default)]
pub struct Members {
    /// Each as its name and descriptor.
    plumbing: Vec<String>,
    pub(crate) unboxed_fields: Fields,
    /// Of this class, or of one that it makes.
    pub(crate) captured_fields: Vec<CapturedField>,
    is_companion: bool,
}

impl Members {
    pub(crate) fn new(plumbing: Vec<String>, kotlin: Option<&KotlinClass<'_>>) -> Self {
        let unboxed_fields = kotlin.map(KotlinClass::unboxed_fields).unwrap_or_default();
        let is_companion = kotlin.is_some_and(KotlinClass::is_companion);
        Members { plumbing, unboxed_fields, captured_fields: Vec::new(), is_companion }
    }
}

/// Most classes have no entry.
#[derive(Default)]
pub(crate) struct MembersByClass {
    own: HashMap<String, Members>,
    /// The fields of a companion object's properties lie in the class around it.
    of_companion: HashMap<String, Fields>,
    captured: HashMap<String, HashMap<String, Unboxed>>,
}

impl MembersByClass {
    pub fn remember(&mut self, class: &str, mut members: Members) {
        for CapturedField { class, name, unboxed } in std::mem::take(&mut members.captured_fields) {
            self.captured.entry(class).or_default().insert(name, unboxed);
        }
        if let Some((outer, _)) = class.rsplit_once('$').filter(|_| members.is_companion) {
            self.of_companion.insert(outer.to_owned(), members.unboxed_fields.clone());
        }
        if members.plumbing.is_empty() && members.unboxed_fields.is_empty() {
            self.own.remove(class);
        } else {
            self.own.insert(class.to_owned(), members);
        }
    }

    pub fn forget(&mut self, class: &str) {
        self.own.remove(class);
        self.of_companion.remove(class);
        self.captured.remove(class);
    }

    pub fn unboxed_field(&self, class: &str, field: &str) -> Option<Unboxed> {
        let lists = self.own.get(class).map(|it| &it.unboxed_fields).into_iter().chain(self.of_companion.get(class));
        let declared = lists.flatten().find(|(name, _)| name == field).map(|(_, unboxed)| *unboxed);
        declared.or_else(|| self.captured.get(class)?.get(field).copied())
    }

    pub fn is_plumbing(&self, class: &str, method: &str, descriptor: &str) -> bool {
        let is_it = |known: &String| known.strip_prefix(method) == Some(descriptor);
        self.own.get(class).is_some_and(|members| members.plumbing.iter().any(is_it))
    }
}
