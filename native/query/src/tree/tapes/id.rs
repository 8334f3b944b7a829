//! The id of a call on any of several tapes.

use std::fmt;
use std::str::FromStr;

use calltape_format::CallId;

/// `RECORDING.CALL`, after `TAPE:` if there are several.
#[derive(Clone)]
pub struct TapeCallId {
    pub tape: Option<String>,
    pub call: CallId,
}

impl FromStr for TapeCallId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (tape, call) = text.trim().rsplit_once(':').map_or((None, text), |(tape, call)| (Some(tape), call));
        Ok(TapeCallId { tape: tape.map(|tape| tape.trim_end_matches(".tape").to_owned()), call: call.parse()? })
    }
}

impl fmt::Display for TapeCallId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tape.iter().try_for_each(|tape| write!(f, "{tape}:"))?;
        write!(f, "{}", self.call)
    }
}
