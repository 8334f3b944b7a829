//! What the library asks of the JVM about a class that is being loaded.

use calltape_jvm::{
    Argument, Class, Env, GlobalClass, GlobalObject, Instance, JavaString, Layout, Loader, Object, PrimitiveArray,
    StaticMethod,
};
use calltape_names::Primitive;

use super::{Inspector, probe_class};

const MAX_TEXT: usize = 4096;

pub struct Loading {
    system_loader: GlobalObject,
    platform_loader: GlobalObject,
    /// Of `ProtectionDomain`, `CodeSource`, `URL` and `Class`.
    layouts: [&'static Layout; 4],
    object: GlobalClass,
    string: GlobalClass,
    is_visible_to: StaticMethod,
    name_of: StaticMethod,
    location_of: StaticMethod,
    with_parameter_names: StaticMethod,
    weave: StaticMethod,
}

impl Loading {
    /// `weavers` is the agent's class of that name. It and the two loaders live as long as the JVM.
    pub fn find<'a>(env: Env<'a>, inspector: Inspector, weavers: Class<'a>, loaders: [Object<'a>; 2]) -> Option<Self> {
        let layout = |name| Some(&*Box::leak(Box::new(Layout::of(env, inspector, env.jdk_class(name)?.get()))));
        let (weavers, control) = (env.keep_forever(weavers)?, probe_class(env, "Control")?);
        Some(Loading {
            system_loader: env.global(loaders[0])?,
            platform_loader: env.global(loaders[1])?,
            layouts: [
                layout(c"java/security/ProtectionDomain")?,
                layout(c"java/security/CodeSource")?,
                layout(c"java/net/URL")?,
                layout(c"java/lang/Class")?,
            ],
            object: env.jdk_class(c"java/lang/Object")?,
            string: env.jdk_class(c"java/lang/String")?,
            is_visible_to: StaticMethod::find(env, control, c"isVisibleTo", c"(Ljava/lang/ClassLoader;)Z")?,
            name_of: StaticMethod::find(env, weavers, c"nameOf", c"([B)Ljava/lang/String;")?,
            location_of: StaticMethod::find(env, weavers, c"locationOf", c"(Ljava/lang/String;)Ljava/lang/String;")?,
            with_parameter_names: StaticMethod::find(env, weavers, c"withParameterNames", c"([BLjava/lang/Class;)[B")?,
            weave: StaticMethod::find(env, weavers, c"weave", c"([BILjava/lang/String;)Ljava/lang/Object;")?,
        })
    }

    pub fn is_system_loader(&self, env: Env<'_>, loader: Loader<'_>) -> bool {
        env.is_same(self.system_loader.get(), loader.object())
    }

    /// A system loader that has no parent is its own topmost ancestor.
    pub fn is_platform_loader(&self, env: Env<'_>, loader: Loader<'_>) -> bool {
        env.is_same(self.platform_loader.get(), loader.object()) && !self.is_system_loader(env, loader)
    }

    /// The code source's protocol and path. They come from fields: a URL's handler may be the application's.
    pub fn location<'a>(&self, env: Env<'a>, domain: Object<'a>) -> Option<String> {
        let source = Instance::checked(env, domain, self.layouts[0])?.reference("codesource")??;
        let url = Instance::checked(env, source, self.layouts[1])?.reference("location")??;
        let text = |field| Some(Instance::checked(env, url, self.layouts[2])?.string(field)?.start(env, MAX_TEXT));
        Some(format!("{}:{}", text("protocol")?, text("path").unwrap_or_default()))
    }

    /// Of the class and of its superclasses, since it was loaded. A retransformation is one too.
    pub fn redefinitions<'a>(&self, env: Env<'a>, class: Class<'a>) -> i64 {
        Instance::checked(env, class.object(), self.layouts[3])
            .and_then(|it| it.number("classRedefinedCount"))
            .unwrap_or(0)
    }

    /// A number that changes only when the class itself is redefined.
    pub fn own_redefinitions<'a>(&self, env: Env<'a>, class: Class<'a>) -> i64 {
        self.redefinitions(env, class) - self.redefinitions(env, env.superclass(class).unwrap_or(self.object.get()))
    }

    /// Like the rest, it returns nothing if the stack or the heap is full.
    pub fn sees_probe(&self, env: Env<'_>, loader: Loader<'_>) -> Option<bool> {
        // SAFETY: the method takes a class loader.
        unsafe { self.is_visible_to.boolean(env, &[Argument::object(loader.object())]) }
    }

    pub fn name_of(&self, env: Env<'_>, class_file: &[u8]) -> Option<String> {
        let bytes = env.try_byte_array(class_file)?;
        // SAFETY: the method takes a `byte[]` and returns a string.
        Some(
            unsafe { JavaString::new(env, self.name_of.object(env, &[Argument::object(bytes)])?) }.start(env, MAX_TEXT),
        )
    }

    /// What [`Self::location`] would be if the system class loader had loaded the class, or empty.
    pub fn location_on_class_path(&self, env: Env<'_>, class: &str) -> Option<String> {
        let name = Argument::object(env.new_string(class)?);
        // SAFETY: the method takes a string and returns a string.
        Some(unsafe { JavaString::new(env, self.location_of.object(env, &[name])?) }.start(env, MAX_TEXT))
    }

    /// Nothing unless the class file lacks names that the loaded class has.
    pub fn with_parameter_names(&self, env: Env<'_>, class_file: &[u8], loaded: Class<'_>) -> Option<Vec<u8>> {
        let arguments = [Argument::object(env.try_byte_array(class_file)?), Argument::object(loaded.object())];
        // SAFETY: the method takes a `byte[]` and a class, and returns a `byte[]`.
        let restored =
            unsafe { PrimitiveArray::new(env, self.with_parameter_names.object(env, &arguments)?, Primitive::Byte) };
        restored.start(usize::MAX).filter(|bytes| !bytes.is_empty())
    }

    /// The serialised weaving, or why the weaver refused.
    pub fn weave(&self, env: Env<'_>, class_file: &[u8], choice: i32, hooks: &str) -> Option<Result<Vec<u8>, String>> {
        let bytes = env.try_byte_array(class_file)?;
        let hooks = Argument::object(env.new_string(hooks)?);
        // SAFETY: the method takes a `byte[]`, an int and a string, and returns a string or else a `byte[]`.
        unsafe {
            let result = self.weave.object(env, &[Argument::object(bytes), Argument::int(choice), hooks])?;
            if env.is_instance(result, self.string) {
                return Some(Err(JavaString::new(env, result).start(env, MAX_TEXT)));
            }
            PrimitiveArray::new(env, result, Primitive::Byte).start(usize::MAX).map(Ok)
        }
    }
}
