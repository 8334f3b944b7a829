//! The rows of a tree.

use calltape_format::SiteId;
use calltape_format::definition::{Definitions, Frame, Served, Span, SpanOutcome};
use calltape_format::event::LossReason;
use calltape_format::value::{Scalar, Value};
use serde::Serialize;
use ts_rs::TS;

use super::names::class_name;
use super::{Detail, Renderer, counts};
use crate::text::{duration, plural, printable, simple_name};
use crate::tree::definitions::site;
use crate::{Argument, Call, Crossing, CustomEvent, Mark, Outcome, Passage, Queued, Thread, served, span};

/// A call in parts, so that each can be styled: `Cart@4b1c.` `add` `(sku: "tea")` ` → 2`.
pub struct CallText {
    pub target: String,
    pub method: String,
    pub arguments: String,
    pub outcome: String,
    pub ending: Ending,
    pub is_own: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Returned,
    Threw,
    Unfinished,
}

/// How the parts of a row are written.
pub(super) trait Style {
    /// Takes the receiver's name, or the class. A constant's name is all that tells it from others.
    fn target(&self, name: String, is_constant: bool) -> String;
    fn argument(&self, name: Option<&str>, value: &Value) -> String;
    fn outcome(&self, value: &Value) -> String;
}

impl Style for Renderer<'_> {
    fn target(&self, name: String, _: bool) -> String {
        name
    }

    fn argument(&self, name: Option<&str>, value: &Value) -> String {
        named(name, self.text(value, Detail::Brief))
    }

    fn outcome(&self, value: &Value) -> String {
        self.text(value, Detail::Brief)
    }
}

pub(super) fn named(name: Option<&str>, value: String) -> String {
    name.map(|name| format!("{}: {value}", printable(name))).unwrap_or(value)
}

impl CallText {
    pub fn of(call: &Call, definitions: &Definitions) -> Self {
        Self::in_style(call, definitions, &Renderer(definitions))
    }

    pub(super) fn in_style(call: &Call, definitions: &Definitions, style: &impl Style) -> Self {
        if let Some(span) = call.span(definitions) {
            return Self::of_span(span, call, style);
        }
        let (renderer, method) = (Renderer(definitions), call.method(definitions));
        let request = call.served(definitions);
        if served::is_work(method, request) {
            return Self::of_work(request, call, definitions, style);
        }
        let (receiver, arguments) = call.inputs(definitions);
        let (target, name) = match receiver.filter(|_| !call.is_late()) {
            _ if method.is_constructor() => ("new ".to_owned(), class_name(method, definitions)),
            Some(receiver) => (
                style.target(renderer.name(&receiver), receiver.reference().is_none_or(|it| it.identity == 0)) + ".",
                printable(&method.name).into_owned(),
            ),
            None => (style.target(class_name(method, definitions), false) + ".", printable(&method.name).into_owned()),
        };
        let list = |arguments: &[Argument<'_>]| {
            arguments.iter().map(|it| style.argument(it.name, &it.value)).collect::<Vec<_>>().join(", ")
        };
        let arguments = match arguments.split_at(arguments.partition_point(|argument| argument.is_captured)) {
            ([], []) if call.is_late() => "(past the budget)".to_owned(),
            _ if call.is_late() => "(past the budget: arguments missing)".to_owned(),
            ([], parameters) => format!("({})", list(parameters)),
            (captured, parameters) => format!("[{}]({})", list(captured), list(parameters)),
        };
        let (outcome, ending) = match call.outcome() {
            Outcome::Returned(None) => (String::new(), Ending::Returned),
            Outcome::Returned(Some(value)) => (format!(" → {}", style.outcome(&value)), Ending::Returned),
            Outcome::Threw(exception) => {
                let inferred = if call.is_exit_inferred() { " (inferred)" } else { "" };
                (format!(" threw {}{inferred}", style.outcome(&exception)), Ending::Threw)
            }
            Outcome::Unfinished => (" (unfinished)".to_owned(), Ending::Unfinished),
        };
        let target = if definitions.set_ups.contains_key(&call.id) { format!("set-up {target}") } else { target };
        let target = request.map(|it| format!("[{}] {target}", served::text(it))).unwrap_or(target);
        CallText { target, method: name, arguments, outcome, ending, is_own: method.own }
    }

    /// For a root that stands for a request, or else for a stray task.
    fn of_work(request: Option<&Served>, call: &Call, definitions: &Definitions, style: &impl Style) -> Self {
        let (target, method) =
            request.map_or(("task ", "of unknown origin".to_owned()), |it| ("request ", served::label(it)));
        let answer = request.map(|it| {
            let later = Some(it.answered_after_ns).filter(|&ns| ns > call.duration_ns);
            let answer = |status| format!(" → {status}{}", timed(" after ", later, definitions));
            served::status(it).map_or(" (no answer)".to_owned(), answer)
        });
        let (reason, ending) = match call.outcome() {
            Outcome::Threw(exception) => (format!(" threw {}", style.outcome(&exception)), Ending::Threw),
            _ if request.is_some_and(Served::has_failed) => (String::new(), Ending::Threw),
            Outcome::Unfinished => (" (unfinished)".to_owned(), Ending::Unfinished),
            _ if request.is_some_and(|it| it.status == 0) => (String::new(), Ending::Unfinished),
            Outcome::Returned(_) => (String::new(), Ending::Returned),
        };
        let (target, outcome) = (target.to_owned(), answer.unwrap_or_default() + &reason);
        CallText { target, method, arguments: String::new(), outcome, ending, is_own: true }
    }

    fn of_span(span: &Span, call: &Call, style: &impl Style) -> Self {
        let ending = match span.outcome() {
            SpanOutcome::Passed => Ending::Returned,
            SpanOutcome::Failed => Ending::Threw,
            SpanOutcome::Aborted | SpanOutcome::Unfinished => Ending::Unfinished,
        };
        let reason = match call.outcome() {
            Outcome::Threw(exception) if exception.reference().is_some() => {
                format!(": {}", style.outcome(&exception))
            }
            _ => span.jvm_end().text().map(|text| format!(": {text}")).unwrap_or_default(),
        };
        CallText {
            target: format!("{} ", span::kind(span)),
            method: span::label(span),
            arguments: String::new(),
            outcome: format!(" {}{reason}", span::outcome(span)),
            ending,
            is_own: true,
        }
    }
}

impl std::fmt::Display for CallText {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}{}{}", self.target, self.method, self.arguments, self.outcome)
    }
}

pub fn mark(mark: &Mark, definitions: &Definitions, detail: Detail) -> String {
    let renderer = Renderer(definitions);
    match mark {
        Mark::Catch { site: id, exception } => {
            // In full it would have a place of its own, and the call that threw it shows that.
            format!("caught {}{}", renderer.text(exception, Detail::Brief), at(site(definitions, *id).1))
        }
        Mark::Write { site: id, object, value } => {
            write(*id, [object, value], definitions, detail) + &at(site(definitions, *id).1)
        }
        Mark::LeftOut { reason: LossReason::Repeats, .. } => {
            "later runs of this periodic task are not recorded".to_owned()
        }
        Mark::LeftOut { reason: LossReason::ServerLoop, .. } => {
            "this thread goes on to serve others, and is no longer recorded".to_owned()
        }
        Mark::LeftOut { reason: LossReason::Stall, calls: 0 } => {
            "events dropped while the disk did not answer".to_owned()
        }
        Mark::LeftOut { reason: LossReason::Stall, calls } => {
            format!("{} dropped while the disk did not answer", plural(*calls, "call"))
        }
        Mark::LeftOut { reason, calls } => format!("{} left out by {}", plural(*calls, "call"), limit_name(*reason)),
        Mark::Counted(counted) => counts::row(counted, definitions, detail),
        Mark::Gap { calls } => {
            format!("{} lost to damage; the calls after it may lie deeper than shown", plural(*calls, "call"))
        }
        Mark::Dropped { calls: 0 } => "older events dropped: the tape reached its bounds or was truncated".to_owned(),
        Mark::Dropped { calls } => {
            format!("{} dropped: the tape reached its bounds or was truncated", plural(*calls, "older call"))
        }
        Mark::Suspended(suspension) => match &suspension.resumed {
            Some((_, thread)) => {
                let time = timed(" for ", suspension.duration_ns(), definitions);
                format!("suspended{time}, resumed on {}", printable(&thread.to_string()))
            }
            None => "suspended, and not seen to resume".to_owned(),
        },
        Mark::Custom(custom) => {
            let time = custom.duration_ns.map(|ns| format!(" took {}", duration(ns))).unwrap_or_default();
            format!("event {}{time}", event(custom, definitions, detail))
        }
        Mark::Queued(Queued { item, is_taken, other }) => {
            let item = renderer.text(item, detail);
            match (is_taken, other) {
                (true, Some(put)) => format!("took {item} from a queue; {put} had put it there"),
                (true, None) => format!("took {item} from a queue"),
                (false, Some(take)) => format!("put {item} on a queue; {take} took it"),
                (false, None) => format!("put {item} on a queue"),
            }
        }
        Mark::Request { request, .. } => format!("sent a request that {} served", request.id),
    }
}

/// Such as `Cart@4b1c.total = 7`.
pub(crate) fn write(id: SiteId, [object, value]: [&Value; 2], definitions: &Definitions, detail: Detail) -> String {
    let (renderer, site) = (Renderer(definitions), site(definitions, id).0);
    let owner = match object {
        Value::Scalar(Scalar::Null) => simple_name(&site.field_class),
        Value::Scalar(Scalar::Missing) => "this".to_owned(),
        object => renderer.name(object),
    };
    let how = if site.reflective { " by reflection" } else { "" };
    format!("{owner}.{} = {}{how}", printable(&site.field_name), renderer.text(value, detail))
}

/// Such as `order(id: 7)`.
pub(crate) fn event(event: &CustomEvent, definitions: &Definitions, detail: Detail) -> String {
    let field =
        |(name, value): (String, _)| format!("{}: {}", printable(&name), Renderer(definitions).text(value, detail));
    let fields: Vec<_> = event.named_fields(definitions).map(field).collect();
    format!("{}({})", printable(event.name(definitions)), fields.join(", "))
}

/// Such as `task on pool-1 after 2.0 ms`. An inline call needs no words.
pub fn crossing(crossing: Crossing, thread: &Thread, definitions: &Definitions) -> Option<String> {
    let what = match crossing.kind {
        Passage::Inline => return None,
        Passage::Thread => "thread",
        Passage::Task => "task on",
        Passage::Stage => "stage on",
        Passage::Repeat => "repeat on",
        Passage::Coroutine => "coroutine on",
        Passage::Request => "served on",
        Passage::Resumption => "resumed on",
    };
    let wait = timed(" after ", Some(crossing.waited_ns), definitions);
    Some(format!("{what} {}{wait}", printable(&thread.to_string())))
}

/// Such as `2.0 ms`. That of a late call is only a lower bound.
pub fn call_duration(ns: u64, is_late: bool) -> String {
    format!("{}{}", if is_late { "≥" } else { "" }, duration(ns))
}

fn timed(words: &str, ns: Option<u64>, definitions: &Definitions) -> String {
    ns.filter(|_| !definitions.process.untimed).map(|ns| format!("{words}{}", duration(ns))).unwrap_or_default()
}

fn at(place: &Frame) -> String {
    match place.line {
        0 => String::new(),
        line if place.source_file.is_empty() => format!(" at line {line}"),
        line => format!(" at {}:{line}", printable(&place.source_file)),
    }
}

pub(crate) fn limit_name(reason: LossReason) -> &'static str {
    match reason {
        LossReason::MaxDepth => "max-depth",
        LossReason::MaxCalls => "max-calls",
        LossReason::Threshold => "threshold",
        LossReason::Repeats => "repeats",
        LossReason::ServerLoop => "server-loop",
        LossReason::Stall => "stall",
        LossReason::Budget | LossReason::WriteBudget | LossReason::ThrowBudget => "budget",
        LossReason::Unknown => "a limit",
    }
}
