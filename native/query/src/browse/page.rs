//! The rows under a call, a page at a time.
//!
//! Counting a call's children may take decoding the whole tape, so nothing here does. A page begins at any sibling,
//! and one `Unread` row stands for each stretch before or after it.

use std::io;

use calltape_format::CallId;
use calltape_options::MemberPattern;

use super::siblings::Siblings;
use super::{Content, Position, Row, chunks_of};
use crate::text::plural;
use crate::tree::selection::Methods;
use crate::{Call, Item, Reader};

pub(super) const PAGE_ROWS: usize = 200;
/// Large siblings each end in a chunk of their own. This many keep a page to some 30 ms.
const PAGE_CHUNKS: usize = 24;
const MAX_HIDDEN_SIBLINGS: usize = 100_000;
const SIBLINGS_BEFORE: usize = 60;
/// The way to a deeper call takes several requests.
const MAX_OPENED_LEVELS: usize = 60;

#[derive(Clone, Copy)]
pub enum Anchor {
    /// The first rows from one position until another, or until the end.
    Start(Position, Option<Position>),
    /// The last rows between them.
    End(Position, Option<Position>),
    /// The sibling that is, or lies around, this call, with its neighbours.
    Around(CallId),
    /// The same, but the call is never hidden, and the rows on the way down to it come with their children.
    Toward(CallId),
}

pub struct PageRequest {
    pub anchor: Anchor,
    pub hidden: Option<MemberPattern>,
}

struct Pager<'a> {
    siblings: Siblings<'a>,
    hidden: Option<&'a Methods>,
    /// It is shown whatever is hidden.
    spared: Option<CallId>,
}

/// Call number 0 stands for a recording's top level: its root, or what is left without one.
pub fn page(reader: &Reader, parent: CallId, PageRequest { anchor, hidden }: &PageRequest) -> io::Result<Vec<Row>> {
    let recording = &super::recording(reader, parent.recording)?;
    let parent = (parent.number > 0).then(|| super::call(reader, parent)).transpose()?;
    let siblings = Siblings { reader, recording, parent: parent.as_ref() };
    let hidden = hidden.as_ref().map(|hidden| Methods::new(reader.definitions(), hidden.items()));
    let pager = Pager { siblings, hidden: hidden.as_ref(), spared: None };
    let start = Position::default();
    match *anchor {
        Anchor::Start(from, until) => pager.read(from, until),
        Anchor::End(from, until) => pager.read_last(from, until),
        Anchor::Around(id) => match siblings.around(super::call(reader, id)?)? {
            Some(child) => pager.read_toward(&[child]),
            None => pager.read(start, None),
        },
        Anchor::Toward(id) => {
            let call = super::call(reader, id)?;
            let path = reader.ancestors(&call)?.into_iter().chain([call]);
            let below = path.skip_while(|it| parent.as_ref().is_some_and(|parent| it.id != parent.id));
            pager.read_toward(&below.skip(usize::from(parent.is_some())).take(MAX_OPENED_LEVELS).collect::<Vec<_>>())
        }
    }
}

impl Pager<'_> {
    /// `path` begins with a sibling, and goes down from there.
    fn read_toward(&self, path: &[Call]) -> io::Result<Vec<Row>> {
        let first = Position::default();
        let Some((child, below)) = path.split_first() else { return self.read(first, None) };
        let pager = Pager { spared: Some(child.id), ..*self };
        let start = self.well_before(Some(child))?;
        let at = self.find(start, |_, next| matches!(next, Item::Call(call) if call.id == child.id))?;
        let mut rows: Vec<_> = (start != first).then(|| unread(first, Some(start))).into_iter().collect();
        rows.extend(pager.read(start, at)?);
        let mut rest = at.map_or(Ok(Vec::new()), |at| pager.read(at, None))?;
        if let Some(row) = rest.first_mut().filter(|_| !below.is_empty()) {
            let siblings = Siblings::under(self.siblings.reader, child);
            row.children = Some(Pager { siblings, ..*self }.read_toward(below)?);
        }
        rows.append(&mut rest);
        Ok(rows)
    }

    fn read_last(&self, from: Position, until: Option<Position>) -> io::Result<Vec<Row>> {
        let last = until.and_then(|until| until.after).map(|id| super::call(self.siblings.reader, id)).transpose()?;
        let start = if until.is_some() && last.is_none() { from } else { self.well_before(last.as_ref())? };
        if start == Position::default() || self.find(start, |at, _| at == from || Some(at) == until)? == Some(from) {
            return self.read(from, until);
        }
        Ok([unread(from, Some(start))].into_iter().chain(self.read(start, until)?).collect())
    }

    /// A screenful before a sibling, or before the end.
    fn well_before(&self, next: Option<&Call>) -> io::Result<Position> {
        let (mut earlier, mut chunks) = (self.siblings.shortly_before(next)?, 0);
        for _ in 0..SIBLINGS_BEFORE {
            let Some(call) = earlier.as_ref().filter(|_| chunks < PAGE_CHUNKS / 3) else { break };
            chunks += usize::from(chunks_of(call) > 1);
            earlier = self.siblings.shortly_before(Some(call))?;
        }
        Ok(Position { after: earlier.map(|call| call.id), skip: 0 })
    }

    /// The first position from `at` on that passes the test, which also sees what follows it.
    fn find(&self, mut at: Position, is_wanted: impl Fn(Position, &Item) -> bool) -> io::Result<Option<Position>> {
        let mut cursor = self.siblings.cursor_at(at)?;
        while let Some(item) = cursor.step(self.siblings.reader)? {
            if is_wanted(at, &item) {
                return Ok(Some(at));
            }
            at = at.behind(&item);
        }
        Ok(None)
    }

    /// One page, and a row for the rest.
    fn read(&self, mut at: Position, until: Option<Position>) -> io::Result<Vec<Row>> {
        let (Siblings { reader, parent, .. }, mut cursor) = (self.siblings, self.siblings.cursor_at(at)?);
        let (mut rows, mut steps, mut chunks, mut hidden_calls) = (Vec::new(), 0, 0, 0);
        while Some(at) != until
            && let Some(item) = cursor.step(reader)?
        {
            if rows.len() == PAGE_ROWS || chunks == PAGE_CHUNKS || steps == MAX_HIDDEN_SIBLINGS {
                rows.push(unread(at, until));
                break;
            }
            match &item {
                Item::Call(call) if self.is_hidden(call) => {
                    if hidden_calls == 0 {
                        rows.push(Row::new(
                            at,
                            Content::Folded { text: String::new(), first: Some(reader.id(call.id)) },
                        ));
                    }
                    hidden_calls += call.calls;
                    if let Some(Row { content: Content::Folded { text, .. }, .. }) = rows.last_mut() {
                        *text = format!("… {} hidden", plural(hidden_calls, "call"));
                    }
                }
                _ => {
                    hidden_calls = 0;
                    rows.push(Row::new(at, Content::of(reader, &item, parent.map(|parent| parent.id))?));
                }
            }
            chunks += usize::from(matches!(&item, Item::Call(call) if chunks_of(call) > 1));
            (at, steps) = (at.behind(&item), steps + 1);
        }
        Ok(rows)
    }

    fn is_hidden(&self, call: &Call) -> bool {
        let is_spared = self.siblings.parent.is_none() || self.spared == Some(call.id);
        !is_spared && self.hidden.is_some_and(|hidden| hidden.has(call.entry.at()))
    }
}

fn unread(from: Position, until: Option<Position>) -> Row {
    Row::new(from, Content::Unread { until: until.map(|until| until.to_string()) })
}
