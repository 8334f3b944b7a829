//! A place among siblings that can be handed to a page and back.

use std::fmt;
use std::str::FromStr;

use calltape_format::CallId;

use crate::Item;

/// Behind a call, or at the start; and then behind `skip` marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub(super) after: Option<CallId>,
    pub(super) skip: u64,
}

impl Position {
    pub(super) fn behind(self, item: &Item) -> Self {
        match item {
            Item::Call(call) => Position { after: Some(call.id), skip: 0 },
            Item::Mark(_) => Position { skip: self.skip + 1, ..self },
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.after.iter().try_for_each(|call| call.fmt(f))?;
        write!(f, "~{}", self.skip)
    }
}

impl FromStr for Position {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "a position is the key of a row, such as 1.7~0";
        let (after, skip) = text.split_once('~').ok_or(EXPECTED)?;
        let after = Some(after).filter(|after| !after.is_empty()).map(str::parse).transpose()?;
        Ok(Position { after, skip: skip.parse().map_err(|_| EXPECTED)? })
    }
}
