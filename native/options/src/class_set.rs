//! The classes that an option such as `record-fields` covers.

use crate::Matcher;

#[derive(Debug)]
pub enum ClassSet {
    Own,
    None,
    /// `own` says whether the list has the word `own` beside its patterns.
    Listed {
        types: Matcher,
        own: bool,
    },
}

impl ClassSet {
    pub fn has(&self, class: &str, is_own: bool) -> bool {
        match self {
            ClassSet::Own => is_own,
            ClassSet::None => false,
            ClassSet::Listed { types, own } => {
                types.judge_class(class).unwrap_or(is_own && (*own || !types.includes_any()))
            }
        }
    }

    pub(crate) fn matcher(&self) -> Option<&Matcher> {
        match self {
            ClassSet::Listed { types, .. } => Some(types),
            ClassSet::Own | ClassSet::None => None,
        }
    }
}
