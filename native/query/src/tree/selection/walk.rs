//! Goes through a tree, parents first, without recursion.

use std::io;
use std::rc::Rc;

use calltape_format::CallId;

use crate::{Call, Children, Item, Reader, Recording, TopCall};

pub struct Row {
    pub item: Item,
    pub parent: Option<CallId>,
    /// Zero at the top of the walk.
    pub level: usize,
    /// No sibling follows.
    pub is_last: bool,
}

pub struct Walk<'a> {
    reader: &'a Reader,
    max_level: usize,
    /// The row to give before any other.
    top: Option<Row>,
    /// For each open level: the parent, the level of its children, and those not yet given.
    open: Vec<(Option<CallId>, usize, Children<'a>)>,
}

impl<'a> Walk<'a> {
    /// A whole recording, down to `max_level` levels under its root.
    pub fn of(reader: &'a Reader, recording: &Rc<Recording>, max_level: usize) -> Self {
        Walk { reader, max_level, top: None, open: vec![(None, 0, Children::top_level(reader, recording))] }
    }

    /// One call and what is under it.
    pub fn under(reader: &'a Reader, call: Call, max_level: usize) -> io::Result<Self> {
        let parent = reader.parent(&call)?.map(|parent| parent.id);
        let top = Some(Row { item: Item::Call(call), parent, level: 0, is_last: true });
        Ok(Walk { reader, max_level, top, open: Vec::new() })
    }

    pub fn from(reader: &'a Reader, top: &TopCall, max_level: usize) -> io::Result<Self> {
        match top.call.clone().filter(|call| call.id.number > 1 || call.recording.link.is_some()) {
            Some(call) => Self::under(reader, call, max_level),
            None => Ok(Self::of(reader, &top.recording, max_level)),
        }
    }

    fn next_of_open(&mut self) -> Option<io::Result<Row>> {
        loop {
            let (parent, level, children) = self.open.last_mut()?;
            let (item, parent, level) = (children.next(), *parent, *level);
            let is_last = children.is_used_up();
            if is_last {
                self.open.pop();
            }
            if let Some(item) = item {
                return Some(item.map(|item| Row { item, parent, level, is_last }));
            }
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = io::Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.top.take().map(Ok).or_else(|| self.next_of_open())?;
        if let Ok(Row { item: Item::Call(call), level, .. }) = &row
            && *level < self.max_level
        {
            self.open.push((Some(call.id), level + 1, Children::of(self.reader, call)));
        }
        Some(row)
    }
}
