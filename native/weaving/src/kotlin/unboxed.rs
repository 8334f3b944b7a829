//! Where a type is unboxed. A nullable one is not, and nor is the result of a suspend function.

use calltape_names::Unboxed;

/// Takes the likes of `Lkotlin/UInt;`.
pub fn of_descriptor(class: &str) -> Option<Unboxed> {
    let name = class.strip_prefix('L')?.strip_suffix(';').filter(|name| name.starts_with("kotlin/"))?;
    Unboxed::of_class(&name.replace('/', "."))
}

/// The type, if the JVM's descriptor is that of the primitive that holds it.
pub fn held_as(declared: Option<Unboxed>, descriptor: &str) -> Option<Unboxed> {
    let primitive = match declared? {
        Unboxed::UByte => "B",
        Unboxed::UShort => "S",
        Unboxed::UInt => "I",
        Unboxed::ULong | Unboxed::Duration => "J",
    };
    declared.filter(|_| descriptor == primitive)
}
