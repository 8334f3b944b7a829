//! The Java methods that the value recorders call, and the JDK's marker objects.

use std::ffi::CStr;

use super::env::GlobalObject;
use super::flag::Flag;
use super::method::{Argument, Method, StaticMethod};
use super::{Class, Env, GlobalClass, Instance, Object, ObjectArray};

pub struct Known {
    describe: StaticMethod,
    thread_begins: StaticMethod,
    starts_have_changed: StaticMethod,
    all_have_stopped: StaticMethod,
    open_recordings: StaticMethod,
    heap: [StaticMethod; 2],
    /// Only the agent can read it at exit.
    has_overflowed: Option<Flag>,
    /// Nothing on JDK 8, and without the agent.
    field_offset: Option<StaticMethod>,
    can_load_fields: bool,
    class: GlobalClass,
    throwable: GlobalClass,
    /// What `List.of` has for no second item, and what `EnumMap` and `IdentityHashMap` have for null.
    no_item: Option<GlobalObject>,
    null_masks: [Option<GlobalObject>; 2],
    /// Each JDK has one of these three ways to an exception's frames that neither locks nor changes the exception.
    frames_of_exception: Option<StaticMethod>,
    frames_of_backtrace: Option<StaticMethod>,
    pub frame_at: Option<Method>,
    /// Computes the message of a `NullPointerException`, since JDK 14.
    pub null_pointer_message: Option<Method>,
    /// The rest run application code, and only for `print-types` and `record-collections=ALL`.
    pub to_string: Method,
    pub size: Method,
    pub iterator: Method,
    pub has_next: Method,
    pub next: Method,
    pub entry_set: Method,
    pub key: Method,
    pub value: Method,
}

impl Known {
    pub fn find(env: Env<'_>) -> Option<Self> {
        const OBJECT: &CStr = c"()Ljava/lang/Object;";
        const STRING: &CStr = c"()Ljava/lang/String;";
        let method = |class, name, descriptor| Method::find(env, class, name, descriptor);
        let function = |class, name, descriptor| StaticMethod::find(env, env.jdk_class(class)?, name, descriptor);
        let probe = |class, name, descriptor| StaticMethod::find(env, env.probe_class(class)?, name, descriptor);
        let loads = |name, descriptor| (!env.is_ahead_of_time()).then(|| probe("Copies", name, descriptor))?;
        let flag = |class, name| (!env.is_ahead_of_time()).then(|| Flag::find(env, env.probe_class(class)?, name))?;
        let frames = |descriptor| function(c"java/lang/StackTraceElement", c"of", descriptor);
        // SAFETY: the method takes no arguments.
        let can_load_fields = loads(c"check", c"()V").and_then(|check| unsafe { check.void(env, &[]) });
        Some(Known {
            describe: probe("Values", c"describe", c"(Ljava/lang/Object;)J")?,
            thread_begins: probe("Tasks", c"threadBegins", c"()V")?,
            starts_have_changed: probe("Recordings", c"startsHaveChanged", c"()V")?,
            all_have_stopped: probe("Recordings", c"allHaveStopped", c"()V")?,
            open_recordings: probe("Recordings", c"openCount", c"()J")?,
            heap: [probe("Control", c"heapUsed", c"()J")?, probe("Control", c"heapLimit", c"()J")?],
            has_overflowed: flag("Events", c"hasOverflowed"),
            field_offset: loads(c"offset", c"(Ljava/lang/Class;Ljava/lang/String;)J"),
            can_load_fields: can_load_fields.is_some(),
            class: env.jdk_class(c"java/lang/Class")?,
            throwable: env.jdk_class(c"java/lang/Throwable")?,
            no_item: env.jdk_constant(c"java/util/ImmutableCollections", c"EMPTY"),
            null_masks: [
                env.jdk_constant(c"java/util/EnumMap", c"NULL"),
                env.jdk_constant(c"java/util/IdentityHashMap", c"NULL_KEY"),
            ],
            frames_of_exception: frames(c"(Ljava/lang/Throwable;I)[Ljava/lang/StackTraceElement;"),
            frames_of_backtrace: frames(c"(Ljava/lang/Object;I)[Ljava/lang/StackTraceElement;"),
            frame_at: method(c"java/lang/Throwable", c"getStackTraceElement", c"(I)Ljava/lang/StackTraceElement;"),
            null_pointer_message: method(c"java/lang/NullPointerException", c"getExtendedNPEMessage", STRING),
            to_string: method(c"java/lang/Object", c"toString", STRING)?,
            size: method(c"java/util/Collection", c"size", c"()I")?,
            iterator: method(c"java/util/Collection", c"iterator", c"()Ljava/util/Iterator;")?,
            has_next: method(c"java/util/Iterator", c"hasNext", c"()Z")?,
            next: method(c"java/util/Iterator", c"next", OBJECT)?,
            entry_set: method(c"java/util/Map", c"entrySet", c"()Ljava/util/Set;")?,
            key: method(c"java/util/Map$Entry", c"getKey", OBJECT)?,
            value: method(c"java/util/Map$Entry", c"getValue", OBJECT)?,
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
    pub fn tell_probe_of_starts(&self, env: Env<'_>) {
        // SAFETY: the method takes no arguments.
        unsafe { self.starts_have_changed.void(env, &[]) };
    }

    /// The probes rest until the next recording.
    pub fn tell_probe_of_stop(&self, env: Env<'_>) {
        // SAFETY: the method takes no arguments.
        unsafe { self.all_have_stopped.void(env, &[]) };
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

    pub fn can_copy(&self) -> bool {
        self.can_load_fields
    }

    pub fn finds_offsets(&self) -> bool {
        self.field_offset.is_some()
    }

    pub fn field_offset(&self, env: Env<'_>, declaring: Class<'_>, name: &str) -> Option<i64> {
        let arguments = [Argument::object(declaring.0), Argument::object(env.new_string(name)?)];
        // SAFETY: the method takes a class and a string.
        unsafe { self.field_offset?.long(env, &arguments) }
    }

    /// A new array of the frames that the JVM noted for an exception, since JDK 9.
    pub fn frames<'a>(&self, exception: Instance<'a>) -> Option<ObjectArray<'a>> {
        let root = exception.layout.fields.first().filter(|field| field.class == "java.lang.Throwable");
        // The JVM trusts the two to belong together, and another thread may be in `fillInStackTrace`. That clears the
        // backtrace and `stackTrace` first, then sets the backtrace, then the depth, and `stackTrace` last.
        let backtrace = root.and(exception.reference("backtrace"))??;
        exception.reference("stackTrace")??;
        let depth = exception.number("depth")?;
        exception.env.is_same(backtrace, exception.reference("backtrace")??).then_some(())?;
        let (method, subject) = match self.frames_of_exception {
            Some(method) => (method, exception.throwable_with(self.throwable, backtrace, depth as i32)?),
            None => (self.frames_of_backtrace?, backtrace),
        };
        // SAFETY: the method takes a backtrace, or a `Throwable` that has one and that no other thread knows, with the
        // depth of that backtrace. The result is an array of objects.
        unsafe {
            let frames = method.object(exception.env, &[Argument::object(subject), Argument::int(depth as i32)])?;
            Some(ObjectArray::new(exception.env, frames))
        }
    }

    pub fn is_no_item(&self, env: Env<'_>, item: Object<'_>) -> bool {
        self.no_item.is_some_and(|marker| env.is_same(marker.get(), item))
    }

    /// Returns nothing for an object that stands for null.
    pub fn unmask<'a>(&self, env: Env<'a>, object: Object<'a>) -> Option<Object<'a>> {
        (!self.null_masks.iter().flatten().any(|mask| env.is_same(mask.get(), object))).then_some(object)
    }

    pub fn as_class<'a>(&self, env: Env<'a>, object: Object<'a>) -> Option<Class<'a>> {
        env.is_instance(object, self.class).then_some(Class(object))
    }
}
