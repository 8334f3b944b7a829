//! The parts of JNI and JVMTI that the library uses.
//!
//! JNI does not check that a field belongs to an object or that an array has the right type. The typed handles here
//! do: each is made once, by an `unsafe` constructor or a check, and is safe to use from then on.

mod array;
mod checks;
mod env;
mod flag;
mod inspector;
mod jfr;
mod jvmti;
mod known;
mod layout;
mod loading;
mod method;
mod mirror;
mod vm;

mod stops;
mod string;
mod weak;

pub use array::{ObjectArray, PrimitiveArray};
pub use calltape_weaving::{from_modified_utf8, is_jdk_class, parameter_descriptors, simple_name, source_name};
pub use env::{Class, Env, GlobalClass, Object};
pub use inspector::Inspector;
pub use jfr::Jfr;
pub use jvmti::{ClassLoadHook, DeclaredMethod, Jvmti};
pub use known::Known;
pub use layout::{Field, FieldValue, Instance, Layout, Primitive};
pub use loading::{Loader, Loading};
pub use mirror::Mirror;
pub use string::JavaString;
pub use vm::Vm;
pub use weak::Weak;
