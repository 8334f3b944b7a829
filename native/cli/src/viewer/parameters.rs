//! The query string of a request.

use std::collections::HashMap;
use std::fmt::Display;
use std::rc::Rc;
use std::str::FromStr;

use anyhow::Result;
use calltape_format::CallId;
use calltape_query::gaps::Kind;
use calltape_query::tapes::TapeCallId;
use calltape_query::text::excerpt;
use calltape_query::{Call, Filter, Gaps, Reader, browse};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use super::context::Context;
use super::refusals::bad_request;

pub struct Parameters(HashMap<String, String>);

pub struct Scope {
    pub tapes: Vec<usize>,
    pub filter: Filter,
    /// Those that would be in it, but cannot be read.
    pub gaps: Gaps,
}

impl Parameters {
    pub fn parse(query: &str) -> Result<Self> {
        serde_urlencoded::from_str(query).map(Parameters).map_err(|error| bad_request(error.to_string()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn optional<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        self.parsed(name, str::parse)
    }

    pub fn parsed<T, E: Display>(&self, name: &str, parse: fn(&str) -> Result<T, E>) -> Result<Option<T>> {
        let refuse = |text, error| bad_request(format!("{name} {:?}: {error}", excerpt(text)));
        self.0.get(name).map(|text| parse(text).map_err(|error| refuse(text, error))).transpose()
    }

    pub fn required<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T> {
        self.optional(name)?.ok_or_else(|| bad_request(format!("{name} is missing")))
    }

    /// A variant of an enum, by name.
    pub fn choice<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let Some(text) = self.0.get(name) else { return Ok(T::default()) };
        T::deserialize(text.as_str().into_deserializer())
            .map_err(|error: value::Error| bad_request(format!("{name}: {error}")))
    }

    /// The tape and the call that an id names.
    pub fn place(&self, context: &Context, name: &str) -> Result<(usize, CallId)> {
        let TapeCallId { tape, call } = self.required(name)?;
        Ok((context.shared.tapes.key_of(tape.as_deref())?, call))
    }

    pub fn call(&self, context: &Context, name: &str) -> Result<(Rc<Reader>, Call)> {
        let (tape, id) = self.place(context, name)?;
        let reader = context.reader(tape)?;
        let call = browse::call(&reader, id)?;
        Ok((reader, call))
    }

    /// All tapes; or with `under`, one call and what is under it.
    pub fn scope(&self, context: &Context) -> Result<Scope> {
        let (tapes, mut gaps) = (&context.shared.tapes, Gaps::default());
        if !self.has("under") {
            tapes.errors().into_iter().for_each(|reason| gaps.merge(Gaps::of(Kind::Unread, reason)));
            return Ok(Scope { tapes: tapes.readable(), filter: Filter::default(), gaps });
        }
        let (tape, call) = self.place(context, "under")?;
        Ok(Scope { tapes: vec![tape], filter: Filter { call: Some(call), ..Filter::default() }, gaps })
    }
}
