//! What the way in which a tape was recorded has kept off it.

use calltape_format::definition::{Lack, Method};
use calltape_options::{ClassSet, Options};

use super::notes::notes;
use super::{Gaps, Kind};
use crate::Reader;
use crate::text::{excerpt, plural};

pub(super) fn options(reader: &Reader) -> Options {
    let settings = reader.definitions().process.options.iter().filter_map(|setting| setting.split_once('='));
    Options::of_settings(settings).0
}

/// Those of the options that hold, as they were given.
fn given(reader: &Reader, options: &[(&str, bool)]) -> Option<String> {
    let holds = |setting: &&String| options.contains(&(setting.split('=').next().unwrap_or_default(), true));
    let settings: Vec<_> = reader.definitions().process.options.iter().filter(holds).map(|it| excerpt(it)).collect();
    (!settings.is_empty()).then(|| settings.join(" and "))
}

pub(super) fn threshold(reader: &Reader) -> Option<String> {
    let setting = given(reader, &[("threshold", options(reader).threshold.is_some())])?;
    Some(format!("with {setting}, quicker calls are left out"))
}

/// Why the work that was handed to other threads is not on the tape, if so.
pub(crate) fn unfollowed_work(reader: &Reader) -> Option<&'static str> {
    if reader.definitions().process.is_woven_ahead {
        return Some("classes that are woven ahead of time do not record the work that they hand off");
    }
    (!options(reader).follow_async).then_some("with follow-async=false, work that is handed off is not recorded")
}

impl Reader {
    /// For a method that has no flow, and no reason of its own.
    pub(crate) fn why_no_lines(&self, method: &Method) -> String {
        let options = options(self);
        let settings =
            [("threshold", options.threshold.is_some()), ("record-lines", !matches!(options.lines, ClassSet::Own))];
        match given(self, &settings) {
            Some(settings) => format!("it was recorded with {settings}"),
            None if method.own => "the Calltape that recorded it did not record them".to_owned(),
            None => format!("its class is not your own; record-lines=own,{} records them", method.class),
        }
    }
}

impl Gaps {
    fn state_options(&mut self, reader: &Reader, kind: Kind, options: &[(&str, bool)], result: &str) {
        given(reader, options)
            .into_iter()
            .for_each(|given| self.state(reader, kind, format!("with {given}, {result}")));
    }

    pub(super) fn add_unwoven_code(&mut self, reader: &Reader) {
        let (options, process) = (options(reader), &reader.definitions().process);
        let narrowing = [
            ("packages", !options.packages.is_empty()),
            ("exclude-packages", !options.exclude_packages.is_empty()),
            ("exclude-types", !options.exclude_types.is_empty()),
            ("exclude-methods", !options.exclude_methods.is_empty()),
            ("record-constructors", !options.constructors),
            ("record-lambdas", !options.lambdas),
            ("record-static-blocks", !options.static_blocks),
            ("follow-async", !options.follow_async),
        ];
        self.state_options(reader, Kind::Unwoven, &narrowing, "some calls are not recorded");
        if process.is_woven_ahead {
            let early = if process.is_native_image { ", nor what ran while the image was built" } else { "" };
            let text = format!("only classes woven ahead of time are recorded: not work for other threads{early}");
            self.state(reader, Kind::Unwoven, text);
        }
    }

    pub(super) fn add_unkept_recordings(&mut self, reader: &Reader) {
        if let discarded @ 1.. = reader.definitions().dropped.count() {
            self.state(reader, Kind::Loss, format!("keep discarded {}", plural(discarded, "recording")));
        }
        let sampling = [("sample", options(reader).sample > 1)];
        self.state_options(reader, Kind::Loss, &sampling, "some calls of start methods are not recorded");
    }

    pub(crate) fn add_missing_times(&mut self, reader: &Reader) {
        if reader.definitions().process.untimed {
            self.state(reader, Kind::Cut, "with record-timestamps=false, calls have no times".to_owned());
        }
    }

    /// For a question that tells objects apart.
    pub(crate) fn add_missing_identities(&mut self, reader: &Reader) {
        let setting = [("record-identity", !options(reader).identity)];
        self.state_options(reader, Kind::Cut, &setting, "objects of one class cannot be told apart");
    }

    /// For a question about arguments and results.
    pub(crate) fn add_missing_values(&mut self, reader: &Reader) {
        self.state_options(reader, Kind::Cut, &[("record-values", !options(reader).values)], "values are not recorded");
        self.state_first(reader, Kind::Cut, notes(reader, Lack::Values));
    }

    pub(crate) fn add_missing_steps(&mut self, reader: &Reader) {
        self.state_first(reader, Kind::Loss, notes(reader, Lack::Steps));
    }

    /// For a question about all that values hold.
    pub(crate) fn add_missing_contents(&mut self, reader: &Reader) {
        let options = options(reader);
        let narrowing = [
            ("record-arrays", !options.arrays),
            ("record-collections", !options.collections.jdk || !options.collections.kotlin),
        ];
        self.add_missing_values(reader);
        self.state_options(reader, Kind::Cut, &narrowing, "some values lack their contents");
    }

    /// `bears_on` takes the class that declares a field, and the field.
    pub(crate) fn add_missing_writes(&mut self, reader: &Reader, bears_on: impl Fn(&str, &str) -> bool) {
        let definitions = reader.definitions();
        let bears = |field: &str| field.rsplit_once('.').is_none_or(|(class, field)| bears_on(class, field));
        let notes = definitions.notes.iter().filter(|note| note.lack() == Lack::Writes && bears(&note.field));
        self.state_first(reader, Kind::Loss, notes.map(|note| &note.text));
        let is_narrowed = match options(reader).fields {
            ClassSet::Own => false,
            ClassSet::None => true,
            ClassSet::Listed { types, own } => !own || types.patterns().iter().any(|it| it.excludes),
        };
        let result = "some fields of own classes and their writes are not recorded";
        self.state_options(reader, Kind::Cut, &[("record-fields", is_narrowed)], result);
        if definitions.process.is_native_image {
            self.state(reader, Kind::Unwoven, "a native image does not record writes by reflection".to_owned());
        }
    }
}
