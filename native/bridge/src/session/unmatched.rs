//! At exit: says which patterns matched nothing, and why a tape is empty. Either would silently cost a whole run.

use std::sync::atomic::Ordering::Relaxed;

use calltape_format::definition::NoteKind;
use calltape_names::is_jdk_class;
use calltape_options::{Pattern, Start, near_misses, suggestion};

use super::Session;
use crate::say::say;
use crate::weave::ahead::FIXED_BY_WEAVING;

pub fn report(session: &Session) {
    let mut lines = Vec::new();
    let is_replaced = |option| match option {
        "methods" => session.context.gate.window().generation > 0,
        _ => session.catalog.inspector.jvmti().is_none() && FIXED_BY_WEAVING.contains(&option),
    };
    for (option, matcher) in session.catalog.options.matchers().filter(|(option, _)| !is_replaced(*option)) {
        for pattern in matcher.patterns().iter().filter(|pattern| !pattern.has_matched()) {
            let hint = hint(session, option, pattern);
            lines.extend(hint.map(|hint| format!("{option}={} matched nothing{hint}", pattern.text)));
        }
    }
    let options = session.catalog.options;
    if options.tests && options.rerun.is_some() && !options.task.is_empty() {
        // A task may have several forks, and all but one are then meant to record nothing.
    } else if options.tests && !session.context.tests.any_began() {
        lines.push("no test was recorded: none ran, or calltape-junit.jar is not on the tests' class path".to_owned());
    } else if lines.is_empty() && session.catalog.recorder.recordings() == 0 {
        lines.push(format!("nothing was recorded: {}", why_empty(session)));
    }
    lines.extend(exception_types_so_far(session));
    lines.extend(session.context.tests.why_kept());
    lines.extend(undumped(session).filter(|_| !session.catalog.options.dump_on.exit));
    for line in lines {
        say(&line);
        session.catalog.notes.note(NoteKind::Option, line);
    }
}

/// For a command that has just set them.
pub fn start_methods_so_far(session: &Session) -> Vec<String> {
    let window = session.context.gate.window();
    let patterns = window.methods(session.catalog.options).patterns().iter().filter(|pattern| !pattern.has_matched());
    let line = |pattern: &Pattern| {
        let hint = hint(session, "methods", pattern).unwrap_or_default();
        format!("methods={} matches no loaded class's own method so far{hint}", pattern.text)
    };
    patterns.map(line).collect()
}

/// A misspelt type would have `keep` discard everything, or a trigger never fire.
pub fn exception_types_so_far(session: &Session) -> Vec<String> {
    let (options, seen) = (session.catalog.options, session.context.watch.exception_types.read());
    let named = [
        ("keep", &options.keep.threw),
        ("keep", &options.keep.caught),
        ("start-on", &options.start_on.exception),
        ("start-on", &options.start_on.caught),
        ("dump-on", &options.dump_on.exception),
        ("dump-on", &options.dump_on.caught),
    ];
    let mut lines = Vec::new();
    for (option, exceptions) in named {
        let patterns = exceptions.iter().flat_map(|exceptions| exceptions.patterns());
        for pattern in patterns.filter(|pattern| !seen.iter().any(|name| pattern.names(name))) {
            let misses = near_misses(pattern, seen.iter().map(|name| (name.as_str(), "")));
            lines.push(format!("{} in {option} has matched no exception{}", pattern.text, suggestion(&misses)));
        }
    }
    lines
}

/// For a tape that is being closed.
pub fn undumped(session: &Session) -> Option<String> {
    let recorder = session.catalog.recorder;
    let is_lost = !recorder.is_on_disk() && recorder.recordings() > recorder.discarded();
    (is_lost && !session.dumps.is_any_made.load(Relaxed)).then(|| {
        "the tape was only in memory (disk=false) and is discarded; `calltape dump` or dump-on=exit saves one"
            .to_owned()
    })
}

/// Returns nothing if the pattern never had a chance to match.
fn hint(session: &Session, option: &str, pattern: &Pattern) -> Option<String> {
    let misses = match option {
        "threads" => {
            let refused = session.context.gate.refused_threads.lock();
            // A test is recorded on any thread.
            if refused.is_empty() && (session.catalog.recorder.recordings() == 0 || session.catalog.options.tests) {
                return None;
            }
            near_misses(pattern, refused.iter().map(|name| (name.as_str(), "")))
        }
        "methods" | "exclude-methods" => {
            let is_named = |class: &str| pattern.names(class) && !pattern.names("any.Class");
            if let Some(class) = session.catalog.classes.unwoven().into_iter().find(|class| is_named(class)) {
                return Some(format!("; {class} is not woven (see packages, exclude-packages and exclude-types)"));
            }
            if is_jdk_class(&pattern.text) {
                return Some("; the JDK is not woven, and no woven override of that method ran".to_owned());
            }
            if pattern.text.ends_with(".finalize") {
                return Some("; an empty finalize() is not woven, since the JVM never calls one".to_owned());
            }
            session.catalog.sites.near_misses(pattern)
        }
        _ => near_misses(pattern, session.catalog.classes.names().iter().map(|class| (class.as_str(), ""))),
    };
    Some(suggestion(&misses))
}

fn why_empty(session: &Session) -> &'static str {
    match session.catalog.options.start {
        _ if session.context.gate.window().generation > 0 => "no start method ran while recording was on",
        Start::Api => "start=api, and nothing started recording",
        Start::After(_) => "no start method was entered after the delay; name one that runs later with methods=",
        Start::AtOnce if !session.context.gate.refused_threads.lock().is_empty() => {
            "no start method ran on the chosen threads"
        }
        Start::AtOnce if session.catalog.options.methods.includes_any() => {
            "the start methods were loaded but never ran"
        }
        Start::AtOnce => "no woven main method ran; choose start methods with methods=",
    }
}
