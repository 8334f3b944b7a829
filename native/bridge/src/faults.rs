//! Faults that tests ask for. Without the feature `fault-injection` there are none, and no code for them.

/// `CALLTAPE_TEST_SABOTAGE` lists them: `entry`, `writer`, `slow-writer`, `no-copies` or `no-jni-reads`.
#[inline(always)]
pub fn is_injected(fault: &str) -> bool {
    cfg!(feature = "fault-injection")
        && std::env::var("CALLTAPE_TEST_SABOTAGE").is_ok_and(|wanted| wanted.split(',').any(|it| it == fault))
}
