//! The end of the JVM.

use std::time::Duration;

use calltape_jvm::{Env, Jvmti};

use super::sessions::{contained, in_session, session};
use crate::session::unmatched;
use crate::weave::tell_of_overflow;

/// Long enough for a dump of several gigabytes.
const EXIT_PATIENCE: Duration = Duration::from_secs(60);

pub extern "system" fn on_vm_death(_: Jvmti, env: Env<'_>) {
    contained(None, || session()?.catalog.probe.has_overflowed(env).then(tell_of_overflow));
    on_exit();
}

/// Closing is left to another thread, so that a disk that hangs cannot keep the JVM from exiting.
pub extern "C" fn on_exit() {
    let close = || {
        in_session((), |session| session.context.tests.blame_running());
        in_session((), unmatched::report);
        contained((), || session().into_iter().for_each(|session| session.close(true)));
    };
    let (done, waiting) = std::sync::mpsc::sync_channel(1);
    let close_and_tell = move || {
        close();
        done.send(())
    };
    match std::thread::Builder::new().name("calltape-exit".to_owned()).spawn(close_and_tell) {
        Ok(_) => drop(waiting.recv_timeout(EXIT_PATIENCE)),
        Err(_) => close(),
    }
}
