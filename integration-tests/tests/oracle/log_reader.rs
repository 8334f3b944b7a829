//! Reads the entries that a run has logged.
//!
//! A program cannot log that an exception leaves a call without catching it. So the calls that have not returned when an
//! outer one logs again are those that it has left.

use std::collections::HashMap;

use calltape_integration_tests::text;
use serde_json::{Value as Json, from_value};

use crate::log::{Call, Catch, Execution, Log, Serial, Throw, Write};
use crate::value::{Reference, Value};

#[derive(Default)]
struct Reader {
    log: Log,
    moment: usize,
    stack: Vec<Serial>,
    /// By object, declaring class and name.
    fields: HashMap<(Reference, String, String), Value>,
    /// The index of the throw that is on its way up.
    flying: Option<usize>,
    /// Those that wait for a `finally` to end.
    waiting: Vec<(Option<usize>, Option<usize>)>,
    tickets: HashMap<usize, usize>,
    /// For each throw: the `catch`es that it has come to in the call that it is in.
    sites: HashMap<usize, Vec<String>>,
    /// The throw that the flying one cannot be told from, until it has been seen.
    look_alike: Option<usize>,
}

pub fn read(line: &str) -> Log {
    let mut run: Json = serde_json::from_str(line).expect("a line of JSON");
    let log = Log {
        types: from_value(run["types"].take()).unwrap(),
        stayed: from_value(run["stayed"].take()).unwrap(),
        counts: from_value(run["counts"].take()).unwrap(),
        ..Log::default()
    };
    let mut reader = Reader { log, ..Reader::default() };
    for (moment, entry) in run["log"].as_array().unwrap().iter().enumerate() {
        let entry = entry.as_array().unwrap();
        reader.moment = moment;
        reader.entry(text(&entry[0]), entry[1].as_u64().unwrap(), &entry[2..]);
    }
    assert!(reader.stack.is_empty() && reader.flying.is_none(), "the log is not balanced");
    reader.log.throws.retain(|it| !it.course.is_empty());
    reader.log
}

fn reference(json: &Json) -> Reference {
    Reference { class: text(&json["class"]).to_owned(), identity: text(&json["identity"]).to_owned() }
}

impl Reader {
    fn entry(&mut self, what: &str, call: Serial, rest: &[Json]) {
        match (what, rest) {
            ("enter", [place, this, arguments @ ..]) => self.enter(call, place, this, arguments),
            ("return", result) => {
                assert_eq!(self.stack.last(), Some(&call));
                self.leave(result.first().map(|it| self.value(it)), false);
            }
            ("write", [object, class, field, value]) => self.write(call, object, text(class), text(field), value),
            ("throw", [exception, ticket]) => self.throw(call, exception, ticket),
            ("rethrow", [_, ticket]) => self.flying = Some(self.throw_of(ticket)),
            ("catch", [_, site]) => self.catch(call, text(site)),
            ("finally", []) => {
                self.unwind_to(Some(call));
                self.waiting.push((self.flying.take(), self.look_alike.take()));
            }
            ("resume", []) => (self.flying, self.look_alike) = self.waiting.pop().unwrap(),
            ("ended", [fate]) => {
                let task = *self.stack.iter().skip_while(|it| **it != call).nth(1).unwrap_or(&call);
                self.unwind_to(Some(call));
                self.land(if fate == "unread" { ("unread", task) } else { ("caught_unseen", call) });
            }
            ("escape", [exception]) => {
                let flying = self.flying.and_then(|it| self.log.throws[it].exception.reference());
                assert_eq!(flying, Some(&reference(exception)), "the program has failed: {exception}");
                self.unwind_to(None);
                self.land(("escaped", call));
            }
            ("execute", [method, sql, keys, note @ ..]) => self.log.executions.push(Execution {
                method: text(method).to_owned(),
                sql: text(sql).to_owned(),
                keys: from_value(keys.clone()).unwrap(),
                note: note.first().map(|it| self.value(it)),
                has_failed: false,
            }),
            ("refused", [exception, is_execution]) => {
                let (exception, course) =
                    (Value::Exception(reference(exception), None, Value::Null.into()), vec![("caught", call)]);
                self.log.throws.push(Throw {
                    exception,
                    origin: None,
                    course,
                    calls_left: Vec::new(),
                    wrapped_in: None,
                });
                self.log.executions.last_mut().into_iter().for_each(|it| it.has_failed |= is_execution == true);
            }
            _ => panic!("the log has {what} with {rest:?}"),
        }
    }

    fn value(&self, json: &Json) -> Value {
        match json {
            Json::Null => Value::Null,
            Json::Number(number) => Value::Int(number.as_i64().unwrap()),
            Json::String(text) => Value::Text(text.clone(), text.len()),
            _ if json.get("cause").is_some() => Value::Exception(
                reference(json),
                json["message"].as_str().map(String::from),
                self.value(&json["cause"]).into(),
            ),
            _ => match json["items"].as_array() {
                Some(items) => {
                    Value::List(reference(json), items.iter().map(|it| self.value(it)).collect(), items.len())
                }
                None => self.object(reference(json)),
            },
        }
    }

    fn object(&self, object: Reference) -> Value {
        let field = |(class, name, is_int): &(String, String, bool)| {
            let value = match self.fields.get(&(object.clone(), class.clone(), name.clone())) {
                Some(Value::Object(inner, _)) => Value::Bare(inner.clone()),
                Some(value) => value.clone(),
                None if *is_int => Value::Int(0),
                None => Value::Null,
            };
            (name.clone(), value)
        };
        let fields = self.log.type_named(&object.class).unwrap().fields.iter().map(field).collect();
        Value::Object(object, fields)
    }

    fn enter(&mut self, serial: Serial, place: &Json, this: &Json, arguments: &[Json]) {
        let call = Call {
            serial,
            parent: self.stack.last().copied(),
            class: text(&place[0]).to_owned(),
            method: text(&place[1]).to_owned(),
            this: (!this.is_null()).then(|| self.value(this)),
            arguments: arguments.chunks(2).map(|it| (text(&it[0]).to_owned(), self.value(&it[1]))).collect(),
            outcome: None,
            has_thrown: false,
            entered: self.moment,
            left: 0,
        };
        self.log.calls.insert(serial, call);
        self.stack.push(serial);
    }

    fn leave(&mut self, outcome: Option<Value>, has_thrown: bool) {
        let call = self.log.calls.get_mut(&self.stack.pop().unwrap()).unwrap();
        (call.outcome, call.has_thrown, call.left) = (outcome, has_thrown, self.moment);
    }

    fn write(&mut self, call: Serial, object: &Json, through: &str, field: &str, value: &Json) {
        let (class, field) = (self.log.type_named(through).unwrap().declarers[field].clone(), field.to_owned());
        let object = (!object.is_null()).then(|| reference(object));
        // The recorder reads a value before the write, which shows if an object is stored in itself.
        let value = self.value(value);
        self.fields.extend(object.clone().map(|it| ((it, class.clone(), field.clone()), value.clone())));
        self.log.writes.push(Write { moment: self.moment, call, object, class, field, value });
    }

    fn throw_of(&self, ticket: &Json) -> usize {
        self.tickets[&(ticket.as_u64().unwrap() as usize)]
    }

    fn throw(&mut self, call: Serial, exception: &Json, ticket_of_cause: &Json) {
        if !ticket_of_cause.is_null() {
            let cause = self.throw_of(ticket_of_cause);
            let cause = &mut self.log.throws[cause];
            cause.wrapped_in = Some(reference(exception));
            cause.course.push(("wrapped", call));
        }
        let exception = self.value(exception);
        let is_held = |it: &Throw| it.exception == exception && it.course.contains(&("caught", call));
        self.look_alike = self
            .log
            .throws
            .iter()
            .rposition(is_held)
            .filter(|&it| self.log.throws[it].course.last().is_some_and(|it| it.1 == call));
        self.flying = Some(self.log.throws.len());
        self.log.throws.push(Throw {
            exception,
            origin: Some(call),
            course: Vec::new(),
            calls_left: Vec::new(),
            wrapped_in: None,
        });
    }

    /// `docs/commands.md` says that a call which throws anew what it has caught looks as if it rethrew that, unless
    /// the object comes to the same `catch` again.
    fn sight(&mut self, site: Option<&str>) -> usize {
        let is_new = |earlier: &usize| site.is_some_and(|site| self.sites[earlier].iter().any(|it| it == site));
        self.flying = self.look_alike.take().filter(|it| !is_new(it)).or(self.flying);
        self.flying.expect("an exception on its way")
    }

    fn unwind_to(&mut self, call: Option<Serial>) {
        while let Some(&top) = self.stack.last().filter(|&&top| Some(top) != call) {
            let flying = self.sight(None);
            self.sites.remove(&flying);
            self.log.throws[flying].calls_left.push(top);
            self.leave(Some(self.log.throws[flying].exception.clone()), true);
        }
    }

    fn catch(&mut self, call: Serial, site: &str) {
        self.unwind_to(Some(call));
        let flying = self.sight(Some(site));
        self.sites.entry(flying).or_default().push(site.to_owned());
        self.log.catches.push(Catch {
            moment: self.moment,
            call,
            exception: self.log.throws[flying].exception.clone(),
        });
        self.land(("caught", call));
    }

    fn land(&mut self, end: (&'static str, Serial)) {
        if let Some(flying) = self.flying.take() {
            self.log.throws[flying].course.push(end);
            self.tickets.insert(self.moment, flying);
        }
    }
}
