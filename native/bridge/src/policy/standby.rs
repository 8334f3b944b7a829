//! Puts the probes back on standby once nothing has been recorded for a while.
//!
//! Each change of standby has the JIT compile all woven code again, which costs the more the longer the JVM has run. So
//! the wait grows with its age, and doubles with each rest.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

const SHORTEST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_FIRST_WAIT: Duration = Duration::from_secs(30);

pub struct Standby {
    began: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    idle_since: Option<Instant>,
    has_timer: bool,
    rests: u32,
}

impl Standby {
    pub fn new() -> Self {
        Standby { began: Instant::now(), state: Mutex::default() }
    }

    pub fn note_busy(&self) {
        self.state.lock().idle_since = None;
    }

    /// The last recording has ended. Another thread runs `rest` unless one begins in time.
    pub fn note_idle(&'static self, rest: impl FnOnce() + Send + 'static) {
        let mut state = self.state.lock();
        state.idle_since = Some(Instant::now());
        if !state.has_timer {
            let timer = move || self.wait_out().then(rest);
            state.has_timer = std::thread::Builder::new().name("calltape-standby".to_owned()).spawn(timer).is_ok();
        }
    }

    fn wait_out(&self) -> bool {
        // A busy service is idle for moments, and must not get a new timer each time.
        let mut wait = SHORTEST_WAIT;
        loop {
            std::thread::sleep(wait);
            let mut state = self.state.lock();
            let left =
                state.idle_since.map(|since| patience(since - self.began, state.rests).saturating_sub(since.elapsed()));
            match left {
                Some(left) if !left.is_zero() => wait = left,
                _ => {
                    (state.has_timer, state.rests) = (false, state.rests + u32::from(left.is_some()));
                    return left.is_some();
                }
            }
        }
    }
}

fn patience(age: Duration, rests: u32) -> Duration {
    (age / 4).clamp(SHORTEST_WAIT, LONGEST_FIRST_WAIT).saturating_mul(2_u32.saturating_pow(rests))
}
