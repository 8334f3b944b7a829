//! The JDK's methods that the readers call, and its marker objects.

use std::ffi::CStr;

use calltape_jvm::{
    Argument, Class, Env, GlobalClass, GlobalObject, Instance, Method, Object, ObjectArray, StaticMethod,
};

pub struct Jdk {
    class: GlobalClass,
    throwable: GlobalClass,
    tasks: [GlobalClass; 2],
    pub executor: GlobalClass,
    /// What `List.of` has for no second item, and what `EnumMap` and `IdentityHashMap` have for null.
    pub no_item: Option<GlobalObject>,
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

impl Jdk {
    pub fn is_task(&self, env: Env<'_>, object: Object<'_>) -> bool {
        self.tasks.iter().any(|&class| env.is_instance(object, class))
    }

    pub fn find(env: Env<'_>) -> Option<Self> {
        const OBJECT: &CStr = c"()Ljava/lang/Object;";
        const STRING: &CStr = c"()Ljava/lang/String;";
        let method = |class, name, descriptor| Method::find(env, class, name, descriptor);
        let function = |class, name, descriptor| StaticMethod::find(env, env.jdk_class(class)?, name, descriptor);
        let frames = |descriptor| function(c"java/lang/StackTraceElement", c"of", descriptor);
        Some(Jdk {
            class: env.jdk_class(c"java/lang/Class")?,
            throwable: env.jdk_class(c"java/lang/Throwable")?,
            tasks: [env.jdk_class(c"java/lang/Runnable")?, env.jdk_class(c"java/util/concurrent/Callable")?],
            executor: env.jdk_class(c"java/util/concurrent/Executor")?,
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

    /// A new array of the frames that the JVM noted for an exception, since JDK 9.
    pub fn frames<'a>(&self, exception: Instance<'a>) -> Option<ObjectArray<'a>> {
        let root = exception.layout().fields().first().filter(|field| field.class == "java.lang.Throwable");
        // The JVM trusts the two to belong together, and another thread may be in `fillInStackTrace`. That clears the
        // backtrace and `stackTrace` first, then sets the backtrace, then the depth, and `stackTrace` last.
        let backtrace = root.and(exception.reference("backtrace"))??;
        exception.reference("stackTrace")??;
        let depth = exception.number("depth")?;
        exception.env.is_same(backtrace, exception.reference("backtrace")??).then_some(())?;
        let (method, subject) = match self.frames_of_exception {
            // SAFETY: the class is `Throwable`.
            Some(method) => (method, unsafe { exception.throwable_with(self.throwable, backtrace, depth as i32) }?),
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
        // SAFETY: the JVM says that it is one.
        env.is_instance(object, self.class).then(|| unsafe { Class::from_object(object) })
    }
}
