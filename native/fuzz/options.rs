//! Gives every option any value, and tries the patterns that come of it on any name.
#![no_main]

use calltape_options::{Options, TABLE, near_misses};

libfuzzer_sys::fuzz_target!(|input: (u8, &str, &str, &str)| {
    let (option, value, class, method) = input;
    let (options, _) = Options::gather(&[], &format!("{}={value}", TABLE[usize::from(option) % TABLE.len()].name));
    options.keep.threw.iter().for_each(|threw| _ = threw.matches(&[class]));
    options.secrets.of(method);
    for (_, matcher) in options.matchers() {
        matcher.judge_method(&[class], method);
        matcher.patterns().iter().for_each(|pattern| drop(near_misses(pattern, [(class, method)].into_iter())));
    }
});
