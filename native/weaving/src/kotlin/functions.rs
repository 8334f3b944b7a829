//! The functions, accessors and constructors that a class declares, in one form.

use calltape_names::Unboxed;

use super::messages::{Class, JvmMember, Parameter, Property, Type};
use super::unboxed;

pub const VALUE_CONSTRUCTOR: &str = "constructor-impl";

pub struct Function<'a> {
    pub jvm_name: &'a str,
    /// The start of the former, or all of it where `@JvmName` has chosen another.
    pub name: &'a str,
    pub descriptor: Option<&'a str>,
    /// An extension's receiver is the first. The JVM may pass others before them.
    pub parameters: Vec<Option<Unboxed>>,
    pub result: Option<Unboxed>,
}

/// Those of `d2`.
#[derive(Clone, Copy)]
pub struct Strings<'a>(pub &'a [String]);

impl<'a> Strings<'a> {
    pub fn get(self, index: Option<u32>) -> Option<&'a str> {
        self.0.get(index? as usize).map(String::as_str)
    }

    pub fn unboxed(self, declared: Option<Type>) -> Option<Unboxed> {
        unboxed::of_descriptor(self.get(declared?.class)?)
    }

    pub fn functions_of(self, class: &Class) -> Vec<Function<'a>> {
        let types = |parameters: &[Parameter]| parameters.iter().map(|it| it.value).collect::<Vec<_>>();
        let constructors = class.constructors.iter().filter_map(|it| {
            let name = if class.wrapped_property.is_some() { "constructor" } else { "<init>" };
            self.function(name, it.jvm?, None, &types(&it.parameters), None)
        });
        let functions = class.functions.iter().filter_map(|it| {
            let name = self.get(Some(it.name))?;
            self.function(name, it.jvm.unwrap_or_default(), it.receiver, &types(&it.parameters), it.result)
        });
        let accessors = class.properties.iter().filter_map(|it| self.accessors(it)).flatten().flatten();
        constructors.chain(functions).chain(accessors).collect()
    }

    fn accessors(self, property: &Property) -> Option<[Option<Function<'a>>; 2]> {
        let (name, jvm) = (self.get(Some(property.name))?, property.jvm?);
        let accessor = |verb: &str, member: Option<JvmMember>, parameters: &[Option<Type>], result| {
            let jvm_name = self.get(member?.name)?;
            // `isOpen` has the getter `isOpen` and the setter `setOpen`.
            let nouns = [Some(name), name.strip_prefix("is")].into_iter().flatten();
            let mut spellings = nouns.map(|noun| format!("{verb}{noun}")).chain([name.to_owned()]);
            let plain =
                spellings.find_map(|it| jvm_name.get(..it.len()).filter(|start| start.eq_ignore_ascii_case(&it)));
            self.function(plain.unwrap_or(jvm_name), member?, property.receiver, parameters, result)
        };
        Some([accessor("get", jvm.getter, &[], property.value), accessor("set", jvm.setter, &[property.value], None)])
    }

    fn function(
        self,
        name: &'a str,
        jvm: JvmMember,
        receiver: Option<Type>,
        parameters: &[Option<Type>],
        result: Option<Type>,
    ) -> Option<Function<'a>> {
        let jvm_name = if jvm.name.is_some() { self.get(jvm.name)? } else { name };
        let is_mangled = jvm_name.strip_prefix(name).is_some_and(|suffix| suffix.starts_with(['-', '$']));
        let parameters = receiver.map(Some).into_iter().chain(parameters.iter().copied());
        Some(Function {
            jvm_name,
            name: if is_mangled { name } else { jvm_name },
            descriptor: self.get(jvm.descriptor),
            parameters: parameters.map(|it| self.unboxed(it)).collect(),
            result: self.unboxed(result),
        })
    }
}
