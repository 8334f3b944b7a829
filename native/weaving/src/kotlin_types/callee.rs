//! The types that a method takes and gives, as far as its name in the JVM tells them.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use calltape_format::definition::Member;
use calltape_names::{Unboxed, parameter_descriptors};
use itertools::Itertools;
use md5::{Digest, Md5};

use crate::kotlin::held_as;
use crate::method_names::hash_in;

/// What the compiler calls for a comparison, a division or the text of an unsigned number.
const UNSIGNED_OF_JDK: [&str; 4] = ["compareUnsigned", "divideUnsigned", "remainderUnsigned", "toUnsignedString"];
const MAX_GUESSES: usize = 250;

#[derive(Debug, Default, PartialEq)]
pub struct Types {
    /// By the JVM's parameters. It may end early.
    pub parameters: Vec<Option<Unboxed>>,
    pub result: Option<Unboxed>,
}

impl Types {
    pub fn of(Member { class, name, descriptor }: &Member) -> Types {
        let (parameters, result) = parameter_descriptors(descriptor);
        // One that fills in default arguments ends with a mask and a marker.
        let declared = &parameters[..parameters.len().saturating_sub(if name.ends_with("$default") { 2 } else { 0 })];
        let all = |kind| parameters.iter().map(|it| held_as(Some(kind), it)).collect();
        match (class.as_str(), name.as_str()) {
            ("kotlin.time.DurationKt", "toDuration") => Types { parameters: vec![], result: Some(Unboxed::Duration) },
            ("java.lang.Integer" | "java.lang.Long", name) if UNSIGNED_OF_JDK.contains(&name) => {
                let kind = if parameters[0] == "J" { Unboxed::ULong } else { Unboxed::UInt };
                let divides = name.starts_with(['d', 'r']);
                Types { parameters: all(kind), result: divides.then_some(kind) }
            }
            _ => match Unboxed::of_class(class) {
                Some(own) => Types::of_value(own, name, &parameters, result),
                None => hash_in(name).and_then(|hash| Types::hashed(hash, declared, result)).unwrap_or_default(),
            },
        }
    }

    /// A static method of the value class itself takes the value first.
    fn of_value(own: Unboxed, name: &str, parameters: &[&str], result: &str) -> Types {
        if matches!(name, "constructor-impl" | "unbox-impl") {
            return Types { parameters: vec![], result: Some(own) };
        }
        // No method of `Duration` takes a plain `long`, and one that returns a value class has a hash.
        let taken = if own == Unboxed::Duration || name == "equals-impl0" { parameters.len() } else { 1 };
        let parameter = |(index, it): (usize, &&str)| held_as(Some(own).filter(|_| index < taken), it);
        let gives_own = own == Unboxed::Duration && hash_in(name).is_some();
        Types {
            parameters: parameters.iter().enumerate().map(parameter).collect(),
            result: held_as(Some(own).filter(|_| gives_own), result),
        }
    }

    /// The hash is that of a text with the value classes in their places. So each choice of them is tried.
    fn hashed(hash: &str, parameters: &[&str], result: &str) -> Option<Types> {
        let choices = |descriptor: &&str| {
            let kinds = Unboxed::ALL.into_iter().filter_map(|kind| held_as(Some(kind), descriptor));
            kinds.map(Some).chain([None]).collect_vec()
        };
        let mut guesses = parameters.iter().chain([&result]).map(choices).multi_cartesian_product().take(MAX_GUESSES);
        guesses.find_map(|mut parameters| {
            let result = parameters.pop()?;
            // A static method may take its receiver first. The standard library lists no plain parameters.
            let plain = parameters.iter().take_while(|it| it.is_none()).count();
            let mut lists = [0, plain.min(1), plain].into_iter().dedup().map(|skipped| &parameters[skipped..]);
            lists.any(|list| hash_of(list, result) == hash).then_some(Types { parameters, result })
        })
    }
}

fn hash_of(parameters: &[Option<Unboxed>], result: Option<Unboxed>) -> String {
    let named = |kind: Unboxed| format!("L{};", kind.class());
    let parameters = parameters.iter().map(|it| it.map_or("_".to_owned(), named));
    let text: String = parameters.chain(result.map(|it| format!(":{}", named(it)))).collect();
    URL_SAFE_NO_PAD.encode(&Md5::digest(text)[..5])
}

#[cfg(test)]
mod tests {
    use calltape_names::Unboxed::*;

    use super::*;

    #[test]
    fn the_hashes_in_kotlins_own_libraries_give_their_declared_types() {
        let methods = [
            (
                "delay-VtjQ1oo",
                "(JLkotlin/coroutines/Continuation;)Ljava/lang/Object;",
                vec![Some(Duration), None],
                None,
            ),
            ("getZERO-UwyO8pc", "()J", vec![], Some(Duration)),
            ("get-pVg5ArA", "([II)I", vec![None, None], Some(UInt)),
            ("contains-WZ4Q5Ns", "(I)Z", vec![Some(UInt)], None),
            // It takes a `ULong`, so no `Duration`.
            ("contains-VKZWuLQ", "(J)Z", vec![Some(ULong)], None),
            ("total-LEdSr-M", "(J)J", vec![], None),
        ];
        for (name, descriptor, parameters, result) in methods {
            let member = Member { class: "a.B".into(), name: name.into(), descriptor: descriptor.into() };
            assert_eq!(Types::of(&member), Types { parameters, result }, "{name}");
        }
    }
}
