//! The W3C `traceparent` header, by which readers match the two sides of an HTTP request.

/// Such as `00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01`: version, trace, span and flags.
#[derive(Clone)]
pub struct Traceparent(String);

impl Traceparent {
    /// A later version may append fields.
    const LENGTH: usize = 55;
    /// What is worth reading of a header.
    pub const MOST_READ: usize = 2 * Self::LENGTH;

    /// The first span of a trace that is sampled.
    pub fn of_trace(trace_id: u128) -> Self {
        Traceparent(format!("00-{trace_id:032x}-{:016x}-01", fastrand::u64(1..)))
    }

    /// With a new span. Whether the trace is sampled stays its first caller's choice.
    pub fn child(&self) -> Self {
        Traceparent(format!("00-{}-{:016x}-{}", &self.0[3..35], fastrand::u64(1..), &self.0[53..]))
    }

    pub fn into_text(self) -> String {
        self.0
    }

    pub fn parse(header: &str) -> Option<Self> {
        let text = header.trim().get(..Self::LENGTH)?.to_ascii_lowercase();
        let is_hex = |field: &str| field.bytes().all(|byte| byte.is_ascii_hexdigit());
        (text.split('-').map(str::len).eq([2, 32, 16, 2]) && text.split('-').all(is_hex)).then_some(Traceparent(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_well_formed_header_reaches_the_tape() {
        let header = " 00-0AF7651916cd43dd8448eb211c80319c-b7ad6b7169203331-00";
        let child = Traceparent::parse(header).unwrap().child().into_text();
        assert_eq!([&child[..36], &child[52..]], ["00-0af7651916cd43dd8448eb211c80319c-", "-00"]);
        let mistakes = [&header[..50], &header.replace('b', "x"), &header.replace("c-b", "cb-"), &"é".repeat(40)];
        assert!(mistakes.into_iter().all(|header| Traceparent::parse(header).is_none()));
    }
}
