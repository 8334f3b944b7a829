//! Tells by which name each value of an event goes, and has it hidden by that.

use std::num::NonZeroUsize;

use calltape_format::definition::{Definitions, Method};
use calltape_format::event::Kind;
use calltape_format::value::{Scalar, Value};
use calltape_format::{OpenEvent, RecordingId, SiteId};
use calltape_secrets::Secrecy;
use lru::LruCache;
use rustc_hash::FxHashMap;

use super::texts::Hider;
use crate::questions::jdbc::{ObjectKey, key};
use crate::tree::definitions::method;

/// The first argument of a method that begins so may be a key, as in `setHeader(name, value)`.
const TAKE_KEY: [&str; 7] = ["put", "set", "add", "get", "with", "header", "remove"];
const TEXTS: [&str; 4] = ["(Ljava/lang/String;)", "(Ljava/lang/CharSequence;)", "([C)", "([B)"];
const REMEMBERED_STATEMENTS: NonZeroUsize = NonZeroUsize::new(1 << 14).unwrap();

pub(super) struct Calls<'a> {
    definitions: &'a Definitions,
    signatures: FxHashMap<u32, Signature>,
    /// The open calls whose results matter, by their recordings and depths.
    awaited: FxHashMap<(RecordingId, u32), Awaited>,
    /// For each prepared statement: the parameters that belong to the columns of secrets.
    statements: LruCache<ObjectKey, Vec<u32>>,
}

/// What a method's names say of its values.
struct Signature {
    parameters: Vec<Secrecy>,
    /// Of those that the class file does not name.
    unnamed: Secrecy,
    result: Secrecy,
    takes_key: bool,
}

enum Awaited {
    Secret(Secrecy),
    Statement(Vec<u32>),
}

impl<'a> Calls<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        let (signatures, awaited) = Default::default();
        Calls { definitions, signatures, awaited, statements: LruCache::new(REMEMBERED_STATEMENTS) }
    }

    pub fn hide(&mut self, hider: &mut Hider<'_>, OpenEvent { run, event, depth, values }: &mut OpenEvent<'_>) {
        let definitions = self.definitions;
        let (values, secrecy) = match (event.code.kind(), &mut **values) {
            (Kind::Enter, values) => {
                let (call, awaited) = ((run.recording, *depth + 1), self.enter(hider, event.subject, values));
                _ = match awaited {
                    Some(awaited) => self.awaited.insert(call, awaited),
                    None => self.awaited.remove(&call),
                };
                return;
            }
            (Kind::Custom, [_duration, fields @ ..]) => {
                let names = &method(definitions, event.subject).parameter_names;
                for (index, field) in fields.iter_mut().enumerate() {
                    let secrecy = hider.judge(|it| names.get(index).map_or(Secrecy::None, |name| it.of(name)));
                    hider.hide(field, secrecy, definitions);
                }
                return;
            }
            (Kind::Return, values) => {
                let secrecy = self.leave((run.recording, *depth), values.first());
                (values, secrecy)
            }
            (Kind::Throw, values) => {
                self.awaited.remove(&(run.recording, *depth));
                (values, Secrecy::None)
            }
            (Kind::Write, [object, written @ ..]) => {
                hider.hide(object, Secrecy::None, definitions);
                let site = definitions.sites.get(&SiteId(event.subject));
                let secrecy = site.map(|it| hider.judge(|names| names.of_member(&it.field_class, &it.field_name)));
                (written, secrecy.unwrap_or(Secrecy::None))
            }
            // Their numbers are the tape's own.
            (Kind::Begin | Kind::Resume, [_, thread_name, ..]) => (std::slice::from_mut(thread_name), Secrecy::None),
            (Kind::Loss | Kind::HandOff, _) => return,
            (_, values) => (values, Secrecy::None),
        };
        values.iter_mut().for_each(|value| hider.hide(value, secrecy, definitions));
    }

    fn enter(&mut self, hider: &mut Hider<'_>, id: u32, values: &mut [Value]) -> Option<Awaited> {
        let method = method(self.definitions, id);
        let signature = self.signatures.entry(id).or_insert_with(|| Signature::of(method, hider));
        let (receiver, arguments) = values.split_at_mut(usize::from(method.enters_with_receiver()).min(values.len()));
        let (after_first, secret_parameters) = match arguments.first() {
            Some(Value::Text(sql)) if method.name.starts_with("prepare") => {
                (Secrecy::None, Some(hider.secrets.parameters_of(&sql.units)))
            }
            Some(Value::Scalar(Scalar::Int(number))) if method.name.starts_with("set") => {
                let parameters = receiver.first().and_then(key).and_then(|it| self.statements.get(&it));
                let is_secret = parameters.is_some_and(|it| it.contains(&(*number as u32)));
                (if is_secret { Secrecy::Whole } else { Secrecy::None }, None)
            }
            Some(first) if signature.takes_key => (hider.under_key(first), None),
            _ => (Secrecy::None, None),
        };
        receiver.iter_mut().for_each(|receiver| hider.hide(receiver, Secrecy::None, self.definitions));
        for (index, argument) in arguments.iter_mut().enumerate() {
            let named = signature.parameters.get(index).copied().unwrap_or(signature.unnamed);
            hider.hide(argument, if index == 0 { named } else { named.max(after_first) }, self.definitions);
        }
        let result = Some(signature.result.max(after_first)).filter(|it| *it != Secrecy::None);
        result.map(Awaited::Secret).or(secret_parameters.map(Awaited::Statement))
    }

    /// Returns the secrecy of the result.
    fn leave(&mut self, call: (RecordingId, u32), result: Option<&Value>) -> Secrecy {
        match (self.awaited.remove(&call), result.and_then(key)) {
            (Some(Awaited::Secret(secrecy)), _) => return secrecy,
            // Without identities all statements of a class look alike, so none may clear another.
            (Some(Awaited::Statement(parameters)), Some(statement @ (_, 0))) => {
                let known = self.statements.get_or_insert_mut(statement, Vec::new);
                known.extend(parameters);
                known.sort_unstable();
                known.dedup();
            }
            (Some(Awaited::Statement(parameters)), Some(statement)) if parameters.is_empty() => {
                self.statements.pop(&statement);
            }
            (Some(Awaited::Statement(parameters)), Some(statement)) => _ = self.statements.put(statement, parameters),
            _ => {}
        }
        Secrecy::None
    }
}

impl Signature {
    fn of(Method { class, name, descriptor, parameter_names, .. }: &Method, hider: &mut Hider<'_>) -> Self {
        let accessor = hider.judge(|names| match names.of(name) {
            _ if name.contains("lambda$") => Secrecy::None,
            Secrecy::None => names.of_member(class, name),
            _ => names.of_accessor(name),
        });
        // A builder's `password(text)` is a setter too.
        let sets =
            name.starts_with("set") || name.starts_with("with") || TEXTS.iter().any(|it| descriptor.starts_with(it));
        let of_parameter = |parameter: &String| {
            let is_accessors = parameter.is_empty() || sets && parameter_names.len() == 1;
            let own = hider.judge(|names| names.of_member(class, parameter));
            if is_accessors { own.max(accessor) } else { own }
        };
        Signature {
            parameters: parameter_names.iter().map(of_parameter).collect(),
            unnamed: accessor,
            result: accessor,
            takes_key: TAKE_KEY.iter().any(|start| name.starts_with(start)),
        }
    }
}
