//! What the names and types of a method say of its values.

use calltape_names::{parameter_descriptors, simple_name};

use crate::words::{Words, is_among};
use crate::{Secrecy, SecretNames, derived_queries};

/// How the names begin of methods such as `getProperty(name)`, whose result goes by that name too.
const GIVE_BY_KEY: [&str; 7] = ["get", "header", "param", "put", "remove", "set", "with"];
/// The same of those that only take a value under it.
const TAKE_BY_KEY: [&str; 3] = ["add", "cookie", "queryParam"];
/// Of a first parameter that names the others.
const KEYS: [&str; 6] = ["column", "field", "header", "key", "name", "property"];
/// The methods that make a statement or a query of a text: JDBC's, JPA's, Hibernate's and that of Spring's `JdbcClient`.
const PREPARING: &str = "prepareStatement prepareCall createQuery createNativeQuery createMutationQuery \
    createNativeMutationQuery createSelectionQuery sql";
/// Those of a `ResultSet` that may give a secret.
const COLUMN_GETTERS: &str = "getBlob getBytes getClob getNClob getNString getObject getString";
const NUMBER_GETTERS: &str = "getBigDecimal getInt getLong getShort";
/// A `Clob` and a `Blob` have some of these too.
const STREAM_GETTERS: &str = "getAsciiStream getBinaryStream getCharacterStream getNCharacterStream";
/// The methods that take a template, whatever their parameters are called.
const FORMATTING: &str = "debug debugf error errorf fatal format info infof log logf printf trace tracef warn warnf";
/// How the names end of the parameters that may be one.
const TEMPLATES: [&str; 6] = ["fmt", "format", "message", "msg", "pattern", "template"];

const OBJECTS: &str = "[Ljava/lang/Object;";
const RESULT_SET: &str = "Ljava/sql/ResultSet;";
const STRING: &str = "Ljava/lang/String;";
const TEXTS: [&str; 4] = [STRING, "Ljava/lang/CharSequence;", "[C", "[B"];

/// What one of a call's arguments, most often the first, can tell of the others.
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
    /// It is the name of one, and a key too.
    BindByName,
    /// The receiver is a statement, which may give a result set. The first argument may be its SQL.
    Execute {
        has_sql: bool,
    },
    /// It is the number of a result set's column, or its label and a key too. The result is that column's value.
    Column {
        has_label: bool,
        may_be_text: bool,
    },
    /// The receiver is a `Clob` or a `Blob`, and the result what that holds.
    Contents,
    /// The result is a result set's metadata.
    Describe,
    /// It is the number of a column in such metadata, and the result that column's label.
    Label,
    /// The other way round, in a result set.
    Find,
    /// It is SQL, and the argument with this index has its parameters' values.
    Query {
        values: usize,
    },
    /// The argument with this index is a template for those after it, or for the items of the next.
    Template {
        text: usize,
        has_array: bool,
    },
}

impl Clue {
    /// The index of the argument whose text has parameters.
    pub fn text(self) -> Option<usize> {
        match self {
            Clue::Prepare | Clue::Query { .. } => Some(0),
            Clue::Template { text, .. } => Some(text),
            _ => None,
        }
    }

    /// That of the one that holds their values.
    pub fn container(self) -> Option<usize> {
        match self {
            Clue::Query { values } => Some(values),
            Clue::Template { text, has_array: true } => Some(text + 1),
            _ => None,
        }
    }

    /// Whether what the first argument says holds for the result too.
    pub fn tells_of_result(self) -> bool {
        matches!(self, Clue::Key { names_result: true } | Clue::Column { .. } | Clue::Contents)
    }

    /// Whether [`crate::Statements::asking`] knows what to make of the call.
    pub fn asks_of_columns(self) -> bool {
        matches!(self, Clue::Column { .. } | Clue::Contents | Clue::Describe | Clue::Label | Clue::Find)
    }

    /// Whether the first argument is all that counts, and only if it names a secret.
    pub fn is_by_name(self) -> bool {
        matches!(self, Clue::Key { .. } | Clue::Template { text: 0, .. })
    }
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
        if self.checks_http_token() {
            return Secrecy::None;
        }
        let sets = |only| self.name.starts_with("set") || self.name.starts_with("with") || TEXTS.contains(only);
        let properties = derived_queries::properties(self.name);
        let property = properties.get(index).filter(|_| properties.len() <= self.parameters.len());
        let by_method = match &self.parameters[..] {
            [only] if sets(only) => self.of_result(names),
            _ if property.is_none() && self.name_of(index).is_empty() && !self.is_lambda() => {
                names.of(self.name).of_text()
            }
            _ => Secrecy::None,
        };
        let by_property = property.map_or(Secrecy::None, |property| names.of(property));
        by_method.max(by_property).max(names.of_member(self.class, self.name_of(index)))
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
        self.clue_of_columns().unwrap_or_else(|| self.clue_of_arguments())
    }

    fn clue_of_columns(&self) -> Option<Clue> {
        let (name, is_of_result) = (self.name, self.is_of(&["Result", "$Proxy"]));
        let may_be_text = is_among(name, COLUMN_GETTERS) || is_among(name, STREAM_GETTERS);
        let is_of_large_object = || self.is_of(&["Clob", "Blob", "CLOB", "BLOB", "Lob", "$Proxy"]);
        Some(match (name, &self.parameters[..]) {
            (_, [first @ ("I" | STRING), ..]) if is_of_result && (may_be_text || is_among(name, NUMBER_GETTERS)) => {
                Clue::Column { has_label: *first == STRING, may_be_text }
            }
            ("getSubString" | "getBytes", ["J", "I"]) if is_of_large_object() => Clue::Contents,
            (_, [] | ["J", "J"]) if is_among(name, STREAM_GETTERS) && is_of_large_object() => Clue::Contents,
            ("getMetaData", []) if self.result == "Ljava/sql/ResultSetMetaData;" => Clue::Describe,
            ("getColumnLabel" | "getColumnName", ["I"]) if self.is_of(&["MetaData", "Metadata", "$Proxy"]) => {
                Clue::Label
            }
            ("findColumn", [STRING]) if is_of_result && self.result == "I" => Clue::Find,
            _ => return None,
        })
    }

    fn is_of(&self, words: &[&str]) -> bool {
        words.iter().any(|word| simple_name(self.class).contains(word))
    }

    fn clue_of_arguments(&self) -> Clue {
        let (name, starts_with) =
            (self.name, |starts: &[&str]| starts.iter().any(|start| self.name.starts_with(start)));
        let is_statement = self.is_of(&["Statement", "Stmt", "Proxy"]);
        let is_jdbc_setter = name.starts_with("set") && self.result == "V" && is_statement;
        let executes = is_statement
            && matches!((name, self.result), ("executeQuery" | "getResultSet", RESULT_SET) | ("execute", "Z"));
        let binds = (name.starts_with("setParameter") || name == "param") && self.is_of(&["Query", "Statement"]);
        let first_of = |types: [&str; 2]| self.parameters.iter().position(|it| types.contains(it));
        let values = first_of([OBJECTS, "Ljava/util/List;"]).or(first_of(["Ljava/util/Map;", "[Ljava/util/Map;"]));
        let template = self.template();
        // Such as `paramName`, which only a `value` beside it tells from a `userName`.
        let ends_as_key = || Words::of(self.name_of(0)).after(0).last().is_some_and(|last| KEYS.contains(&last));
        let is_named_key = KEYS.contains(&self.name_of(0)) && (name == "<init>" || self.parameters.len() == 2)
            || self.name_of(1).to_ascii_lowercase().ends_with("value") && ends_as_key();
        let is_unnamed_pair = name == "<init>"
            && self.name_of(0).is_empty()
            && matches!(self.parameters[..], [STRING, STRING | "Ljava/lang/Object;"])
            || name == "of" && self.parameters.len() == 2 && simple_name(self.class).ends_with("Pair");
        let takes_key = starts_with(&TAKE_BY_KEY) || is_named_key || is_unnamed_pair;
        let names_result = starts_with(&GIVE_BY_KEY);
        match (&self.parameters[..], values) {
            ([STRING, ..], _) if is_among(name, PREPARING) => Clue::Prepare,
            (["I", _, ..], _) if is_jdbc_setter || binds => Clue::Bind,
            ([STRING, _, ..], _) if binds => Clue::BindByName,
            ([STRING, ..], Some(values)) if self.name_of(0).eq_ignore_ascii_case("sql") => Clue::Query { values },
            ([STRING, ..], _) if executes => Clue::Execute { has_sql: true },
            ([], _) if executes && self.result == RESULT_SET => Clue::Execute { has_sql: false },
            ([STRING | "Ljava/lang/Object;" | "Ljava/lang/CharSequence;", others @ ..], _)
                if (names_result || takes_key && !others.is_empty()) && !template.is_by_name() =>
            {
                Clue::Key { names_result }
            }
            _ => template,
        }
    }

    fn template(&self) -> Clue {
        let strings = || (0..4).filter(|&index| self.parameters.get(index) == Some(&STRING));
        let is_named = |&index: &usize| {
            let name = self.name_of(index).to_ascii_lowercase();
            TEMPLATES.iter().any(|end| name.ends_with(end))
        };
        let text = strings().find(is_named).or_else(|| strings().next().filter(|_| is_among(self.name, FORMATTING)));
        match text.and_then(|text| Some((text, *self.parameters.get(text + 1)?))) {
            None | Some((_, "Ljava/lang/Throwable;")) => Clue::None,
            Some((text, next)) => Clue::Template { text, has_array: next == OBJECTS },
        }
    }

    /// In HTTP's grammar that is a header's name or the like, and Netty checks each path that it sends as one.
    fn checks_http_token(&self) -> bool {
        self.name.ends_with("Token") && self.class.contains("io.netty.handler.codec.http.") && self.is_of(&["Util"])
    }

    /// Its name has that of the method around it.
    fn is_lambda(&self) -> bool {
        self.name.contains("lambda$")
    }
}
