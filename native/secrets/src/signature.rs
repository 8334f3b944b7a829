//! What the names and types of a method say of its values.

use calltape_names::{parameter_descriptors, simple_name};

use crate::{Secrecy, SecretNames};

/// How the names begin of methods such as `getProperty(name)`, whose result goes by that name too.
const GIVE_BY_KEY: [&str; 7] = ["get", "header", "param", "put", "remove", "set", "with"];
/// The same of those that only take a value under it.
const TAKE_BY_KEY: [&str; 3] = ["add", "cookie", "queryParam"];
/// Of a first parameter that names the others.
const KEYS: [&str; 6] = ["column", "field", "header", "key", "name", "property"];

const STRING: &str = "Ljava/lang/String;";
const TEXTS: [&str; 4] = [STRING, "Ljava/lang/CharSequence;", "[C", "[B"];

/// What a call's first argument can tell of the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Clue {
    None,
    /// It names them.
    Key {
        names_result: bool,
    },
    /// It is SQL, and the result is its statement.
    Prepare,
    /// It is the number of a statement's parameter.
    Bind,
    /// It is SQL, and the argument with this index has its parameters' values.
    Query {
        values: usize,
    },
}

pub struct Signature<'m> {
    class: &'m str,
    name: &'m str,
    /// As descriptors.
    pub parameters: Vec<&'m str>,
    pub result: &'m str,
    /// One is empty, or missing, where the class file has none.
    parameter_names: &'m [String],
}

impl<'m> Signature<'m> {
    pub fn new(class: &'m str, name: &'m str, descriptor: &'m str, parameter_names: &'m [String]) -> Self {
        let (parameters, result) = parameter_descriptors(descriptor);
        Signature { class, name, parameters, result, parameter_names }
    }

    /// The last parameter of what suspends is the compiler's.
    pub fn suspending(mut self, is_suspend: bool) -> Self {
        self.parameters.pop_if(|_| is_suspend);
        self
    }

    pub fn name_of(&self, parameter: usize) -> &str {
        self.parameter_names.get(parameter).map_or("", String::as_str)
    }

    /// `setPassword(arg0)` and a builder's `password(text)` give a secret away whatever their parameters are called.
    pub fn of_argument(&self, names: &SecretNames, index: usize) -> Secrecy {
        let sets = |only| self.name.starts_with("set") || self.name.starts_with("with") || TEXTS.contains(only);
        let by_method = match &self.parameters[..] {
            [only] if sets(only) => self.of_result(names),
            _ if self.name_of(index).is_empty() && !self.is_lambda() => names.of(self.name).of_text(),
            _ => Secrecy::None,
        };
        by_method.max(names.of_member(self.class, self.name_of(index)))
    }

    pub fn of_result(&self, names: &SecretNames) -> Secrecy {
        match names.of(self.name) {
            _ if self.is_lambda() => Secrecy::None,
            // Such as `Password.getValue`.
            Secrecy::None => names.of_member(self.class, self.name).of_text(),
            _ => names.of_accessor(self.name),
        }
    }

    pub fn clue(&self) -> Clue {
        let (name, starts_with) =
            (self.name, |starts: &[&str]| starts.iter().any(|start| self.name.starts_with(start)));
        let is_statement = || ["Statement", "Stmt", "Proxy"].iter().any(|word| simple_name(self.class).contains(word));
        let values = self.parameters.iter().position(|it| ["[Ljava/lang/Object;", "Ljava/util/List;"].contains(it));
        let is_named_key = KEYS.contains(&self.name_of(0)) && (name == "<init>" || self.parameters.len() == 2);
        let is_unnamed_pair = name == "<init>" && self.name_of(0).is_empty() && self.parameters == [STRING, STRING]
            || name == "of" && self.parameters.len() == 2 && simple_name(self.class).ends_with("Pair");
        let takes_key = starts_with(&TAKE_BY_KEY) || is_named_key || is_unnamed_pair;
        let names_result = starts_with(&GIVE_BY_KEY);
        match (&self.parameters[..], values) {
            ([STRING, ..], _) if ["prepareStatement", "prepareCall"].contains(&name) => Clue::Prepare,
            (["I", _, ..], _) if name.starts_with("set") && self.result == "V" && is_statement() => Clue::Bind,
            ([STRING, ..], Some(values)) if self.name_of(0).eq_ignore_ascii_case("sql") => Clue::Query { values },
            ([STRING | "Ljava/lang/Object;" | "Ljava/lang/CharSequence;", others @ ..], _)
                if names_result || takes_key && !others.is_empty() =>
            {
                Clue::Key { names_result }
            }
            _ => Clue::None,
        }
    }

    /// Its name has that of the method around it.
    fn is_lambda(&self) -> bool {
        self.name.contains("lambda$")
    }
}
