//! Questions about classes and stacks. JVMTI answers them under the agent, and the probe's mirror where there is none.

use calltape_format::definition::Frame;
use calltape_jvm::{Class, Declarations, Declared, Env, Jvmti, Object, StackFrame};
use calltape_names::source_name;

use super::Mirror;

#[derive(Clone, Copy)]
pub enum Inspector {
    Jvmti(Jvmti),
    Mirror(&'static Mirror),
}

impl Inspector {
    pub fn jvmti(self) -> Option<Jvmti> {
        match self {
            Self::Jvmti(jvmti) => Some(jvmti),
            Self::Mirror(_) => None,
        }
    }

    /// Such as `[I` or `Ljava/lang/String;`.
    pub fn descriptor(self, env: Env<'_>, class: Class<'_>) -> Option<String> {
        match self {
            Self::Jvmti(jvmti) => jvmti.descriptor(class),
            Self::Mirror(mirror) => mirror.descriptor(env, class),
        }
    }

    /// The names of a class and of all that it extends or implements, its own first.
    pub fn supertypes<'a>(self, env: Env<'a>, class: Class<'a>) -> Vec<(String, Class<'a>)> {
        let mut found: Vec<(String, Class<'a>)> = Vec::new();
        let mut pending = vec![class];
        while let Some(class) = pending.pop() {
            env.expect_locals(64);
            let name = self.class_name(env, class).unwrap_or_default();
            if found.iter().all(|(known, _)| *known != name) {
                found.push((name, class));
                pending.extend(self.interfaces(env, class));
                pending.extend(env.superclass(class));
            }
        }
        found
    }

    /// Those that the class itself lists, in that order.
    pub fn interfaces<'a>(self, env: Env<'a>, class: Class<'a>) -> Vec<Class<'a>> {
        match self {
            Self::Jvmti(jvmti) => jvmti.interfaces(env, class),
            Self::Mirror(mirror) => mirror.interfaces(env, class),
        }
    }

    /// Whether the class with this name declares one of these methods, each a name and the start of a descriptor. Without
    /// JVMTI that is known only of woven classes.
    pub fn declares_any(self, (name, class): &(String, Class<'_>), wanted: &[(&str, &str)]) -> Option<bool> {
        match self {
            Self::Jvmti(jvmti) => {
                let namesakes = jvmti.methods(*class, |name| wanted.iter().any(|it| it.0 == name));
                Some(
                    namesakes.iter().any(|it| {
                        wanted.iter().any(|(name, start)| it.name == *name && it.descriptor.starts_with(start))
                    }),
                )
            }
            Self::Mirror(mirror) => mirror.declares_any(name, wanted),
        }
    }

    /// As `System.identityHashCode` gives it.
    pub fn identity_hash(self, env: Env<'_>, object: Object<'_>) -> u32 {
        match self {
            Self::Jvmti(jvmti) => jvmti.identity_hash(object),
            Self::Mirror(mirror) => mirror.identity_hash(env, object),
        }
    }

    /// The current thread's frames, innermost first. `is_known` gets a hash of them, and can spare describing them.
    pub fn stack(self, env: Env<'_>, most: usize, is_known: impl FnOnce(u64) -> bool) -> Option<Vec<Frame>> {
        use std::hash::BuildHasher;
        let hasher = std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default();
        match self {
            Self::Jvmti(jvmti) => {
                let raw = jvmti.stack(env, most);
                (!is_known(hasher.hash_one(&raw))).then_some(())?;
                env.expect_locals(raw.len());
                Some(raw.into_iter().filter_map(|frame| describe_frame(env, jvmti, frame)).collect())
            }
            Self::Mirror(mirror) => {
                let text = mirror.stack(env, most).unwrap_or_default();
                (!is_known(hasher.hash_one(&text))).then(|| Mirror::parse_stack(&text))
            }
        }
    }
}

// SAFETY: either one asks the JVM for the ids of that very class.
unsafe impl Declarations for Inspector {
    fn class_name(self, env: Env<'_>, class: Class<'_>) -> Option<String> {
        self.descriptor(env, class).map(|descriptor| source_name(&descriptor))
    }

    fn fields(self, env: Env<'_>, class: Class<'_>, name: &str) -> Vec<Declared> {
        match self {
            Self::Jvmti(jvmti) => jvmti.fields(class),
            Self::Mirror(mirror) => mirror.fields(env, class, name),
        }
    }
}

fn describe_frame(env: Env<'_>, jvmti: Jvmti, frame: StackFrame<'_>) -> Option<Frame> {
    let class = jvmti.declaring_class(env, frame)?;
    Some(Frame {
        class: jvmti.class_name(class)?,
        method: jvmti.method_name(frame)?,
        source_file: jvmti.source_file(class).unwrap_or_default(),
        line: jvmti.line(frame).unwrap_or(0),
    })
}
