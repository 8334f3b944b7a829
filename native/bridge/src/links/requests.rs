//! The two sides of an HTTP request, which readers match by its W3C `traceparent` header.

use crate::thread::Thread;

/// Such as `00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01`: version, trace, span and flags.
#[derive(Clone)]
pub struct Traceparent(String);

impl Traceparent {
    /// A later version may append fields.
    pub const LENGTH: usize = 55;

    pub fn parse(header: &str) -> Option<Self> {
        let text = header.trim().get(..Self::LENGTH)?.to_ascii_lowercase();
        let is_hex = |field: &str| field.bytes().all(|byte| byte.is_ascii_hexdigit());
        (text.split('-').map(str::len).eq([2, 32, 16, 2]) && text.split('-').all(is_hex)).then_some(Traceparent(text))
    }

    pub fn trace_id(&self) -> [u8; 16] {
        u128::from_str_radix(&self.0[3..35], 16).unwrap_or_default().to_be_bytes()
    }
}

impl Thread<'_, '_> {
    /// Notes that the innermost call sends a request. Where that has no header, it returns the one to add, if any.
    pub fn send(&mut self, header: Option<&str>) -> Option<String> {
        let session = self.capture.session;
        (header.is_some() || session.options.propagate).then(|| self.begin_if_branch())?.then_some(())?;
        let Traceparent(traceparent) = header.map_or_else(|| Some(self.new_traceparent()), Traceparent::parse)?;
        let added = header.is_none().then(|| traceparent.clone());
        self.pen.request(traceparent, false);
        added
    }

    /// Notes that the recording, which has just begun, serves a request.
    pub fn serve(&mut self, Traceparent(traceparent): Traceparent) {
        self.pen.request(traceparent, true);
    }

    /// The requests of one recording share a trace: that of the request that it serves, or one of its own.
    fn new_traceparent(&self) -> Traceparent {
        let trace_id = match u128::from_be_bytes(self.state.lineage().trace_id) {
            0 => self.capture.session.trace_seed ^ u128::from(self.pen.recording.trunk().0),
            served => served,
        };
        Traceparent(format!("00-{trace_id:032x}-{:016x}-01", fastrand::u64(1..)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_well_formed_header_reaches_the_tape() {
        let header = " 00-0AF7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        assert_eq!(Traceparent::parse(header).unwrap().trace_id()[..2], [0x0a, 0xf7]);
        let mistakes = [&header[..50], &header.replace('b', "x"), &header.replace("c-b", "cb-"), &"é".repeat(40)];
        assert!(mistakes.into_iter().all(|header| Traceparent::parse(header).is_none()));
    }
}
