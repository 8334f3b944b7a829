//! The secrets that a JVM is started with. Known from the start, they are hidden under whatever name they first appear.

use std::path::Path;

use calltape_secrets::{Secrecy, Secrets};

pub fn remember(secrets: Secrets<'_>) {
    let units = |text: &std::ffi::OsStr| text.to_string_lossy().encode_utf16().collect::<Vec<_>>();
    for (name, value) in std::env::vars_os() {
        // As in `PWD` and `GOOGLE_APPLICATION_CREDENTIALS`.
        let is_place = || Path::new(&value).is_absolute() && Path::new(&value).exists();
        if secrets.names.of_key(&units(&name)) != Secrecy::None && !is_place() {
            secrets.remember(&units(&value), Secrecy::Whole);
        } else {
            secrets.within(&units(&value), false);
        }
    }
    std::env::args_os().for_each(|argument| _ = secrets.within(&units(&argument), false));
}
