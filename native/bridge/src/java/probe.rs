//! The probe's classes, and those of their methods that the library calls.

use std::ffi::{CStr, CString};
use std::sync::OnceLock;

use calltape_jvm::{Argument, Class, Env, Flag, GlobalClass, GlobalObject, Object, StaticMethod};

/// What the names of the probe's classes begin with: the agent's, and the runtime's.
const PREFIXES: [&str; 2] = ["java/lang/Calltape", "dev/calltape/runtime/Calltape"];
static PREFIX: OnceLock<Option<&str>> = OnceLock::new();

/// Takes a name such as `Bridge`. Only a thread that has come from the probe finds the runtime's.
pub fn probe_class(env: Env<'_>, name: &str) -> Option<GlobalClass> {
    let find = |prefix: &str, name: &str| env.jdk_class(&CString::new(format!("{prefix}{name}")).ok()?);
    let prefix = PREFIX.get_or_init(|| PREFIXES.into_iter().find(|prefix| find(prefix, "Control").is_some()));
    find((*prefix)?, name)
}

pub fn is_ahead_of_time() -> bool {
    PREFIX.get() != Some(&Some(PREFIXES[0]))
}

pub struct Probe {
    describe: StaticMethod,
    thread_begins: StaticMethod,
    starts_have_changed: StaticMethod,
    all_have_stopped: StaticMethod,
    rest: StaticMethod,
    open_recordings: StaticMethod,
    heap: [StaticMethod; 2],
    /// Only the agent can read it at exit.
    has_overflowed: Option<Flag>,
    /// Nothing on JDK 8, and without the agent.
    field_offset: Option<StaticMethod>,
    /// Since JDK 12, under the agent.
    pub can_copy: bool,
}

impl Probe {
    /// `no_item` is what `List.of` has for no second item.
    pub fn find(env: Env<'_>, no_item: Option<GlobalObject>) -> Option<Self> {
        let method =
            |class, name, descriptor: &CStr| StaticMethod::find(env, probe_class(env, class)?, name, descriptor);
        let of_agent = |name, descriptor| (!is_ahead_of_time()).then(|| method("Loads", name, descriptor))?;
        let flag = |class, name| (!is_ahead_of_time()).then(|| Flag::find(env, probe_class(env, class)?, name))?;
        let no_item = no_item.map_or(Argument::NULL, |marker| Argument::object(marker.get()));
        // SAFETY: the method takes an object.
        let prepared =
            of_agent(c"prepare", c"(Ljava/lang/Object;)V").and_then(|it| unsafe { it.void(env, &[no_item]) });
        Some(Probe {
            describe: method("Values", c"describe", c"(Ljava/lang/Object;)J")?,
            thread_begins: method("Tasks", c"threadBegins", c"()V")?,
            starts_have_changed: method("Recordings", c"startsHaveChanged", c"()V")?,
            all_have_stopped: method("RecordingCount", c"allHaveStopped", c"()V")?,
            rest: method("RecordingCount", c"rest", c"()V")?,
            open_recordings: method("RecordingCount", c"openCount", c"()J")?,
            heap: [method("Control", c"heapUsed", c"()J")?, method("Control", c"heapLimit", c"()J")?],
            has_overflowed: flag("Events", c"hasOverflowed"),
            field_offset: of_agent(c"offset", c"(Ljava/lang/Class;Ljava/lang/String;)J"),
            can_copy: prepared.is_some(),
        })
    }

    /// The probe's description of an object. It fails when the stack is all but used up.
    pub fn describe(&self, env: Env<'_>, object: Object<'_>) -> Option<i64> {
        // SAFETY: the method takes one object.
        unsafe { self.describe.long(env, &[Argument::object(object)]) }
    }

    pub fn thread_begins(&self, env: Env<'_>) {
        // SAFETY: the method takes no arguments.
        unsafe { self.thread_begins.void(env, &[]) };
    }

    /// The probe forgets which methods start no recording.
    pub fn tell_of_starts(&self, env: Env<'_>) {
        // SAFETY: the method takes no arguments.
        unsafe { self.starts_have_changed.void(env, &[]) };
    }

    /// The probes rest until the next recording.
    pub fn tell_of_stop(&self, env: Env<'_>) {
        // SAFETY: the method takes no arguments.
        unsafe { self.all_have_stopped.void(env, &[]) };
    }

    /// The same, unless a thread has a handle.
    pub fn rest(&self, env: Env<'_>) {
        // SAFETY: the method takes no arguments.
        unsafe { self.rest.void(env, &[]) };
    }

    /// How many handles the threads have.
    pub fn open_recordings(&self, env: Env<'_>) -> Option<i64> {
        // SAFETY: the method takes no arguments.
        unsafe { self.open_recordings.long(env, &[]) }
    }

    /// The bytes in use, and the most that there may be.
    pub fn heap(&self, env: Env<'_>) -> Option<(u64, u64)> {
        // SAFETY: the methods take no arguments.
        let [used, most] = self.heap.map(|method| unsafe { method.long(env, &[]) });
        Some((used? as u64, most? as u64))
    }

    /// Whether woven code has seen a `StackOverflowError`.
    pub fn has_overflowed(&self, env: Env<'_>) -> bool {
        self.has_overflowed.is_some_and(|flag| flag.is_set(env))
    }

    pub fn finds_offsets(&self) -> bool {
        self.field_offset.is_some()
    }

    pub fn field_offset(&self, env: Env<'_>, declaring: Class<'_>, name: &str) -> Option<i64> {
        let arguments = [Argument::object(declaring.object()), Argument::object(env.new_string(name)?)];
        // SAFETY: the method takes a class and a string.
        unsafe { self.field_offset?.long(env, &arguments) }
    }
}
