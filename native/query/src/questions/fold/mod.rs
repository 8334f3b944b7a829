//! A tree with the noise folded into counted rows: what did my code do?
//!
//! It keeps own calls, their direct callees, SQL, the steps of transactions and the origins of exceptions. What is kept
//! under a folded call moves up to the nearest call that is kept. A test's set-up has one row at most.

mod chains;
mod rows;
mod siblings;

use std::io;

use calltape_format::CallId;
use calltape_format::chunk::Counted;
use calltape_format::definition::SpanKind;
use calltape_format::event::Kind;
use calltape_options::MemberPattern;
pub use rows::{Folded, FoldedRow, FoldedTree, Reason, Run, Sql};
use siblings::{Node, Siblings, What};

use crate::questions::jdbc::{Action, Jdbc};
use crate::render::{Detail, method_name};
use crate::text::{self, plural};
use crate::tree::calls::only_closes;
use crate::tree::definitions::landmark::{is_jdk_proxy, is_own, is_transaction_step};
use crate::tree::definitions::{MethodTable, method};
use crate::tree::events::At;
use crate::tree::scan::{Exit, Thrown, Track, Visitor, replay};
use crate::tree::selection::{Fit, Methods};
use crate::{Call, Mark, Reader, TopCalls};

/// Deeper calls are folded whatever they are, which bounds memory and recursion.
const MAX_LEVELS: usize = 200;

#[derive(Clone, Default)]
pub struct Folding {
    /// Fold libraries and repeats. Without it only `hidden` and the filter's times fold anything.
    pub is_app: bool,
    /// These calls are folded with all that is under them.
    pub hidden: Option<MemberPattern>,
}

#[derive(Clone, Copy)]
struct Traits {
    is_own: bool,
    is_landmark: bool,
    is_jdk_proxy: bool,
    is_reactive: bool,
    is_operator: bool,
}

/// Folds any number of a tape's trees.
pub struct Folder<'a> {
    reader: &'a Reader,
    is_app: bool,
    traits: MethodTable<Traits>,
    hidden: Option<Methods>,
    jdbc: Jdbc,
    rows: usize,
    /// One for each open call that is kept, and one beneath them for the top.
    levels: Vec<Siblings>,
    /// How many calls have been entered. That count is a call's place in the tree, whatever its recording.
    entered: u64,
    /// An exception was first seen in a catch that has no row, so the next one stands for its origin.
    is_origin_owed: bool,
    /// How many calls are open within a test's set-up, that itself included.
    set_up_depth: u32,
}

/// Bits of a frame's note.
const KEPT: u64 = 1;
const SHOWS_CALLEES: u64 = 2;
const HIDDEN: u64 = 4;
const IN_JDBC: u64 = 8;
const LANDMARK: u64 = 16;
const TEST: u64 = 32;
/// The bits above these are the call's place.
const FLAG_BITS: u32 = 6;

impl<'a> Folder<'a> {
    pub fn new(reader: &'a Reader, folding: &Folding) -> Self {
        let jdbc = Jdbc::new(reader.definitions());
        let traits = MethodTable::new(reader.definitions(), |method| Traits {
            is_own: is_own(method),
            is_jdk_proxy: is_jdk_proxy(method),
            is_landmark: is_transaction_step(method),
            is_reactive: chains::is_reactive(method),
            is_operator: chains::is_operator(method),
        });
        Folder {
            reader,
            is_app: folding.is_app,
            traits,
            hidden: folding.hidden.as_ref().map(|hidden| Methods::new(reader.definitions(), hidden.items())),
            jdbc,
            rows: 0,
            levels: Vec::new(),
            entered: 0,
            is_origin_owed: false,
            set_up_depth: 0,
        }
    }

    /// Returns `top` and what lies under it in at most `rows` rows, or one if that is less.
    pub fn fold(&mut self, tops: &TopCalls<'_>, top: &Call, rows: usize) -> io::Result<FoldedTree> {
        (self.rows, self.levels, self.entered) = (rows.max(1), vec![Siblings::after(0)], 0);
        replay(self.reader, top, &tops.scope, self)?;
        let mut tree = FoldedTree { rows: Vec::new(), is_whole: true, lacks_room: false, suspect: None };
        let mut nodes = self.levels.pop().map(|level| level.finish(self.entered)).unwrap_or_default();
        siblings::fit(&mut nodes, self.rows);
        self.flatten(nodes, None, 0, &mut tree);
        Ok(tree)
    }

    fn flatten(&self, nodes: Vec<Node>, parent: Option<CallId>, level: usize, tree: &mut FoldedTree) {
        let count = nodes.len();
        for (index, node) in nodes.into_iter().enumerate() {
            tree.is_whole &= !node.is_cut && !node.is_set_up;
            tree.lacks_room |= node.is_cut;
            let content = match node.what {
                What::Call(id, sql) => Folded::Call { id, sql },
                What::Mark(mark) => Folded::Mark(mark),
                What::Run { reason, rows } => Folded::Run(Run {
                    folded: reason,
                    calls: node.calls,
                    first: node.id.filter(|_| node.calls > 0).map(|id| self.reader.id(id)),
                    text: describe(reason, rows, &node.methods, node.calls, parent, self.reader),
                }),
            };
            tree.rows.push(FoldedRow::new(content, parent, level, index + 1 == count));
            self.flatten(node.children, node.id, level + 1, tree);
        }
    }

    fn only_closes(&self, track: &Track) -> io::Result<bool> {
        let recording = self.reader.known_recording(track.recording)?;
        let catch = self.reader.place_of_event(&recording, track.events() - 1)?;
        catch.map_or(Ok(false), |catch| only_closes(self.reader, &recording, &catch))
    }

    fn push(&mut self, node: Node) {
        let (rows, folds_repeats) = (self.rows, self.is_app);
        self.levels.last_mut().expect("the level beneath the top stays").push(node, folds_repeats, rows);
    }
}

impl Visitor for Folder<'_> {
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        self.jdbc.enter(track, at);
        if self.set_up_depth > 0 {
            self.set_up_depth += 1;
            return;
        }
        let (traits, around) = (self.traits.get(at.event.subject), track.caller().map(|caller| caller.note));
        let (is_top, around) = (around.is_none(), around.unwrap_or(0));
        let span = self.reader.definitions().spans.get(&track.id());
        let is_hidden = !is_top && (around & HIDDEN != 0 || self.hidden.as_ref().is_some_and(|it| it.has(at)));
        let is_jdbc = self.jdbc.is_action(at.event.subject);
        let is_landmark = traits.is_landmark && around & LANDMARK == 0 || is_jdbc && around & IN_JDBC == 0;
        let shows_callees = traits.is_own || span.is_some() || !self.is_app;
        let is_callee =
            around & SHOWS_CALLEES != 0 && !traits.is_operator && !(traits.is_jdk_proxy && around & TEST != 0);
        let is_set_up = !is_top && self.reader.is_set_up(track.id()).unwrap_or(false);
        let is_context = is_set_up && method(self.reader.definitions(), at.event.subject).name != "<clinit>";
        let is_wanted = (is_top || shows_callees || is_landmark || is_callee || is_context) && !is_hidden;
        let is_kept = is_wanted && self.levels.len() <= MAX_LEVELS;
        self.set_up_depth = is_set_up.into();
        if is_set_up && !is_kept {
            return;
        }
        self.entered += 1;
        if let Some(level) = self.levels.last_mut() {
            level.notice(self.entered, track.id());
            level.has_chain |= traits.is_reactive && self.is_app && !is_kept;
            level.is_too_deep |= is_wanted && !is_kept;
        }
        let bit = |is_set: bool, bit: u64| if is_set { bit } else { 0 };
        track.top().note = bit(is_kept, KEPT)
            | bit(is_kept && shows_callees, SHOWS_CALLEES)
            | bit(is_hidden, HIDDEN)
            | bit(traits.is_landmark, LANDMARK)
            | bit(span.is_some_and(|span| span.kind() != SpanKind::Block), TEST)
            | bit(is_jdbc || self.jdbc.sets_auto_commit(at.event.subject), IN_JDBC)
            | around & IN_JDBC
            | self.entered << FLAG_BITS;
        if is_kept {
            self.levels.push(Siblings::after(self.entered));
        }
    }

    fn mark(&mut self, track: &mut Track, at: At<'_>, caught: Option<&Thrown>) {
        if self.set_up_depth > 0 {
            return;
        }
        let is_origin = caught.is_some_and(|caught| std::mem::take(&mut self.is_origin_owed) || caught.is_origin);
        if caught.is_some() && track.top().note & KEPT != 0 && self.only_closes(track).unwrap_or(false) {
            self.is_origin_owed = is_origin;
            return;
        }
        let is_custom = at.event.code.kind() == Kind::Custom && track.top().note & HIDDEN == 0;
        if (track.top().note & SHOWS_CALLEES != 0 || is_origin && track.top().note & KEPT != 0 || is_custom)
            && let Some(mark) = Mark::at(at)
        {
            self.push(Node::mark(mark, at.event.subject, self.entered + 1, is_origin));
        }
    }

    fn queue(&mut self, track: &mut Track, at: At<'_>) {
        if self.set_up_depth == 0
            && track.top().note & SHOWS_CALLEES != 0
            && let Ok(Some(mark)) = self.reader.mark_at(at)
        {
            self.push(Node::mark(mark, at.event.subject, self.entered + 1, false));
        }
    }

    /// Counts fold as the calls would that they stand for, but for a library's that own code called.
    fn counted(&mut self, track: &mut Track, at: At<'_>, of: Counted) {
        let note = track.frames.last().map_or(HIDDEN, |frame| frame.note);
        if self.set_up_depth > 0 || note & HIDDEN != 0 || of == Counted::Throws && note & SHOWS_CALLEES == 0 {
            return;
        }
        let is_hidden = |method| self.hidden.as_ref().is_some_and(|hidden| hidden.fit(method) == Fit::Yes);
        let is_shown = |id| of != Counted::Calls || (!self.is_app || self.traits.get(id).is_own) && !is_hidden(id);
        let mut shown = at.counts().filter(|&(id, _)| is_shown(id)).peekable();
        if let Some(level) = self.levels.last_mut().filter(|_| shown.peek().is_some()) {
            level.add_counts(of, shown, self.entered + 1);
        }
    }

    /// Folded calls pass it up to the nearest row, since it explains the time or the thread of what follows there.
    fn remark(&mut self, track: &mut Track, mark: Mark) {
        if track.top().note & HIDDEN == 0 && self.set_up_depth == 0 {
            self.push(Node::mark(mark, u32::MAX, self.entered + 1, false));
        }
    }

    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        let sql = match self.jdbc.exit(track, exit) {
            Some((Action::Execute(execution), _)) => Some(Sql {
                text: execution.text().to_owned(),
                values: execution.value_texts(self.reader.definitions(), Detail::Brief),
            }),
            _ => None,
        };
        let is_set_up = self.set_up_depth > 0;
        self.set_up_depth -= u32::from(is_set_up);
        if self.set_up_depth > 0 {
            return;
        }
        let is_origin = exit.thrown.as_ref().is_some_and(|thrown| thrown.is_origin);
        let is_top = track.caller().is_none();
        let frame = track.top();
        let children =
            (frame.note & KEPT != 0).then(|| self.levels.pop()).flatten().map(|level| match level.has_chain {
                true => chains::in_order_of_time(level.finish(self.entered)),
                false => level.finish(self.entered),
            });
        // Work that it handed off may pass the filter's times where it does not.
        let is_in_time = exit.is_in_time || children.iter().flatten().any(Node::is_call);
        if is_top || is_in_time && (children.is_some() || is_origin) {
            let (places, call) = (frame.note >> FLAG_BITS..=self.entered, (frame.id, frame.method));
            let mut node =
                Node::call(places, call, sql, children.unwrap_or_default(), exit.thrown.is_some(), is_origin);
            (node.is_set_up, node.start_ns) = (is_set_up, Some(frame.start_ns));
            self.push(node);
        }
    }
}

fn describe(reason: Reason, rows: u64, methods: &[u32], calls: u64, parent: Option<CallId>, reader: &Reader) -> String {
    let names: Vec<_> =
        methods.iter().map(|&id| method_name(method(reader.definitions(), id), reader.definitions())).collect();
    match reason {
        Reason::Hidden => format!("… {} folded", plural(calls, "call")),
        Reason::Repeats if names.is_empty() => format!("… {} more like these", text::count(rows)),
        Reason::Repeats => {
            format!("… {} more like these: {} ({})", text::count(rows), names.join(", "), plural(calls, "call"))
        }
        Reason::Depth => {
            let way_on = parent.map(|parent| format!("; go on with --call {}", reader.id(parent))).unwrap_or_default();
            format!("… {} deeper than {MAX_LEVELS} levels{way_on}", plural(calls, "call"))
        }
        Reason::Room => format!("… {} ({})", plural(rows, "more row"), plural(calls, "call")),
    }
}
