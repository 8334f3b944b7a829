//! The parts of JNI and JVMTI that Calltape uses. It knows nothing of what they are used for.
//!
//! JNI does not check that a field belongs to an object or that an array has the right type. The typed handles here
//! do: each is made once, by an `unsafe` constructor or a check, and is safe to use from then on.
//!
//! The `jni` crate's own `Env` asks for a pending exception before each call, which doubles the cost of reading a field.
//! So the calls go through its bindings.
//!
//! Each module uses only those before it: `env`; `string`, `array`, `weak`, `statics`, `checks`, `vm`, `stops`; `method`,
//! `field`; `layout`; `instance`; `jvmti`.

#![allow(unsafe_code)]

mod array;
mod checks;
mod env;
mod field;
mod instance;
mod jvmti;
mod layout;
mod method;
mod parameters;
mod statics;
mod stops;
mod string;
mod vm;
mod weak;

pub use array::{ObjectArray, PrimitiveArray};
pub use env::{Class, Env, GlobalClass, GlobalObject, Loader, Object};
pub use field::{Declared, Field, FieldValue};
pub use instance::Instance;
pub use jvmti::{ClassCode, ClassLoadHook, DeclaredMethod, Jvmti, StackFrame};
pub use layout::{Declarations, Layout};
pub use method::{Argument, Method, StaticMethod};
pub use parameters::{Bytes, Ints, Longs, ObjectsParameter, StringParameter, StringsParameter};
pub use statics::{Flag, StaticReference};
pub use string::JavaString;
pub use vm::Vm;
pub use weak::Weak;
