//! Tells by which name each value of an event goes, and has it hidden by that.

use calltape_format::definition::{Definitions, Method};
use calltape_format::event::Kind;
use calltape_format::value::{Scalar, Value};
use calltape_format::{OpenEvent, RecordingId, SiteId};
use calltape_secrets::{
    Clue, Naming, Outcome, Reading, Secrecy, SecretParameters, Signature, Statements, labelled_column, parameter_number,
};
use rustc_hash::FxHashMap;

use super::steps::Steps;
use super::texts::Hider;
use crate::questions::jdbc::key;
use crate::tree::definitions::method;

pub(super) struct Calls<'a> {
    definitions: &'a Definitions,
    signatures: FxHashMap<u32, Named>,
    /// The open calls whose results matter, by their recordings and depths.
    awaited: FxHashMap<(RecordingId, u32), Awaited>,
    statements: Statements,
    steps: Steps,
}

/// What a method's names say of its values.
struct Named {
    arguments: Vec<Secrecy>,
    result: Secrecy,
    clue: Clue,
}

struct Awaited {
    secrecy: Secrecy,
    outcome: Option<Outcome>,
}

impl<'a> Calls<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        let (signatures, awaited, statements, steps) = Default::default();
        Calls { definitions, signatures, awaited, statements, steps }
    }

    pub fn hide(&mut self, hider: &mut Hider<'_>, open: &mut OpenEvent<'_>) {
        let definitions = self.definitions;
        self.steps.follow(open);
        self.steps.hide(hider, definitions, open);
        let OpenEvent { run, event, depth, values } = open;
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
                let secrecy = self.leave(hider, (run.recording, *depth), values.first());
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
            (Kind::Queue, [_, item @ ..]) => (item, Secrecy::None),
            (Kind::Loss | Kind::HandOff | Kind::Step, _) => return,
            (_, values) => (values, Secrecy::None),
        };
        values.iter_mut().for_each(|value| hider.hide(value, secrecy, definitions));
    }

    fn enter(&mut self, hider: &mut Hider<'_>, id: u32, values: &mut [Value]) -> Option<Awaited> {
        let method = method(self.definitions, id);
        let signature = self.signatures.entry(id).or_insert_with(|| Named::of(method, hider));
        let (receiver, arguments) = values.split_at_mut(usize::from(method.enters_with_receiver()).min(values.len()));
        let parameters = match signature.clue.text().and_then(|index| arguments.get(index)) {
            Some(Value::Text(text)) => hider.parameters_of(signature.clue, &text.units),
            _ => SecretParameters::NONE,
        };
        let statement = receiver.first().and_then(key);
        let is_secret = |number| statement.is_some_and(|it| self.statements.is_secret(it, number));
        let mut columns = || match arguments.first() {
            Some(Value::Text(sql)) => hider.columns_of(&sql.units),
            _ => Vec::new(),
        };
        let outcome = match (signature.clue, statement) {
            (Clue::Prepare, _) => self.statements.preparing(parameters.numbers.clone(), columns()),
            (Clue::Execute { has_sql }, Some(it)) => self.statements.executing(it, has_sql.then(columns).as_deref()),
            (clue, Some(it)) if clue.asks_of_columns() => {
                self.statements.asking(clue, it, || naming(hider, arguments.first()?))
            }
            _ => None,
        };
        let after_first = match (signature.clue, arguments.first()) {
            _ if matches!(outcome, Some(Outcome::Value(Reading::Secret))) => Secrecy::Whole,
            (Clue::Bind, Some(Value::Scalar(Scalar::Int(number)))) if is_secret(*number as u32) => Secrecy::Whole,
            (Clue::BindByName, Some(Value::Text(name))) if is_secret(parameter_number(&name.units)) => Secrecy::Whole,
            (Clue::Key { .. } | Clue::BindByName | Clue::Column { has_label: true, .. }, Some(first)) => {
                hider.under_key(first)
            }
            _ => Secrecy::None,
        };
        receiver.iter_mut().for_each(|receiver| hider.hide(receiver, Secrecy::None, self.definitions));
        for (index, argument) in arguments.iter_mut().enumerate() {
            let named = signature.arguments.get(index).copied().unwrap_or(Secrecy::None);
            let named = named.max(parameters.of_argument(index));
            if parameters.lie_within(index) {
                hider.hide_parameters(argument, &parameters, self.definitions);
            }
            hider.hide(argument, if index == 0 { named } else { named.max(after_first) }, self.definitions);
        }
        let by_key = if signature.clue.tells_of_result() { after_first } else { Secrecy::None };
        let secrecy = signature.result.max(by_key);
        (secrecy != Secrecy::None || outcome.is_some()).then_some(Awaited { secrecy, outcome })
    }

    /// Returns the secrecy of the result.
    fn leave(&mut self, hider: &mut Hider<'_>, call: (RecordingId, u32), result: Option<&Value>) -> Secrecy {
        let Some(Awaited { secrecy, outcome }) = self.awaited.remove(&call) else { return Secrecy::None };
        if let Some((outcome, result)) = outcome.zip(result) {
            self.statements.returned(&outcome, key(result), || naming(hider, result));
        }
        secrecy
    }
}

fn naming(hider: &mut Hider<'_>, value: &Value) -> Option<Naming> {
    match value {
        Value::Scalar(Scalar::Int(number)) => Some(Naming::by_number(*number as u32)),
        Value::Text(label) => {
            Some(Naming { column: labelled_column(&label.units), is_secret: hider.under_key(value) != Secrecy::None })
        }
        _ => None,
    }
}

impl Named {
    fn of(Method { class, name, descriptor, parameter_names, is_suspend, .. }: &Method, hider: &mut Hider<'_>) -> Self {
        let signature = Signature::new(class, name, descriptor, parameter_names).suspending(*is_suspend);
        let arguments = 0..signature.parameters.len().max(parameter_names.len());
        Named {
            arguments: arguments.map(|index| hider.judge(|names| signature.of_argument(names, index))).collect(),
            result: hider.judge(|names| signature.of_result(names)),
            clue: signature.clue(),
        }
    }
}
