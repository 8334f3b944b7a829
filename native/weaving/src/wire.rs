//! How the weaver's answer crosses from Java. A record is declared once, with [`record!`]. That gives the code that reads
//! it, and the [`JavaField`]s of which the Java class that writes it is generated.

use crate::input::Input;

/// A field of a generated class.
pub struct JavaField {
    /// In Rust's spelling.
    pub name: &'static str,
    pub java_type: String,
    /// Its first value. Without one, the constructor takes it.
    pub initial: Option<&'static str>,
    /// The statements that write it to the `DataOutputStream` named `out`, with `$` for the field.
    pub write: String,
}

/// What a record's field may be.
pub(crate) trait Wire: Sized {
    fn read(input: &mut Input<'_>) -> Option<Self>;
    fn in_java(name: &'static str) -> JavaField;
}

macro_rules! simple {
    ($($rust:ty: $java:literal = $initial:literal, $method:literal, $read:expr;)*) => {$(
        impl Wire for $rust {
            fn read(input: &mut Input<'_>) -> Option<Self> {
                let read: fn(&mut Input<'_>) -> Option<Self> = $read;
                read(input)
            }

            fn in_java(name: &'static str) -> JavaField {
                JavaField { name, java_type: $java.into(), initial: Some($initial), write: format!("out.{}($);", $method) }
            }
        }
    )*};
}

simple! {
    bool: "boolean" = "false", "writeBoolean", |input| Some(input.array()? == [1]);
    u8: "int" = "0", "writeByte", |input| input.array().map(u8::from_be_bytes);
    u16: "int" = "0", "writeShort", |input| input.short();
    u32: "int" = "0", "writeInt", |input| input.int();
    usize: "int" = "0", "writeInt", |input| Some(input.int()? as usize);
    String: "String" = "\"\"", "writeUTF", |input| input.text();
}

impl<T: Wire> Wire for Vec<T> {
    fn read(input: &mut Input<'_>) -> Option<Self> {
        input.list(T::read)
    }

    fn in_java(name: &'static str) -> JavaField {
        let JavaField { java_type: item, write, .. } = T::in_java(name);
        let write = format!("out.writeInt($.size());\nfor ({item} item : $) {{\n  {}\n}}", write.replace('$', "item"));
        JavaField { name, java_type: format!("List<{item}>"), initial: Some("new ArrayList<>()"), write }
    }
}

/// Bytes that are read later, if at all.
impl Wire for Box<[u8]> {
    fn read(input: &mut Input<'_>) -> Option<Self> {
        let length = input.int()?;
        input.bytes(length as usize).map(Box::from)
    }

    fn in_java(name: &'static str) -> JavaField {
        let write = "out.writeInt($.length);\nout.write($);".into();
        JavaField { name, java_type: "byte[]".into(), initial: Some("{}"), write }
    }
}

/// An array in Java. A method has many of them, so its length is short.
pub struct Few<T>(pub Vec<T>);

impl<T: Wire> Wire for Few<T> {
    fn read(input: &mut Input<'_>) -> Option<Self> {
        (0..input.short()?).map(|_| T::read(input)).collect::<Option<_>>().map(Few)
    }

    fn in_java(name: &'static str) -> JavaField {
        let JavaField { java_type, write, .. } = T::in_java(name);
        let item = if java_type.ends_with(']') { "row" } else { "item" };
        let each = write.replace('$', item).replace('\n', "\n  ");
        let write = format!("out.writeShort($.length);\nfor ({java_type} {item} : $) {{\n  {each}\n}}");
        JavaField { name, java_type: format!("{java_type}[]"), initial: Some("{}"), write }
    }
}

/// Declares a struct whose fields cross in their order, but for those after a semicolon. The name is that in Java.
macro_rules! record {
    (
        $(#[$attribute:meta])* pub struct $record:ident as $java:literal {
            $($(#[$about:meta])* pub $field:ident: $type:ty),*
            $(; $($(#[$about_own:meta])* pub $own:ident: $own_type:ty),*)?
        }
    ) => {
        $(#[$attribute])*
        pub struct $record {
            $($(#[$about])* pub $field: $type,)*
            $($($(#[$about_own])* pub $own: $own_type,)*)?
        }

        impl $record {
            /// The generated class's name and fields.
            pub fn java_class() -> (&'static str, Vec<JavaField>) {
                ($java, vec![$(<$type>::in_java(stringify!($field))),*])
            }
        }

        impl Wire for $record {
            fn read(input: &mut Input<'_>) -> Option<Self> {
                Some($record { $($field: Wire::read(input)?,)* $($($own: Default::default(),)*)? })
            }

            fn in_java(name: &'static str) -> JavaField {
                JavaField { name, java_type: $java.into(), initial: None, write: "$.writeTo(out);".into() }
            }
        }
    };
}

pub(crate) use record;
