//! Kotlin puts a value class into the name of a parameter of that type: `$v$c$kotlin-UInt$-count$0`.

use calltape_names::Unboxed;

use super::unboxed::held_as;

pub struct Local {
    pub name: String,
    declared: Option<Unboxed>,
}

impl Local {
    pub fn parse(mangled: &str) -> Option<Self> {
        let (class, rest) = mangled.strip_prefix("$v$c$")?.split_once("$-")?;
        let name = match rest.strip_suffix("$0").unwrap_or(rest) {
            "<set-?>" => "value",
            name => name,
        };
        Some(Local { name: name.to_owned(), declared: Unboxed::of_class(&class.replace('-', ".")) })
    }

    pub fn held_as(&self, descriptor: &str) -> Option<Unboxed> {
        held_as(self.declared, descriptor)
    }
}
