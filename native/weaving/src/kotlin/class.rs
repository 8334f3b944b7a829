//! Finds the declaration behind a method or a field of the JVM.

use std::borrow::Cow;
use std::collections::HashMap;

use calltape_names::{Unboxed, parameter_descriptors};

use super::functions::{Function, Strings, VALUE_CONSTRUCTOR};
use super::messages::{Class, Property};
use super::unboxed::held_as;
use crate::method_names::without_hash;

/// The metadata names a public constructor that ends with this. It calls a private one without, which has the body.
const CONSTRUCTOR_MARKER: &str = "Lkotlin/jvm/internal/DefaultConstructorMarker;)V";
/// Compilers add these, and any further ones, after the declared parameters.
const ADDED_PARAMETERS: [&str; 2] = ["Lkotlin/coroutines/Continuation;", "Landroidx/compose/runtime/Composer;"];

pub struct KotlinClass<'a> {
    own_type: Option<Unboxed>,
    declared: Class,
    strings: Strings<'a>,
    /// By their name in the JVM, with `_` for `-`: so it stands in the names of their lambdas.
    functions: HashMap<String, Vec<Function<'a>>>,
}

pub struct Signature {
    /// One for each of the JVM's parameters, or empty if none has one.
    pub parameters: Vec<Option<Unboxed>>,
    pub result: Option<Unboxed>,
    /// It is a method of a value class, whose static form takes the value first.
    pub is_of_value: bool,
}

impl<'a> KotlinClass<'a> {
    /// Takes `k`, `d1` and `d2`. Metadata that cannot be read declares nothing.
    pub fn read(class: &str, kind: u32, data: &[String], strings: &'a [String]) -> Option<Self> {
        let declared = (kind != 0).then(|| Class::parse(kind, data).unwrap_or_default())?;
        let (strings, mut functions) = (Strings(strings), HashMap::<_, Vec<_>>::new());
        for function in strings.functions_of(&declared) {
            functions.entry(function.jvm_name.replace('-', "_")).or_default().push(function);
        }
        Some(KotlinClass { own_type: Unboxed::of_class(class), declared, strings, functions })
    }

    pub fn is_companion(&self) -> bool {
        self.declared.is_companion()
    }

    /// What is named after a function, as its lambdas are, is named after its source name.
    pub fn source_name<'m>(&self, method: &'m str) -> Cow<'m, str> {
        if let Some(function) = self.named(method).find(|it| it.jvm_name == method) {
            return method[..function.name.len()].into();
        }
        let derived = method.rmatch_indices('$').find_map(|(end, _)| {
            let function = self.named(&method[..end]).next()?;
            Some(format!("{}{}", method.get(..function.name.len())?, &method[end..]))
        });
        derived.map_or_else(|| without_hash(method), Cow::from)
    }

    pub fn signature(&self, method: &str, descriptor: &str) -> Signature {
        let (jvm_parameters, jvm_result) = parameter_descriptors(descriptor);
        let function = self.named(method).find(|it| it.descriptor.is_some_and(|own| is_same(own, descriptor)));
        let is_member = method.ends_with("-impl") || self.named(method).next().is_some();
        let is_of_value = self.declared.wrapped_property.is_some() && is_member && method != VALUE_CONSTRUCTOR;

        let mut parameters = vec![None; jvm_parameters.len()];
        let declared = function.map_or(&[][..], |it| &it.parameters);
        let is_added = |(index, it): (usize, &&str)| index >= declared.len() && ADDED_PARAMETERS.contains(it);
        let end = jvm_parameters.iter().enumerate().position(is_added).unwrap_or(parameters.len());
        if let Some(start) = end.checked_sub(declared.len()) {
            parameters[start..end].copy_from_slice(declared);
            if is_of_value && start > 0 {
                parameters[0] = self.own_type;
            }
        }
        parameters.iter_mut().zip(jvm_parameters).for_each(|(it, descriptor)| *it = held_as(*it, descriptor));
        if parameters.iter().all(Option::is_none) {
            parameters = Vec::new();
        }
        let result = if method == VALUE_CONSTRUCTOR { self.own_type } else { function.and_then(|it| it.result) };
        Signature { parameters, result: held_as(result, jvm_result), is_of_value }
    }

    pub fn unboxed_fields(&self) -> Vec<(String, Unboxed)> {
        let unboxed = |property: &Property| {
            let field = property.jvm?.field?;
            let unboxed = held_as(self.strings.unboxed(property.value), self.strings.get(field.descriptor)?)?;
            Some((self.strings.get(field.name.or(Some(property.name)))?.to_owned(), unboxed))
        };
        self.declared.properties.iter().filter_map(unboxed).collect()
    }

    fn named(&self, method: &str) -> impl Iterator<Item = &Function<'a>> {
        self.functions.get(&method.replace('-', "_")).into_iter().flatten()
    }
}

fn is_same(declared: &str, descriptor: &str) -> bool {
    declared == descriptor
        || declared.strip_suffix(CONSTRUCTOR_MARKER).is_some_and(|start| descriptor.strip_suffix(")V") == Some(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn malformed_metadata_tells_nothing() {
        let function_named_by_no_string = "\0\0\u{4a}\u{2}\u{10}\u{7f}";
        for data in ["", "\0", "\0\u{7f}", "\0\0\u{4a}\u{7f}", "\0\0€", function_named_by_no_string] {
            let class = KotlinClass::read("a.Till", 1, &[data.to_owned()], &[]).unwrap();
            let signature = class.signature("mask-e5KWzaY", "(I)J");
            assert_eq!((signature.parameters, signature.result, class.unboxed_fields()), (vec![], None, vec![]));
        }
    }
}
