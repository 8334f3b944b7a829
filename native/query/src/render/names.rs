//! The names of methods and their classes.

use calltape_format::definition::{Definitions, Method};

use crate::text::{printable, simple_name};
use crate::tree::definitions::landmark::is_proxy;

/// Such as `Cart.add`.
pub fn method_name(method: &Method, definitions: &Definitions) -> String {
    format!("{}.{}", class_name(method, definitions), printable(&method.name))
}

/// A proxy's class reads as the type that it stands for, unless the tape has several classes by its name.
pub(super) fn class_name(method: &Method, definitions: &Definitions) -> String {
    let mut classes = is_proxy(&method.class)
        .then(|| definitions.types.values())
        .into_iter()
        .flatten()
        .filter(|it| it.name == method.class);
    match classes
        .next()
        .filter(|first| !first.stands_for.is_empty() && classes.all(|it| it.stands_for == first.stands_for))
    {
        Some(class) => format!("{} {}", if class.is_mock { "mock" } else { "proxy" }, simple_name(&class.stands_for)),
        None => simple_name(&method.class),
    }
}
