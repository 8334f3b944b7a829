//! Reads the entries that a run has logged.
//!
//! A program cannot log that an exception leaves a call without catching it. So the calls that have not returned when an
//! outer one logs again are those that it has left.

use std::collections::HashMap;

use calltape_integration_tests::text;
use serde_json::{Value as Json, from_value};

use crate::hands::{Grip, Hands, Held};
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
    /// Those that wait for a `finally` to end, each with `is_unseen`.
    waiting: Vec<(Option<usize>, bool)>,
    tickets: HashMap<usize, usize>,
    /// The flying one has just begun.
    is_unseen: bool,
    /// For a wrapper's throw: that of its cause.
    causes: HashMap<usize, usize>,
    hands: Hands,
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
            ("rethrow", [_, ticket]) => self.flying = Some(self.pass_on(call, self.throw_of(ticket))),
            ("catch", [_, site]) => self.catch(call, text(site)),
            ("finally", []) => {
                self.unwind_to(Some(call));
                // One that the call itself has thrown leaves no event before the `finally` runs.
                let is_unseen = std::mem::take(&mut self.is_unseen);
                self.flying.filter(|_| !is_unseen).into_iter().for_each(|it| self.hold(call, it, Grip::Unseen));
                self.waiting.push((self.flying.take(), is_unseen));
            }
            ("resume", []) => {
                (self.flying, self.is_unseen) = self.waiting.pop().unwrap();
                if let Some(flying) = self.flying.filter(|_| !self.is_unseen) {
                    self.pass_on(call, flying);
                    self.hands.end_waiting(call, flying);
                }
            }
            ("ended", [fate]) => self.end_task(call, text(fate)),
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
                let exception = Value::Exception(reference(exception), None, Value::Null.into());
                self.log.throws.push(Throw { course: vec![("caught", call)], ..Throw::of(exception, None) });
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
        let declared = &self.log.type_named(&object.class).unwrap().fields;
        let mut fields: Vec<(String, Value)> = declared.iter().map(field).collect();
        // One that a subclass hides has its class before it.
        for (index, (class, name, _)) in declared.iter().enumerate() {
            if declared[index + 1..].iter().any(|later| later.1 == *name) {
                fields[index].0 = format!("{}.{name}", class.rsplit('.').next().unwrap());
            }
        }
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
        let stored = self.value(value);
        self.fields.extend(object.clone().map(|it| ((it, class.clone(), field.clone()), stored)));
        // The recorder reads a value after the write, which shows if an object is stored in itself.
        let value = self.value(value);
        self.log.writes.push(Write { moment: self.moment, call, object, class, field, value });
    }

    fn throw_of(&self, ticket: &Json) -> usize {
        self.tickets[&(ticket.as_u64().unwrap() as usize)]
    }

    fn object_of(&self, throw: usize) -> Reference {
        self.log.throws[throw].exception.reference().unwrap().clone()
    }

    fn hold(&mut self, call: Serial, throw: usize, grip: Grip) {
        self.hands.take(call, Held { throw, object: self.object_of(throw), grip });
    }

    /// `Main.raise` throws what its caller has in hand.
    fn pass_on(&mut self, call: Serial, throw: usize) -> usize {
        let holder = self.log.lineage(call).find(|it| it.method != "raise").unwrap().serial;
        if !self.hands.is_likeliest(holder, &self.object_of(throw), throw) {
            self.log.blurred.push(self.object_of(throw));
        }
        throw
    }

    fn throw(&mut self, call: Serial, exception: &Json, ticket_of_cause: &Json) {
        let index = self.log.throws.len();
        if !ticket_of_cause.is_null() {
            let cause = self.throw_of(ticket_of_cause);
            self.pass_on(call, cause);
            self.causes.insert(index, cause);
            self.log.throws[cause].wrapped_in = Some(reference(exception));
            self.log.throws[cause].course.push(("wrapped", call));
        }
        self.log.throws.push(Throw::of(self.value(exception), Some(call)));
        (self.flying, self.is_unseen) = (Some(index), true);
    }

    /// The flying one leaves an event in the call that it is in.
    fn see(&mut self, catch: Option<&str>) {
        if std::mem::take(&mut self.is_unseen) {
            let (flying, call) = (self.flying.unwrap(), *self.stack.last().unwrap());
            if let Some(&cause) = self.causes.get(&flying) {
                self.pass_on(call, cause);
            }
            let object = self.object_of(flying);
            if !self.hands.is_plainly_new(call, &object, catch) {
                self.log.blurred.push(object);
            }
        }
    }

    fn unwind_to(&mut self, call: Option<Serial>) {
        while let Some(&top) = self.stack.last().filter(|&&top| Some(top) != call) {
            self.see(None);
            let flying = &mut self.log.throws[self.flying.expect("an exception on its way")];
            flying.calls_left.push(top);
            let exception = flying.exception.clone();
            self.leave(Some(exception), true);
        }
    }

    fn catch(&mut self, call: Serial, site: &str) {
        self.unwind_to(Some(call));
        self.see(Some(site));
        let flying = self.flying.expect("an exception on its way");
        self.hold(call, flying, Grip::Caught(site.to_owned()));
        if let Some(&cause) = self.causes.get(&flying) {
            self.hold(call, cause, Grip::Indirect);
        }
        let exception = self.log.throws[flying].exception.clone();
        self.log.catches.push(Catch { moment: self.moment, call, exception });
        self.land(("caught", call));
    }

    fn end_task(&mut self, call: Serial, fate: &str) {
        let task = *self.stack.iter().skip_while(|it| **it != call).nth(1).unwrap_or(&call);
        self.unwind_to(Some(call));
        let Some(flying) = self.flying else { return };
        if fate == "unread" {
            self.stack.clone().into_iter().for_each(|waiting| self.hold(waiting, flying, Grip::Indirect));
            self.land(("unread", task));
        } else {
            self.hold(call, flying, Grip::Unseen);
            self.land(("caught_unseen", call));
        }
    }

    fn land(&mut self, end: (&'static str, Serial)) {
        if let Some(flying) = self.flying.take() {
            self.log.throws[flying].course.push(end);
            self.tickets.insert(self.moment, flying);
        }
    }
}
