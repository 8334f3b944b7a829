//! A bar on stderr, for a terminal, once reading a tape has taken a while.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use calltape_query::text::printable;
use indicatif::{ProgressBar, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
static IS_OVER: AtomicBool = AtomicBool::new(false);

/// Returns what to call for each chunk that is read.
pub fn follow(tape: &str, chunks: usize) -> Box<dyn Fn()> {
    let (tape, read, started, is_terminal) =
        (printable(tape).into_owned(), Cell::new(0), Instant::now(), io::stderr().is_terminal());
    Box::new(move || {
        read.set(read.get() + 1);
        if is_terminal
            && started.elapsed() > PATIENCE
            && !IS_OVER.load(Ordering::Relaxed)
            && let Ok(mut bar) = BAR.lock()
        {
            let style =
                || ProgressStyle::with_template("Reading {msg} {wide_bar} {percent:>3}%").expect("a valid template");
            let bar = bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style()));
            bar.set_message(tape.clone());
            bar.set_length(chunks as u64);
            bar.set_position(read.get().min(chunks as u64));
        }
    })
}

/// Makes way for a line. The bar comes back if reading goes on.
pub fn clear() {
    BAR.lock().ok().and_then(|mut bar| bar.take()).inspect(|bar| bar.finish_and_clear());
}

/// For when rows begin to appear on the terminal, which is progress enough.
pub fn end() {
    if !IS_OVER.swap(true, Ordering::Relaxed) {
        clear();
    }
}
