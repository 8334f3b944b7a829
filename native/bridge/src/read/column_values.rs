//! Remembers a column's secret in the shapes in which a driver hands it out.

use std::iter::successors;

use calltape_format::ring::Draft;
use calltape_values::Slot;

use super::{Operand, Values};

/// The fields by which the JDK's streams and readers hold another, and those that have their text or bytes.
const WRAPPED_STREAMS: [&str; 3] = ["in", "sd", "r"];
const STREAM_CONTENTS: [&str; 3] = ["str", "val$cs", "buf"];
const MAX_WRAPPERS: usize = 8;
/// The class of SQL's states for a value that does not fit.
const DATA_EXCEPTION: &str = "22";

impl<'a> Values<'a, '_> {
    pub fn is_text_or_array(self, value: Operand<'a>) -> bool {
        self.reader.string_of(value).is_some() || self.reader.array_of(value).is_some()
    }

    pub fn remember(self, secret: Operand<'a>) {
        Values { memory: None, are_veiled: false, ..self }.record(&mut Draft::new(), Slot::SecretObject, secret);
    }

    /// What a stream will give, if that lies in memory. The JDK's are not woven, so it cannot be seen later.
    pub fn contents_of_stream(self, stream: Operand<'a>) -> Option<Operand<'a>> {
        let innermost = successors(Some(stream), |it| self.field(*it, &WRAPPED_STREAMS)).take(MAX_WRAPPERS).last()?;
        self.field(innermost, &STREAM_CONTENTS)
    }

    /// Its message quotes the value. Those of other exceptions tell what went wrong, and stay.
    pub fn remember_failed_conversion(self, exception: Operand<'a>) {
        let is_a = |value, class: &str| self.reader.exception_types(value).iter().any(|it| it == class);
        let state = |it| self.reader.string_of(self.field(it, &["SQLState"])?);
        let quotes_value = |it: &Operand<'a>| {
            is_a(*it, "java.lang.NumberFormatException")
                || state(*it).is_some_and(|state| state.start(self.reader.env, DATA_EXCEPTION.len()) == DATA_EXCEPTION)
        };
        let first = Some(exception).filter(|it| is_a(*it, "java.lang.Throwable"));
        let causes = successors(first, |it| self.field(*it, &["cause"])).take(MAX_WRAPPERS);
        causes
            .filter(quotes_value)
            .filter_map(|it| self.field(it, &["detailMessage"]))
            .for_each(|it| self.remember(it));
    }

    /// The first of them that holds an object.
    fn field(self, owner: Operand<'a>, names: &[&str]) -> Option<Operand<'a>> {
        let owner = self.reader.instance_of(owner)?;
        self.reader.describe(Some(names.iter().find_map(|name| owner.reference(name)?)?))
    }
}
