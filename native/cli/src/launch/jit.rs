//! Spares the JIT of a JVM that runs tests. Woven code gives C2 more than it can do in a short run, and hot methods
//! wait for it in their slowest form.

use super::jvm_flags;

/// Each with the start of any flag that sets the same.
const FLAGS: [(&str, &str); 2] = [
    // A woven method is large, and so is all that it is inlined into.
    ("-XX:FreqInlineSize=", "100"),
    ("-XX:InlineSmallCode=", "1000"),
];

/// C2 gives up on these at once, and C1 compiles them for good. The weaver's work ends before C2's would pay.
const LEFT_TO_C1: [&str; 2] = ["dev.calltape.weaver", "dev.calltape.shaded"];

/// Those that the JVM's own flags leave open.
pub fn flags(arguments: &[String]) -> Vec<String> {
    let own = jvm_flags::all_with(arguments);
    let open = FLAGS.into_iter().filter(|(start, _)| !own.iter().any(|flag| flag.starts_with(start)));
    let has_c1 = !own.iter().any(|flag| flag == "-XX:-TieredCompilation");
    let commands =
        LEFT_TO_C1.iter().filter(|_| has_c1).map(|package| format!("option,{package}.*::*,intx,MaxNodeLimit,0"));
    // The JVM would print each command on stdout.
    let commands = std::iter::once("quiet".to_owned()).chain(commands).map(|it| format!("-XX:CompileCommand={it}"));
    open.map(|(start, value)| format!("{start}{value}")).chain(commands).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_flag_of_the_users_is_not_overridden() {
        let flags = super::flags(&["-XX:FreqInlineSize=400".to_owned()]).join(" ");
        assert!(!flags.contains("FreqInlineSize") && flags.contains("InlineSmallCode"), "{flags}");
    }

    #[test]
    fn nor_is_one_in_a_file() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "# -XX:FreqInlineSize=400\r\n-XX:InlineSmallCode=4000\r\n").unwrap();
        for start in ["@", "-XX:VMOptionsFile="] {
            let flags = super::flags(&[format!("{start}{}", file.path().display())]).join(" ");
            assert!(!flags.contains("InlineSmallCode"), "{flags}");
            assert_eq!(flags.contains("FreqInlineSize"), start == "@", "only an @ file has comments");
        }
    }

    #[test]
    fn the_weaver_is_not_left_to_the_interpreter() {
        let keeps_from_c2 = |own: &[String]| super::flags(own).join(" ").contains("MaxNodeLimit");
        assert!(keeps_from_c2(&[]) && !keeps_from_c2(&["-XX:-TieredCompilation".to_owned()]));
    }
}
