//! What a method's names and types say of its values: which are secrets, which is SQL, and which tells about the others.

use calltape_names::{parameter_descriptors, simple_name};
use calltape_options::Options;
use calltape_secrets::Secrecy;
use calltape_values::Slot;
use calltape_weaving::SiteFacts;

/// The JDBC methods that take SQL first, for drivers compiled without parameter names.
const TAKE_SQL: [&str; 8] = [
    "prepareStatement",
    "prepareCall",
    "execute",
    "executeQuery",
    "executeUpdate",
    "executeLargeUpdate",
    "addBatch",
    "nativeSQL",
];
/// How the names begin of methods such as `setHeader(name, value)` and `getProperty(name)`.
const TAKE_KEY: [&str; 10] =
    ["put", "set", "add", "get", "with", "header", "remove", "param", "queryParam", "cookie"];
/// The same by the name of the first parameter.
const KEYS: [&str; 6] = ["name", "key", "header", "field", "column", "property"];

const STRING: &str = "Ljava/lang/String;";
const TEXTS: [&str; 4] = [STRING, "Ljava/lang/CharSequence;", "[C", "[B"];

/// How a call's first argument tells of secrets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Telling {
    Not,
    /// It names the other arguments.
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

pub struct Declared<'m> {
    options: &'m Options,
    class: &'m str,
    method: &'m SiteFacts,
    parameters: Vec<&'m str>,
    result: &'m str,
    /// `getPassword()` and `setPassword(arg0)` give a secret away whatever their parameters are called.
    accessed: Secrecy,
}

impl<'m> Declared<'m> {
    pub fn of(options: &'m Options, class: &'m str, method: &'m SiteFacts) -> Self {
        let (mut parameters, result) = parameter_descriptors(&method.descriptor);
        parameters.pop_if(|_| method.is_suspend);
        let (secrets, name) = (&options.secrets, method.method.as_str());
        let accessed = match secrets.of(name) {
            _ if name.contains("lambda$") => Secrecy::None,
            // Such as `Password.getValue`.
            Secrecy::None => secrets.of_member(class, name).min(Secrecy::OfText),
            _ => secrets.of_accessor(name),
        };
        Declared { options, class, method, parameters, result, accessed }
    }

    pub fn arguments(&self) -> Vec<Slot> {
        let name = self.method.method.as_str();
        // A builder's `password(text)` is a setter too.
        let is_setter = matches!(&self.parameters[..], [only] if name.starts_with("set") || name.starts_with("with") || TEXTS.contains(only));
        let unnamed =
            if name.contains("lambda$") { Secrecy::None } else { self.options.secrets.of(name).min(Secrecy::OfText) };
        let slot =
            |(index, descriptor)| match Slot::of_member(self.options, self.class, self.name_of(index), descriptor) {
                slot if is_setter && self.accessed != Secrecy::None => slot.hiding(self.accessed),
                Slot::Object if index == 0 && TAKE_SQL.contains(&name) => Slot::LongText,
                slot if self.name_of(index).is_empty() => slot.hiding(unnamed),
                slot => slot,
            };
        self.parameters.iter().copied().enumerate().map(slot).collect()
    }

    pub fn result(&self) -> Slot {
        if self.method.method == "<init>" {
            Slot::Object
        } else {
            Slot::of(self.options, self.result).hiding(self.accessed)
        }
    }

    /// Takes the slots of the arguments that an entry carries.
    pub fn telling(&self, arguments: &[Slot]) -> Telling {
        let name = self.method.method.as_str();
        let is_statement = || ["Statement", "Stmt", "Proxy"].iter().any(|word| simple_name(self.class).contains(word));
        let is_values = |descriptor: &&str| ["[Ljava/lang/Object;", "Ljava/util/List;"].contains(descriptor);
        let takes_key = TAKE_KEY.iter().any(|start| name.starts_with(start)) || KEYS.contains(&self.name_of(0))
            || name == "<init>" && self.name_of(0).is_empty() && self.parameters == [STRING, STRING];
        let names_result =
            ["get", "header", "remove", "put", "set", "with", "param"].iter().any(|start| name.starts_with(start));
        match (&self.parameters[..arguments.len()], arguments) {
            _ if !self.options.values => Telling::Not,
            ([STRING, ..], _) if ["prepareStatement", "prepareCall"].contains(&name) => Telling::Prepare,
            (["I", _, ..], _)
                if name.starts_with("set") && self.result == "V" && !self.method.is_static && is_statement() =>
            {
                Telling::Bind
            }
            (all @ [STRING, ..], [Slot::LongText, ..]) if all.iter().any(is_values) => {
                all.iter().position(is_values).map_or(Telling::Not, |values| Telling::Query { values })
            }
            ([STRING | "Ljava/lang/Object;" | "Ljava/lang/CharSequence;", others @ ..], _)
                if takes_key && (names_result || !others.is_empty()) =>
            {
                Telling::Key { names_result }
            }
            _ => Telling::Not,
        }
    }

    fn name_of(&self, index: usize) -> &str {
        self.method.parameter_names.get(index).map_or("", String::as_str)
    }
}
