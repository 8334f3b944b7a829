//! The statement that a JDBC call executed. Earlier calls have given it its text and values.

use std::collections::BTreeMap;
use std::io;

use calltape_format::CallId;
use calltape_format::event::Kind;
use serde::Serialize;
use ts_rs::TS;

use crate::questions::jdbc::may_execute;
use crate::questions::sql::{Executed, each_execution};
use crate::{Call, Filter, Reader};

#[derive(Serialize, TS)]
pub struct Execution {
    /// Nothing if the tape lacks it.
    sql: Option<String>,
    /// Of a batch: those of its last entry.
    values: Vec<String>,
    batch: u64,
}

impl Execution {
    pub fn of(reader: &Reader, call: &Call) -> io::Result<Option<Self>> {
        // A pool's wrapper calls the driver's method of the same name, and the outermost call counts.
        let (name, ancestors) = (&call.method(reader.definitions()).name, reader.ancestors(call)?);
        let is_wrapper = |it: &&Call| it.method(reader.definitions()).name == *name && Self::may_be(reader, it);
        let outermost = ancestors.iter().rev().take_while(is_wrapper).last().unwrap_or(call).id;
        let id = reader.id(outermost);
        Ok(Self::all(reader, outermost, |it| it == id)?.remove(&id))
    }

    /// Those in and under a call, by their ids.
    pub fn all(reader: &Reader, top: CallId, is_wanted: impl Fn(&str) -> bool) -> io::Result<BTreeMap<String, Self>> {
        let found = Self::passing(reader, &Filter { call: Some(top), ..Filter::default() }, &is_wanted)?;
        // A statement may have been prepared in another tree.
        match found.values().all(|it| it.sql.is_some()) {
            true => Ok(found),
            false => Self::passing(reader, &Filter::default(), &is_wanted),
        }
    }

    fn passing(
        reader: &Reader,
        filter: &Filter,
        is_wanted: &impl Fn(&str) -> bool,
    ) -> io::Result<BTreeMap<String, Self>> {
        let mut all = BTreeMap::new();
        // A value that the tape lacks says so itself.
        let _gaps = each_execution(reader, filter, &mut |_, Executed { id, values, batch, .. }, sql, _| {
            if is_wanted(&id) {
                all.insert(id, Execution { sql: sql.map(String::from), values, batch });
            }
            Ok(())
        })?;
        Ok(all)
    }

    pub(super) fn may_be(reader: &Reader, call: &Call) -> bool {
        may_execute(call.method(reader.definitions()), call.exit_kind() == Some(Kind::Throw))
    }
}
