//! Writes a tape as a program would run, and asks the command about it.

use std::fs;
use std::path::Path;
use std::process::Command;

use calltape_format::TypeId;
use calltape_format::definition::{Frame, Method, Site, Span, SpanKind, SpanOutcome, Type};
use calltape_format::event::Code;
use calltape_format::testing::TapeBuilder;
use calltape_format::value::{Object, Reference, Scalar, Shape, Size, Value};
use tempfile::TempDir;

pub const NULL: Value = Value::Scalar(Scalar::Null);

/// Each event takes a microsecond. Classes in `app` are own.
#[derive(Default)]
pub struct Script {
    builder: TapeBuilder,
    names: Vec<String>,
    recording: u64,
    time_ns: u64,
}

pub fn text(text: &str) -> Value {
    Value::Text(text.into())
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

    fn event(&mut self, code: Code, subject: u32, values: &[Value]) -> &mut Self {
        self.time_ns += 1000;
        self.builder.event(self.recording, code, subject, self.time_ns, values);
        self
    }

    pub fn begin(&mut self, thread: &str) -> &mut Self {
        self.recording += 1;
        self.event(Code::BEGIN, 0, &[Value::Scalar(Scalar::Long(1)), text(thread)])
    }

    pub fn begin_test(&mut self, method: &str, outcome: SpanOutcome) -> &mut Self {
        let span = Span {
            recording: self.recording + 1,
            call: 1,
            kind: SpanKind::Test.into(),
            id: format!("[class:app.CartTest]/[method:{method}()]"),
            name: format!("{method}()"),
            class: "app.CartTest".to_owned(),
            method: method.to_owned(),
            outcome: outcome.into(),
        };
        self.builder.define(span);
        self.begin("main").enter("dev.calltape.Calltape.test", &[])
    }

    /// Takes `package.Class.method`. With a descriptor after that it is an instance method, and the first value its receiver.
    pub fn enter(&mut self, method: &str, values: &[Value]) -> &mut Self {
        let (id, (name, descriptor)) = (self.id(method), method.split_at(method.find('(').unwrap_or(method.len())));
        let (class, name) = name.rsplit_once('.').unwrap();
        self.builder.define(Method {
            id,
            class: class.to_owned(),
            name: name.to_owned(),
            descriptor: descriptor.to_owned(),
            is_static: descriptor.is_empty(),
            own: class.starts_with("app."),
            ..Method::default()
        });
        self.event(Code::ENTER, id, values)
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
            reflective: false,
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
        let id = self.id(class);
        self.builder.define(Type { id, name: class.to_owned(), ..Type::default() });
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
    pub fn saved(&mut self) -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        self.save(&desk.0.path().join("a.tape"));
        desk
    }
}

pub struct Desk(pub TempDir);

impl Desk {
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
