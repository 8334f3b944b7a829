//! Prints one tree, with the recordings that served its requests on other tapes.

use std::io;

use anyhow::Result;
use calltape_format::CallId;
use calltape_query::questions::fold::{Folded, FoldedRow, FoldedTree, Run, Sql};
use calltape_query::questions::overview::{Content, overview};
use calltape_query::questions::screen::{QUICKLY_OUTLINED_CALLS, Shaper, Shaping};
use calltape_query::render::json::CallJson;
use calltape_query::text::plural;
use calltape_query::{
    Call, Children, Crossing, Filter, Item, Mark, Reader, RemoteRequest, Standing, TopCall, TopCalls, Walk, Weight,
};
use serde::Serialize;

use crate::terminal::next::Next;
use crate::terminal::output::{DIM, Output};
use crate::terminal::rows::{RowPrinter, RowText};

/// A folded tree is put together in memory, so even --all has a bound.
const MAX_FOLDED_ROWS: usize = 50_000;

#[derive(Serialize)]
struct FoldedCallJson<'a> {
    #[serde(flatten)]
    call: CallJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sql: Option<&'a Sql>,
}

#[derive(Serialize)]
struct RunJson<'a> {
    parent: Option<String>,
    #[serde(flatten)]
    run: &'a Run,
}

pub struct Style {
    pub shaping: Shaping,
    /// Calls may be left out though there is room for them.
    pub folds: bool,
    pub depth: usize,
    pub is_json: bool,
}

/// Where the part of a tree that one tape has stands in the whole.
#[derive(Clone)]
struct Mount {
    tape: usize,
    level: usize,
    is_last: bool,
    /// If it served a request: the call that it is shown under, and the way from there.
    sender: Option<(Option<String>, Crossing)>,
}

/// Where a row stands within such a part.
#[derive(Clone, Copy)]
struct Position {
    parent: Option<CallId>,
    level: usize,
    is_last: bool,
}

pub struct Painter<'a> {
    readers: &'a [Reader],
    style: &'a Style,
    /// For each tape: they hold only the filter's times.
    times: Vec<TopCalls<'a>>,
    /// Each is made when it is first needed.
    shapers: Vec<Option<Shaper<'a>>>,
    printer: RowPrinter,
    /// No row has been left out for lack of room.
    pub is_whole: bool,
    /// Some row has callers without rows between it and the one above.
    pub skips_callers: bool,
}

/// Shares the rows that a part of a tree has left among its requests.
struct Budget {
    spare: Option<usize>,
    requests: usize,
}

impl Budget {
    fn new(rows: Option<usize>, used: usize, requests: usize) -> Self {
        Budget { spare: rows.map(|rows| rows.saturating_sub(used)), requests }
    }

    /// With the row of the request itself.
    fn share(&self) -> Option<usize> {
        self.spare.map(|spare| 1 + spare / self.requests.max(1))
    }

    /// Returns the rows that it took besides that one.
    fn spend(&mut self, rows: usize) -> usize {
        let extra = rows.saturating_sub(1);
        (self.spare, self.requests) = (self.spare.map(|it| it.saturating_sub(extra)), self.requests.saturating_sub(1));
        extra
    }
}

impl<'a> Painter<'a> {
    pub fn new(readers: &'a [Reader], style: &'a Style, filter: &Filter) -> Result<Self> {
        let times =
            Filter { from: filter.from, to: filter.to, min_duration_ns: filter.min_duration_ns, ..Filter::default() };
        let times = readers.iter().map(|reader| TopCalls::new(reader, &times)).collect::<Result<_, _>>()?;
        let shapers = readers.iter().map(|_| None).collect();
        Ok(Painter {
            readers,
            style,
            times,
            shapers,
            printer: RowPrinter::default(),
            is_whole: true,
            skips_callers: false,
        })
    }

    /// Returns how many rows it printed. Without `rows` it prints all.
    pub fn paint(&mut self, out: &mut Output, tape: usize, top: &TopCall, rows: Option<usize>) -> Result<usize> {
        let reader = &self.readers[tape];
        let first = top.first_call(reader)?;
        // Where the root is lost, the tree is all that is left of the recording.
        let whole = Weight { calls: top.calls(), ..Weight::default() };
        let weight = top.call.as_ref().map_or(Ok(whole), |call| reader.weight(call))?;
        self.printer = first.map(|call| RowPrinter::new(&call, weight, reader, self.readers)).unwrap_or_default();
        let request = reader.request_served_by(top.recording.id).filter(|_| top.standing != Standing::Part);
        let sender =
            request.map(|request| request.sender_id(self.readers).map(|id| (id, request.crossing))).transpose()?;
        self.paint_part(out, top, &Mount { tape, level: 0, is_last: true, sender }, rows)
    }

    fn paint_part(&mut self, out: &mut Output, top: &TopCall, mount: &Mount, rows: Option<usize>) -> Result<usize> {
        if !self.style.folds && rows.is_none() {
            return self.paint_walk(out, top, mount).map(|()| 0);
        }
        self.is_whole &= top.call.is_some() || rows.is_none();
        let Some(call) = top.first_call(&self.readers[mount.tape])? else { return Ok(0) };
        let calls = self.readers[mount.tape].weight(&call)?.calls;
        match rows.filter(|_| !self.style.folds) {
            Some(rows) if calls <= rows as u64 || call.calls > QUICKLY_OUTLINED_CALLS => {
                self.paint_overview(out, &call, mount, rows)
            }
            _ => self.paint_folded(out, &call, mount, rows),
        }
    }

    fn paint_walk(&mut self, out: &mut Output, top: &TopCall, mount: &Mount) -> Result<()> {
        for row in Walk::from(&self.readers[mount.tape], top, self.style.depth - mount.level)? {
            let row = row?;
            let position = Position { parent: row.parent, level: row.level, is_last: row.is_last };
            match &row.item {
                Item::Call(call) if !self.times[mount.tape].admits(call) => {}
                Item::Call(call) => self.paint_call(out, call, None, position, mount)?,
                Item::Mark(mark) => _ = self.paint_mark(out, mark, position, mount, None)?,
            }
        }
        Ok(())
    }

    fn paint_overview(&mut self, out: &mut Output, top: &Call, mount: &Mount, rows: usize) -> Result<usize> {
        let reader = &self.readers[mount.tape];
        let show = |item: &Item, parent: Option<CallId>| match item {
            Item::Call(call) => Ok(Ok((call.id, parent))),
            Item::Mark(mark) => Ok(Err(mark.clone())),
        };
        let is_request = |it: &Content<_>| matches!(it, Content::Item(Err(Mark::Request { .. })));
        let mut tree = overview(reader, top.clone(), rows, show)?;
        if !tree.is_whole && tree.lines.iter().any(|line| is_request(&line.content)) {
            tree = overview(reader, top.clone(), rows.div_ceil(2), show)?;
        }
        let mut used = tree.lines.len();
        let mut budget = Budget::new(Some(rows), used, tree.lines.iter().filter(|it| is_request(&it.content)).count());
        self.is_whole &= tree.is_whole;
        for line in tree.lines {
            let position = Position { parent: None, level: line.level, is_last: line.is_last };
            match line.content {
                Content::Item(Ok((id, parent))) => {
                    self.paint_call(out, &reader.seen(id)?, None, Position { parent, ..position }, mount)?
                }
                Content::Item(Err(mark)) => used += self.paint_mark(out, &mark, position, mount, Some(&mut budget))?,
                Content::More { parent, calls } => {
                    let more = if calls == 0 { "more".to_owned() } else { plural(calls, "more call") };
                    let way_on = Next::default().flag("call", reader.id(parent)).flag("depth", 1);
                    self.print(out, RowText::remark(DIM, format!("… {more}: {way_on}")), position, mount)?
                }
            }
        }
        Ok(used)
    }

    fn paint_folded(&mut self, out: &mut Output, top: &Call, mount: &Mount, rows: Option<usize>) -> Result<usize> {
        let (reader, times) = (&self.readers[mount.tape], &self.times[mount.tape]);
        let (style, shaper) = (self.style, &mut self.shapers[mount.tape]);
        let shaper = shaper.get_or_insert_with(|| Shaper::new(reader, &style.shaping));
        let mut shape = |room| -> io::Result<FoldedTree> {
            match rows {
                Some(_) if !style.folds => shaper.outline(times, top, room),
                Some(_) => shaper.screen(times, top, room),
                None => shaper.all(times, top, room),
            }
        };
        let is_request = |row: &&FoldedRow| matches!(row.content, Folded::Mark(Mark::Request { .. }));
        let room = rows.unwrap_or(usize::MAX).min(MAX_FOLDED_ROWS);
        let mut tree = shape(room)?;
        if rows.is_some() && !tree.is_whole && tree.rows.iter().any(|row| is_request(&row)) {
            tree = shape(room.div_ceil(2))?;
        }
        let mut used = tree.rows.len();
        let mut budget = Budget::new(rows, used, tree.rows.iter().filter(is_request).count());
        self.is_whole &= tree.is_whole;
        for row @ &FoldedRow { ref content, parent, level, is_last, skips_callers, .. } in &tree.rows {
            let position = Position { parent, level, is_last };
            self.skips_callers |= skips_callers;
            match content {
                _ if mount.level + level > self.style.depth => {}
                Folded::Call { id, .. } => self.paint_call(out, &reader.seen(*id)?, Some(row), position, mount)?,
                Folded::Mark(mark) => used += self.paint_mark(out, mark, position, mount, Some(&mut budget))?,
                Folded::Run(run) if self.style.is_json => {
                    out.json(&RunJson { parent: parent.map(|it| reader.id(it)), run })?
                }
                Folded::Run(run) => self.print(out, RowText::remark(DIM, run.text.clone()), position, mount)?,
            }
        }
        Ok(used)
    }

    fn paint_call(
        &mut self,
        out: &mut Output,
        call: &Call,
        row: Option<&FoldedRow>,
        position: Position,
        mount: &Mount,
    ) -> Result<()> {
        let reader = &self.readers[mount.tape];
        let sql = row.and_then(FoldedRow::sql);
        if !self.style.is_json {
            let text =
                RowText::of_call(call, position.parent, crossing(reader, call, position.parent, mount)?, reader)?;
            return self.print(out, row.into_iter().fold(text.with_sql(sql), RowText::among), position, mount);
        }
        let mut json = CallJson::of(reader, call, position.parent)?;
        if let Some((sender, crossing)) = mount.sender.as_ref().filter(|_| position.parent.is_none()) {
            json = json.sent_by(sender.clone(), *crossing);
        }
        Ok(if sql.is_some() { out.json(&FoldedCallJson { call: json, sql }) } else { out.json(&json) }?)
    }

    /// Returns how many rows it printed beyond one.
    fn paint_mark(
        &mut self,
        out: &mut Output,
        mark: &Mark,
        position: Position,
        mount: &Mount,
        budget: Option<&mut Budget>,
    ) -> Result<usize> {
        let reader = &self.readers[mount.tape];
        match mark {
            Mark::Request { request, calls: 1.. } => {
                let sender = Some((position.parent.map(|parent| reader.id(parent)), request.crossing));
                let mount = Mount {
                    tape: request.tape,
                    level: mount.level + position.level,
                    is_last: position.is_last,
                    sender,
                };
                let used = self.paint_served(out, request, mount, budget.as_ref().and_then(|budget| budget.share()))?;
                Ok(budget.map_or(0, |budget| budget.spend(used)))
            }
            _ if self.style.is_json => Ok(0),
            _ => self.print(out, RowText::of_mark(mark, reader), position, mount).map(|()| 0),
        }
    }

    fn paint_served(
        &mut self,
        out: &mut Output,
        request: &RemoteRequest,
        mount: Mount,
        rows: Option<usize>,
    ) -> Result<usize> {
        let reader = &self.readers[request.tape];
        let Some(recording) = reader.recording(request.recording)? else { return Ok(0) };
        let (mut calls, mut used) = (Children::top_level(reader, &recording), 0);
        let mut next = calls.next_call()?;
        while let Some(call) = next {
            next = calls.next_call()?;
            if rows.is_some_and(|rows| used + 1 >= rows) && next.take().is_some() {
                self.is_whole = false;
            }
            let mount = Mount { is_last: mount.is_last && next.is_none(), ..mount.clone() };
            let top = TopCall { recording: recording.clone(), call: Some(call), standing: Standing::Part };
            let left = rows.map(|rows| rows.saturating_sub(used).div_ceil(1 + usize::from(next.is_some())));
            used += self.paint_part(out, &top, &mount, left)?;
        }
        Ok(used)
    }

    fn print(&mut self, out: &mut Output, text: RowText<'_>, position: Position, mount: &Mount) -> Result<()> {
        let is_last = if position.level == 0 { mount.is_last } else { position.is_last };
        Ok(self.printer.print(out, text, mount.level + position.level, is_last)?)
    }
}

fn crossing(reader: &Reader, call: &Call, parent: Option<CallId>, mount: &Mount) -> io::Result<Option<Crossing>> {
    match mount.sender.as_ref().filter(|_| parent.is_none()) {
        Some((_, crossing)) => Ok(Some(*crossing)),
        None => reader.crossing(call, parent),
    }
}
