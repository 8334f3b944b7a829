//! The JVM's notations for classes and types. It knows no running JVM.

mod descriptors;
pub mod jdbc;
mod primitive;
mod unboxed;
mod wire_data;

pub use descriptors::{
    from_modified_utf8, is_jdk_class, is_proxy, parameter_descriptors, simple_name, source_name, source_name_of_binary,
};
pub use primitive::Primitive;
pub use unboxed::Unboxed;
pub use wire_data::is_wire_data;
