//! The rows of a tree that are worth a screen, under each [`Lens`].
//!
//! `roles` says what a method is good for, and `skeleton` replays a tree into memory. `outline` and `failure` each
//! pick some of its calls, the latter by `stages` and `nearness`. `choice` makes rows of those.

mod choice;
mod failure;
mod nearness;
mod outline;
mod roles;
mod skeleton;
mod stages;

use std::io;

use calltape_options::MemberPattern;
use roles::Roles;
use skeleton::{Interest, Skeleton};

use super::cause::{Cause, has_failed};
use super::fold::{FoldedTree, Folder, Folding};
use crate::tree::selection::Methods;
use crate::{Call, Reader, TopCalls};

/// An outline reads each call, so a larger tree gets one only if that is asked for.
pub const QUICKLY_OUTLINED_CALLS: u64 = 1_000_000;

#[derive(Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lens {
    /// All calls, from the first and the last on.
    #[default]
    Everything,
    /// What own code did. If a failure has too much of that, what is nearest to it.
    Own,
    /// What is distinct, in any library.
    Outline,
    /// The way to the failure, and what is nearest to that. A call that did not fail gets `Own`.
    Failure,
}

#[derive(Clone, Default)]
pub struct Shaping {
    pub lens: Lens,
    /// These calls are left out with all that is under them.
    pub hidden: Option<MemberPattern>,
}

/// Shapes any number of a tape's trees.
pub struct Shaper<'a> {
    reader: &'a Reader,
    lens: Lens,
    folder: Folder<'a>,
    hidden: Option<Methods>,
    roles: Option<Roles>,
}

impl<'a> Shaper<'a> {
    pub fn new(reader: &'a Reader, Shaping { lens, hidden }: &Shaping) -> Self {
        let folding = Folding { is_app: matches!(lens, Lens::Own | Lens::Failure), hidden: hidden.clone() };
        let hidden = hidden.as_ref().map(|hidden| Methods::new(reader.definitions(), hidden.items()));
        Shaper { reader, lens: *lens, folder: Folder::new(reader, &folding), hidden, roles: None }
    }

    /// Returns `top` and what lies under it in at most `rows` rows, or one if that is less.
    pub fn screen(&mut self, tops: &TopCalls<'_>, top: &Call, rows: usize) -> io::Result<FoldedTree> {
        let has_failed = has_failed(self.reader, top);
        match self.lens {
            Lens::Outline => self.outline(tops, top, rows),
            Lens::Failure if has_failed => self.failure(tops, &Cause::of(self.reader, top)?, rows),
            lens => match self.folder.fold(tops, top, rows)? {
                tree if !tree.lacks_room || tops.scope.filter.has_times() => Ok(tree),
                _ if lens == Lens::Everything => self.outline(tops, top, rows),
                _ if has_failed => self.failure(tops, &Cause::of(self.reader, top)?, rows),
                tree => Ok(tree),
            },
        }
    }

    /// The same for a reader who wants all rows, so that `rows` is only a bound.
    pub fn all(&mut self, tops: &TopCalls<'_>, top: &Call, rows: usize) -> io::Result<FoldedTree> {
        match self.lens {
            Lens::Everything | Lens::Own => self.folder.fold(tops, top, rows),
            Lens::Outline | Lens::Failure => self.screen(tops, top, rows),
        }
    }

    pub fn outline(&mut self, tops: &TopCalls<'_>, top: &Call, rows: usize) -> io::Result<FoldedTree> {
        let skeleton = self.skeleton(tops, top, &Interest::default())?;
        Ok(outline::choose(&skeleton, rows).into_tree())
    }

    pub(super) fn failure(&mut self, tops: &TopCalls<'_>, cause: &Cause, rows: usize) -> io::Result<FoldedTree> {
        let skeleton = self.skeleton(tops, &cause.top, &Interest::in_cause(self.reader, cause)?)?;
        Ok(failure::choose(&skeleton, cause, self.reader, rows).into_tree())
    }

    fn skeleton(&mut self, tops: &TopCalls<'_>, top: &Call, interest: &Interest) -> io::Result<Skeleton> {
        let roles = self.roles.get_or_insert_with(|| roles::of(self.reader.definitions()));
        Skeleton::of(self.reader, top, &tops.scope, (roles, self.hidden.as_ref()), interest)
    }
}
