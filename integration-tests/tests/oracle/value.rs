//! A value as the program had it, and as much of it as given limits let a tape have.

use std::fmt;

use crate::limits::Limits;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Int(i64),
    /// With its true length.
    Text(String, usize),
    /// With its true size.
    List(Reference, Vec<Value>, usize),
    /// One of the program's, with its fields at that moment.
    Object(Reference, Vec<(String, Value)>),
    /// An object without its fields.
    Bare(Reference),
    /// With its message and its cause.
    Exception(Reference, Option<String>, Box<Value>),
    Hidden,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub class: String,
    pub identity: String,
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.class.rsplit('.').next().unwrap(), self.identity)
    }
}

impl Value {
    pub fn reference(&self) -> Option<&Reference> {
        match self {
            Value::List(it, ..) | Value::Object(it, _) | Value::Bare(it) | Value::Exception(it, ..) => Some(it),
            _ => None,
        }
    }

    pub fn cause(&self) -> Option<&Value> {
        match self {
            Value::Exception(.., cause) if cause.reference().is_some() => Some(cause),
            _ => None,
        }
    }

    /// As `docs/values.md` says that it is recorded, if it goes by this name.
    pub fn within(&self, name: &str, limits: &Limits) -> Value {
        match self {
            Value::Null => Value::Null,
            _ if limits.secrets.contains(&name.rsplit('.').next().unwrap()) => Value::Hidden,
            Value::Text(text, length) => Value::Text(text.chars().take(limits.characters).collect(), *length),
            Value::List(it, items, size) => Value::List(
                it.clone(),
                items.iter().take(limits.items).map(|it| it.within("", limits)).collect(),
                *size,
            ),
            Value::Object(it, _) if !limits.has_fields => Value::Bare(it.clone()),
            Value::Object(it, fields) => {
                let field = |(name, value): &(String, Value)| match value.within(name, limits) {
                    Value::List(it, items, size) if items.len() < size => Value::List(it, Vec::new(), size),
                    value => value,
                };
                Value::Object(it.clone(), fields.iter().map(|it| (it.0.clone(), field(it))).collect())
            }
            _ => self.clone(),
        }
    }

    /// Whether the test holds for it or for any part of it.
    pub fn has(&self, test: &impl Fn(&Value) -> bool) -> bool {
        test(self)
            || match self {
                Value::List(_, items, _) => items.iter().any(|it| it.has(test)),
                Value::Object(_, fields) => fields.iter().any(|it| it.1.has(test)),
                Value::Exception(.., cause) => cause.has(test),
                _ => false,
            }
    }

    pub fn is_cut(&self) -> bool {
        self.has(&|it| match it {
            Value::Text(text, length) => text.len() < *length,
            Value::List(_, items, size) => items.len() < *size,
            Value::Bare(_) => true,
            _ => false,
        })
    }

    pub fn is_hidden(&self) -> bool {
        self.has(&|it| *it == Value::Hidden)
    }

    /// Whether this is how a command prints it in full. An exception is followed by its place and its causes.
    pub fn is_shown_as(&self, text: &str) -> bool {
        match self {
            Value::Exception(it, None, _) => text.starts_with(&it.to_string()),
            Value::Exception(it, Some(message), _) => text.starts_with(&format!("{it}({message:?})")),
            _ => self.to_string() == text,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => write!(f, "null"),
            Value::Hidden => write!(f, "<redacted>"),
            Value::Int(number) => write!(f, "{number}"),
            Value::Text(text, length) if text.len() < *length => write!(f, "\"{text}…\" ({length} chars)"),
            Value::Text(text, _) => write!(f, "\"{text}\""),
            Value::List(it, items, size) => {
                let rest = (items.len() < *size).then(|| format!("… {size} items"));
                write!(f, "{it}[{}]", items.iter().map(Value::to_string).chain(rest).collect::<Vec<_>>().join(", "))
            }
            Value::Object(it, fields) if fields.is_empty() => write!(f, "{it}"),
            Value::Object(it, fields) => {
                let fields: Vec<_> = fields.iter().map(|(name, value)| format!("{name}={value}")).collect();
                write!(f, "{it}{{{}}}", fields.join(", "))
            }
            Value::Bare(it) => write!(f, "{it}"),
            Value::Exception(it, message, cause) => write!(f, "{it}({message:?}), caused by {cause}"),
        }
    }
}
