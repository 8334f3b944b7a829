//! Writes a tape as a program would run, and asks the command about it.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use calltape_format::TypeId;
use calltape_format::definition::{
    Frame, Lack, Method, Note, Process, Request, Site, Span, SpanKind, SpanOutcome, Type,
};
use calltape_format::event::{Code, HandOffKind, LossReason};
use calltape_format::testing::TapeBuilder;
use calltape_format::value::{Object, Reference, Scalar, Shape, Size, Value};
use tempfile::TempDir;

pub const NULL: Value = Value::Scalar(Scalar::Null);
pub const FALSE: Value = Value::Scalar(Scalar::Boolean(false));

/// Each event takes a microsecond. Classes in `app` are own, and methods that end in `Later` may suspend.
#[derive(Default)]
pub struct Script {
    pub builder: TapeBuilder,
    names: Vec<String>,
    recording: u64,
    last_recording: u64,
    /// For each recording: its trunk, and how many events it has.
    progress: HashMap<u64, (u64, u64)>,
    time_ns: u64,
    has_counted: bool,
}

/// Work that has been handed off.
pub struct Ticket {
    branch: u64,
    parent: u64,
    events_before: u64,
}

pub fn long(number: u64) -> Value {
    Value::Scalar(Scalar::Long(number as i64))
}

pub fn text(text: &str) -> Value {
    Value::Text(text.into())
}

/// A thread's id is the length of its name.
fn named(thread: &str) -> [Value; 2] {
    [long(thread.len() as u64), text(thread)]
}

pub fn int(number: i32) -> Value {
    Value::Scalar(Scalar::Int(number))
}

impl Script {
    fn id(&mut self, name: &str) -> u32 {
        let known = self.names.iter().position(|known| known == name);
        self.names.extend(known.is_none().then(|| name.to_owned()));
        known.map_or(self.names.len(), |index| index + 1) as u32
    }

    pub fn event(&mut self, code: Code, subject: u32, values: &[Value]) -> &mut Self {
        self.time_ns += 1000;
        self.progress.entry(self.recording).or_insert((self.recording, 0)).1 += 1;
        self.builder.event(self.recording, code, subject, self.time_ns, values);
        self
    }

    pub fn begin(&mut self, thread: &str) -> &mut Self {
        self.last_recording += 1;
        self.recording = self.last_recording;
        self.event(Code::BEGIN, 0, &named(thread))
    }

    /// Goes on with an earlier recording.
    pub fn back_to(&mut self, recording: u64) -> &mut Self {
        self.recording = recording;
        self
    }

    pub fn wait(&mut self, microseconds: u64) -> &mut Self {
        self.time_ns += microseconds * 1000;
        self
    }

    pub fn hand_off(&mut self, kind: HandOffKind) -> Ticket {
        self.last_recording += 1;
        let (branch, parent) = (self.last_recording, self.recording);
        let events_before = self.progress[&parent].1;
        self.event(Code::HAND_OFF, kind as u32, &[long(branch)]);
        Ticket { branch, parent, events_before }
    }

    /// The task has to be left like a call.
    pub fn begin_task(&mut self, Ticket { branch, parent, events_before }: Ticket, thread: &str) -> &mut Self {
        let trunk = self.progress[&parent].0;
        self.builder.branch(branch, trunk);
        self.progress.insert(branch, (trunk, 0));
        self.back_to(branch).event(Code::BEGIN, 0, &[named(thread), [long(parent), long(events_before)]].concat());
        self.enter("dev.calltape.Calltape.task", &[])
    }

    pub fn suspend(&mut self, microseconds: u64, thread: &str) -> &mut Self {
        self.event(Code::SUSPEND, 0, &[]).wait(microseconds - 1).event(Code::RESUME, 0, &named(thread))
    }

    /// The current recording sends or serves the request with this number.
    pub fn request(&mut self, number: u8, is_served: bool) -> &mut Self {
        let (traceparent, recording) = (format!("00-{:032x}-{number:016x}-01", 0xabc), self.recording);
        let events = self.progress[&recording].1;
        self.builder.define(Request { traceparent, recording, is_served, events, ..Request::default() });
        self
    }

    /// It has one field, `id`.
    pub fn custom(&mut self, name: &str, duration: Value, field: Value) -> &mut Self {
        let (id, parameter_names) = (self.id(name), vec!["id".to_owned()]);
        let class = "dev.calltape.Event".to_owned();
        self.builder.define(Method { id, class, name: name.to_owned(), parameter_names, ..Method::default() });
        self.event(Code::CUSTOM, id, &[duration, field])
    }

    pub fn of_process(main_class: &str) -> Self {
        let mut script = Script::default();
        script.builder.define(Process { main_class: main_class.to_owned(), has_lineages: true, ..Process::default() });
        script
    }

    pub fn begin_test(&mut self, method: &str, outcome: SpanOutcome) -> &mut Self {
        let span = Span {
            recording: self.last_recording + 1,
            call: 1,
            kind: SpanKind::Test.into(),
            id: format!("[class:app.CartTest]/[method:{method}()]"),
            name: format!("{method}()"),
            class: "app.CartTest".to_owned(),
            method: method.to_owned(),
            outcome: outcome.into(),
            ..Span::default()
        };
        self.builder.define(span);
        self.begin("main").enter("dev.calltape.Calltape.test", &[])
    }

    /// Takes `package.Class.method`. With a descriptor after that it is an instance method, and the first value its receiver.
    pub fn enter(&mut self, method: &str, values: &[Value]) -> &mut Self {
        let id = self.method(method);
        self.event(Code::ENTER, id, values)
    }

    /// A call past the budget, with so many values missing.
    pub fn enter_late(&mut self, method: &str, values: usize) -> &mut Self {
        let id = self.method(method);
        self.note_counts().event(Code::ENTER.with(Code::LATE), id, &vec![Value::Scalar(Scalar::Missing); values])
    }

    pub fn count_calls(&mut self, counts: &[(&str, u64)]) -> &mut Self {
        let mut values = vec![long(counts.iter().map(|it| it.1).sum())];
        values.extend(counts.iter().flat_map(|&(method, calls)| [int(self.method(method) as i32), long(calls)]));
        self.note_counts().event(Code::LOSS, LossReason::Budget as u32, &values)
    }

    pub fn count_writes(&mut self, field: &str, writes: u64) -> &mut Self {
        let values = [long(0), int(self.site(field) as i32), long(writes)];
        self.note_counts().event(Code::LOSS, LossReason::WriteBudget as u32, &values)
    }

    pub fn count_throws(&mut self, throws: u64) -> &mut Self {
        self.note_counts().event(Code::LOSS, LossReason::ThrowBudget as u32, &[long(0), long(throws)])
    }

    fn note_counts(&mut self) -> &mut Self {
        if !std::mem::replace(&mut self.has_counted, true) {
            self.builder.define(Note::of_loss(Lack::Counted, "the budget was reached"));
        }
        self
    }

    fn method(&mut self, method: &str) -> u32 {
        let (id, (name, descriptor)) = (self.id(method), method.split_at(method.find('(').unwrap_or(method.len())));
        let (class, name) = name.rsplit_once('.').unwrap();
        self.builder.define(Method {
            id,
            class: class.to_owned(),
            name: name.to_owned(),
            descriptor: descriptor.to_owned(),
            is_static: descriptor.is_empty(),
            own: class.starts_with("app."),
            is_suspend: name.ends_with("Later"),
            ..Method::default()
        });
        id
    }

    pub fn leave(&mut self, result: &[Value]) -> &mut Self {
        self.event(Code::RETURN, 0, result)
    }

    pub fn call(&mut self, method: &str, values: &[Value], result: &[Value]) -> &mut Self {
        self.enter(method, values).leave(result)
    }

    pub fn throw(&mut self, exception: &Value) -> &mut Self {
        self.event(Code::THROW, 0, std::slice::from_ref(exception))
    }

    fn site(&mut self, field: &str) -> u32 {
        let place = Frame { class: "app.Cart".into(), method: "add".into(), source_file: "Cart.java".into(), line: 7 };
        let id = self.id(field);
        self.builder.define(Site {
            id,
            place: Some(place),
            field_class: "app.Cart".into(),
            field_name: field.into(),
            ..Site::default()
        });
        id
    }

    pub fn catch(&mut self, exception: &Value) -> &mut Self {
        let site = self.site("");
        self.event(Code::CATCH, site, std::slice::from_ref(exception))
    }

    pub fn write(&mut self, object: &Value, field: &str, value: Value) -> &mut Self {
        let site = self.site(field);
        self.event(Code::WRITE, site, &[object.clone(), value])
    }

    pub fn object(&mut self, class: &str, identity: u32) -> Value {
        self.instance(Type { name: class.to_owned(), ..Type::default() }, identity)
    }

    pub fn instance(&mut self, class: Type, identity: u32) -> Value {
        let id = self.id(&class.name);
        self.builder.define(Type { id, ..class });
        Value::Scalar(Scalar::Reference(Reference { type_id: TypeId(id), identity }))
    }

    pub fn exception(&mut self, identity: u32, message: &str, cause: &Value) -> Value {
        let reference = self.object("lib.Failure", identity).reference().unwrap();
        let parts = vec![text(message), text("lib.Disk.read(Disk.java:3)"), NULL, NULL, cause.clone()];
        Value::Object(Object { reference, shape: Shape::EXCEPTION, size: Size::NONE, parts })
    }

    pub fn list(&mut self, items: &[i32]) -> Value {
        let (reference, parts) =
            (self.object("java.util.ArrayList", 9).reference().unwrap(), items.iter().copied().map(int).collect());
        Value::Object(Object { reference, shape: Shape::ITEMS, size: Size::Exactly(items.len() as u64), parts })
    }

    pub fn save(&mut self, path: &Path) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, self.builder.close()).unwrap();
    }

    /// As `a.tape`, in a directory of its own.
    pub fn saved(&mut self) -> TapeFolder {
        let tapes = TapeFolder(tempfile::tempdir().unwrap());
        self.save(&tapes.0.path().join("a.tape"));
        tapes
    }
}

pub struct TapeFolder(pub TempDir);

impl TapeFolder {
    /// Exit status, stdout and stderr.
    pub fn run(&self, words: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_calltape"));
        let output = command
            .args(words.split(' '))
            .current_dir(&self.0)
            .env("TZ", "UTC")
            .env_remove("CLICOLOR_FORCE")
            .output()
            .unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.code().unwrap(), stdout, stderr)
    }

    /// The stdout of a command that must succeed and print something.
    #[track_caller]
    pub fn text(&self, words: &str) -> String {
        let (status, stdout, stderr) = self.run(words);
        assert!(status == 0 && !stdout.is_empty(), "{words}: {stderr}");
        stdout
    }

    /// The rows of a tree without their weights.
    #[track_caller]
    pub fn rows(&self, words: &str) -> Vec<String> {
        let row = |line: &str| {
            let code = line.rsplit_once(" call").filter(|_| line.ends_with('%')).map_or(line, |(start, _)| start);
            let code =
                if code == line { line } else { code.rsplit_once("s  ").unwrap().0.rsplit_once("  ").unwrap().0 };
            code.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        self.text(words).lines().skip(1).map(row).collect()
    }

    /// The texts of the gaps in the JSON.
    #[track_caller]
    pub fn gaps(&self, words: &str) -> Vec<String> {
        let gaps = self.fields(words, "gaps").pop().filter(|gaps| gaps != "-");
        let gaps: Vec<serde_json::Value> = gaps.map_or(Vec::new(), |gaps| serde_json::from_str(&gaps).unwrap());
        gaps.iter().map(|gap| gap["text"].as_str().unwrap().to_owned()).collect()
    }

    /// These fields of each line of JSON, with a space between them. A field is a JSON pointer without its first slash.
    #[track_caller]
    pub fn fields(&self, words: &str, fields: &str) -> Vec<String> {
        let (status, stdout, stderr) = self.run(&format!("{words} --json"));
        assert!(status < 2, "{words}: {stderr}");
        let row = |line: &str| {
            let row: serde_json::Value = serde_json::from_str(line).unwrap();
            let field = |name| {
                row.pointer(&format!("/{name}"))
                    .map_or("-".to_owned(), |it| it.as_str().map_or(it.to_string(), String::from))
            };
            fields.split(' ').map(field).collect::<Vec<_>>().join(" ")
        };
        stdout.lines().map(row).collect()
    }
}
