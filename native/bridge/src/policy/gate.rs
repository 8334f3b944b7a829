//! When recordings may start, and with which methods. Commands change both while the JVM runs.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use calltape_options::{Matcher, Options};
use calltape_weaving::SiteFacts;
use parking_lot::{Mutex, RwLock};

pub struct Gate {
    window: RwLock<Arc<Window>>,
    /// Counts the stops. A recording from before the last one takes no further event.
    pub stops: AtomicU32,
    calls_of_start_methods: AtomicU64,
    launcher_class: String,
    /// Names of threads that `threads` kept from recording, to suggest if it never matches.
    pub refused_threads: Mutex<BTreeSet<String>>,
}

#[derive(Default)]
pub struct Window {
    /// Counts the changes of the start methods.
    pub generation: u32,
    /// Otherwise those of the options.
    methods: Option<Arc<Matcher>>,
    /// Nothing while it is closed.
    opens: Option<Instant>,
    closes: Option<Instant>,
    pub recordings_left: Option<AtomicU64>,
}

#[derive(Clone, Copy, Default)]
pub struct Schedule {
    pub delay: Duration,
    pub duration: Option<Duration>,
    pub count: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Closed,
    Delayed,
    Open,
}

impl Window {
    pub fn methods<'a>(&'a self, options: &'a Options) -> &'a Matcher {
        self.methods.as_deref().unwrap_or(&options.methods)
    }

    pub fn records_requests(&self, options: &Options) -> bool {
        options.requests.unwrap_or(!self.methods(options).includes_any())
    }

    /// Whether anything but `main` can start a recording.
    pub fn has_starts(&self, options: &Options) -> bool {
        self.methods(options).includes_any() || self.records_requests(options)
    }

    pub fn phase(&self) -> Phase {
        let now = Instant::now();
        let is_used_up = self.recordings_left.as_ref().is_some_and(|left| left.load(Relaxed) == 0);
        match self.opens {
            Some(opens) if now < opens => Phase::Delayed,
            Some(_) if !is_used_up && self.closes.is_none_or(|closes| now < closes) => Phase::Open,
            _ => Phase::Closed,
        }
    }

    pub fn time_to_open(&self) -> Option<Duration> {
        Some(self.opens?.saturating_duration_since(Instant::now()))
    }

    pub fn time_left(&self) -> Option<Duration> {
        Some(self.closes?.saturating_duration_since(Instant::now()))
    }

    /// Returns false if the count is used up.
    pub fn count_one(&self) -> bool {
        let take = |left: &AtomicU64| left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok();
        self.recordings_left.as_ref().is_none_or(take)
    }
}

impl Gate {
    /// It is closed.
    pub fn new(launcher_class: &str) -> Self {
        Gate {
            window: RwLock::default(),
            stops: AtomicU32::new(0),
            calls_of_start_methods: AtomicU64::new(0),
            launcher_class: launcher_class.to_owned(),
            refused_threads: Mutex::default(),
        }
    }

    pub fn window(&self) -> Arc<Window> {
        Arc::clone(&self.window.read())
    }

    /// It also closes the gate, until the classes have been woven for them.
    pub fn set_methods(&self, methods: Matcher) {
        let mut window = self.window.write();
        *window =
            Arc::new(Window { generation: window.generation + 1, methods: Some(methods.into()), ..Window::default() });
    }

    /// With no schedule, it closes.
    pub fn schedule(&self, schedule: Option<Schedule>) {
        let opens = schedule.and_then(|schedule| Instant::now().checked_add(schedule.delay));
        let mut window = self.window.write();
        *window = Arc::new(Window {
            generation: window.generation,
            methods: window.methods.clone(),
            opens,
            closes: schedule.and_then(|schedule| opens?.checked_add(schedule.duration?)),
            recordings_left: schedule.and_then(|schedule| schedule.count).map(AtomicU64::new),
        });
    }

    /// For `sample`.
    pub fn is_turn_of(&self, one_in: u64) -> bool {
        one_in == 1 || self.calls_of_start_methods.fetch_add(1, Relaxed).is_multiple_of(one_in)
    }

    /// Asked as a class loads, before its supertypes are known.
    pub fn may_start(&self, options: &Options, methods: &Matcher, class: &str, method: &SiteFacts) -> bool {
        if !methods.includes_any() {
            return !options.tests && self.is_main(class, method);
        }
        let can_override = !method.is_static && !method.method.starts_with('<');
        methods.may_match_method(&method.method)
            && methods.judge_method(&[class], &method.method).unwrap_or(can_override)
    }

    /// Any `main` will do, so one that is inherited or run from a source file counts too.
    fn is_main(&self, class: &str, method: &SiteFacts) -> bool {
        method.method == "main"
            && matches!(method.descriptor.as_str(), "([Ljava/lang/String;)V" | "()V")
            && class != self.launcher_class
    }
}
