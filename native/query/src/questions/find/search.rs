//! What is searched for, and whether a name or a value has it.

use calltape_format::definition::{Definitions, Flow, Instruction, Method, Operation, Served};
use calltape_format::value::{Scalar, Value};
use calltape_format::{CallId, SiteId, TypeId};
use calltape_options::ensure_is_short;
use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashSet;
use serde::Serialize;
use ts_rs::TS;

use super::printed::Printed;
use crate::questions::locals::name_of;
use crate::render::method_name;
use crate::served;
use crate::text::{excerpt, floating, simple_name, unboxed};

/// The part of a call that is searched.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// Of its class and method.
    Name,
    This,
    Argument,
    Result,
    /// One that it threw or caught.
    Exception,
    /// A field's name or new value.
    Write,
    /// A custom event's name or field.
    Event,
    /// A local's name or new value, an array's new element, or what the JDK returned.
    Local,
    /// The method, path or status of the request that a root served.
    Request,
}

pub struct Search {
    regex: Regex,
    /// The whole of a number or keyword has to match, or `1` would be found in every second call.
    whole: Regex,
    /// Whether any number can match. Most searches are spared printing them all.
    finds_numbers: bool,
    /// Then it is not looked for in names, such as `List12`.
    is_number: bool,
    printed: Option<Printed>,
    /// None is all.
    pub parts: Vec<Part>,
    /// Only calls with a greater id are hits.
    pub after: Option<CallId>,
    /// Only own calls and their direct callees are hits.
    pub only_own: bool,
    /// Where there are too many hits, it keeps the first ones, and not the most varied.
    pub is_paged: bool,
}

impl Search {
    pub fn new(text: &str, is_regex: bool, is_case_sensitive: bool) -> Result<Self, String> {
        if text.is_empty() {
            return Err("the text to find is empty".to_owned());
        }
        ensure_is_short(text)?;
        let expression = if is_regex { text.to_owned() } else { regex::escape(text).replace('…', "(?:…|.*)") };
        let compile = |expression: &str| {
            RegexBuilder::new(expression).case_insensitive(!is_case_sensitive).build().map_err(|error| {
                let error = error.to_string();
                let reason = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
                format!("{} is not a regular expression: {reason}", excerpt(text))
            })
        };
        let (regex, whole) = (compile(&expression)?, compile(&format!("^(?:{expression})$"))?);
        let finds_numbers = is_regex || text.parse::<f64>().is_ok();
        let printed = Printed::of(text, is_case_sensitive).filter(|_| !is_regex);
        Ok(Search {
            regex,
            whole,
            finds_numbers,
            is_number: !is_regex && text.chars().all(|it| it.is_ascii_digit()),
            printed,
            parts: Vec::new(),
            after: None,
            only_own: false,
            is_paged: false,
        })
    }

    /// Where in a text it first matches.
    pub fn position_in(&self, text: &str) -> Option<usize> {
        self.regex.find(text).map(|found| found.start())
    }

    pub(super) fn covers(&self, part: Part) -> bool {
        self.parts.is_empty() || self.parts.contains(&part)
    }
}

/// A search, worked out for one tape.
pub(super) struct TapeSearch<'a> {
    pub search: &'a Search,
    definitions: &'a Definitions,
    types: FxHashSet<TypeId>,
    pub fields: FxHashSet<SiteId>,
    /// For `null`, `false` and `true`.
    keywords: [bool; 3],
}

impl<'a> TapeSearch<'a> {
    pub fn new(search: &'a Search, definitions: &'a Definitions) -> Self {
        let types = definitions.types.iter().filter(|(_, it)| {
            !search.is_number && [&it.name, &simple_name(&it.name)].iter().any(|name| search.regex.is_match(name))
        });
        let fields = definitions.sites.iter().filter(|(_, site)| {
            let printed = format!("{}.{}", simple_name(&site.field_class), site.field_name);
            search.regex.is_match(&site.field_name) || search.whole.is_match(&printed)
        });
        TapeSearch {
            search,
            definitions,
            types: types.map(|(id, _)| *id).collect(),
            fields: fields.map(|(id, _)| *id).collect(),
            keywords: ["null", "false", "true"].map(|word| search.whole.is_match(word)),
        }
    }

    pub fn is_in(&self, value: &Value) -> bool {
        let Search { regex, whole, finds_numbers, printed, .. } = self.search;
        match value {
            _ if printed.as_ref().is_some_and(|printed| printed.is(value, self.definitions)) => true,
            Value::Text(text) => regex.is_match(&text.to_string_lossy()),
            Value::Bytes(bytes) => regex.is_match(&String::from_utf8_lossy(bytes)),
            Value::Object(object) => {
                // An exception's absent parts are stored as null, but are no values of the program.
                let is_shown =
                    |part: &&Value| object.as_exception().is_none() || !matches!(part, Value::Scalar(Scalar::Null));
                self.types.contains(&object.reference.type_id)
                    || object.parts.iter().filter(is_shown).any(|part| self.is_in(part))
            }
            Value::Scalar(scalar) => match *scalar {
                Scalar::Reference(reference) => self.types.contains(&reference.type_id),
                Scalar::Null => self.keywords[0],
                Scalar::Boolean(flag) => self.keywords[1 + usize::from(flag)],
                Scalar::Char(unit) => {
                    char::from_u32(unit.into()).is_some_and(|it| whole.is_match(it.encode_utf8(&mut [0; 4])))
                }
                Scalar::Unboxed(kind, bits) => whole.is_match(&unboxed(kind, bits)),
                _ if !finds_numbers => false,
                Scalar::Byte(number) => whole.is_match(&number.to_string()),
                Scalar::Short(number) => whole.is_match(&number.to_string()),
                Scalar::Int(number) => whole.is_match(&number.to_string()),
                Scalar::Long(number) => whole.is_match(&number.to_string()),
                Scalar::Float(number) => whole.is_match(&floating(number)),
                Scalar::Double(number) => whole.is_match(&floating(number)),
                Scalar::Redacted | Scalar::Missing => false,
            },
            Value::Unknown => false,
        }
    }

    /// Whether the name that an instruction stores under matches, and the bits of its step's values that are searched.
    pub fn plan_for(&self, flow: &Flow, instruction: &Instruction) -> (bool, u32) {
        let is_in_name =
            instruction.has_value && name_of(flow, instruction).is_some_and(|it| self.search.regex.is_match(it));
        // A result may come with its key. An element's array and index only say where it went.
        (is_in_name, if instruction.operation() == Operation::Call { 0b11 } else { 1 })
    }

    pub fn is_in_name(&self, method: &Method) -> bool {
        let mut names = vec![format!("{}.{}", method.class, method.name), method_name(method, self.definitions)];
        names.extend(method.is_constructor().then(|| format!("new {}", simple_name(&method.class))));
        self.is_in_word(&method.name) || names.iter().any(|name| self.is_in_word(name))
    }

    pub fn is_in_request(&self, request: &Served) -> bool {
        let Search { regex, whole, is_number, .. } = self.search;
        let is_in_path = match is_number {
            true => request.path.split('/').any(|segment| whole.is_match(segment)),
            false => regex.is_match(&served::text(request)),
        };
        self.search.covers(Part::Request)
            && (is_in_path || served::status(request).is_some_and(|it| whole.is_match(&it)))
    }

    pub fn is_in_word(&self, name: &str) -> bool {
        self.search.covers(Part::Name) && !self.search.is_number && self.search.regex.is_match(name)
    }
}
