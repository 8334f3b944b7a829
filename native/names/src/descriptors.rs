//! Class names and descriptors.

use std::borrow::Cow;

use crate::Primitive;

/// `[Ljava/util/Map$Entry;` becomes `java.util.Map$Entry[]`. A hidden class loses the address in its name.
pub fn source_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match element.strip_prefix('L').and_then(|name| name.strip_suffix(';')) {
        Some(class) => without_address(class).replace('/', "."),
        None => Primitive::of_descriptor(element).map_or("void", Primitive::keyword).to_owned(),
    };
    name + &"[]".repeat(descriptor.len() - element.len())
}

/// The same for what `Class.getName` gives. A source name stays as it is.
pub fn source_name_of_binary(name: &str) -> Cow<'_, str> {
    if name.starts_with('[') {
        let swapped = name.chars().map(|mark| match mark {
            '.' => '/',
            '/' => '.',
            other => other,
        });
        return source_name(&swapped.collect::<String>()).into();
    }
    let end = name.find("$$Lambda").map(|at| at + "$$Lambda".len()).filter(|_| !name.ends_with(']'));
    name[..end.or_else(|| name.find('/')).unwrap_or(name.len())].into()
}

/// The address follows a `.` since JDK 15, and a `/` before. Until JDK 21 a lambda's class also has a counter.
fn without_address(class: &str) -> &str {
    match class.find("$$Lambda") {
        Some(at) => &class[..at + "$$Lambda".len()],
        None => class.split('.').next().unwrap_or(class),
    }
}

/// Names in class files and JVMTI are in the JVM's own variant of UTF-8.
pub fn from_modified_utf8(bytes: &[u8]) -> String {
    cesu8::from_java_cesu8(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes)).into_owned()
}

/// Frameworks define their proxies beside the class that they stand in for, so those arrive marked as own.
pub fn is_proxy(class: &str) -> bool {
    ["$$", "$Proxy", "$Hibernate", "$ByteBuddy$", "$MockitoMock$"].iter().any(|mark| class.contains(mark))
}

pub fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

pub fn is_jdk_class(class: &str) -> bool {
    ["java.", "jdk.", "sun.", "com.sun."].iter().any(|prefix| class.starts_with(prefix))
}

/// Splits a method's descriptor into those of its parameters and that of its result.
pub fn parameter_descriptors(descriptor: &str) -> (Vec<&str>, &str) {
    let mut rest = descriptor.trim_start_matches('(');
    let mut parameters = Vec::new();
    while !rest.is_empty() && !rest.starts_with(')') {
        let element = rest.trim_start_matches('[');
        let element_length = if element.starts_with('L') { element.find(';').unwrap_or(0) + 1 } else { 1 };
        let Some((parameter, after)) = rest.split_at_checked(rest.len() - element.len() + element_length) else {
            break;
        };
        parameters.push(parameter);
        rest = after;
    }
    (parameters, rest.trim_start_matches(')'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descriptors_read_as_in_source() {
        assert_eq!(source_name("[[I"), "int[][]");
        assert_eq!(source_name("[Ljava/util/Map$Entry;"), "java.util.Map$Entry[]");
        assert_eq!(source_name("La/Hidden.0x0000000801001000;"), "a.Hidden");
        assert_eq!(source_name("La/B$$Lambda$17.0x0000000801001000;"), "a.B$$Lambda");
        assert_eq!(source_name("La/B$$Lambda$1/1283928880;"), "a.B$$Lambda");
    }

    #[test]
    fn binary_names_read_the_same() {
        for (binary, source) in [
            ("[[I", "int[][]"),
            ("[La.Hidden/0x01;", "a.Hidden[]"),
            ("a.Hidden/0x01", "a.Hidden"),
            ("a.B$$Lambda$17/0x01", "a.B$$Lambda"),
            ("[La.B$$Lambda$17/0x01;", "a.B$$Lambda[]"),
        ] {
            assert_eq!([source_name_of_binary(binary), source_name_of_binary(source)], [source; 2]);
        }
    }

    #[test]
    fn a_method_descriptor_splits_into_parameters_and_result() {
        assert_eq!(parameter_descriptors("(I[[JLa/B;[La/C;)La/D;"), (vec!["I", "[[J", "La/B;", "[La/C;"], "La/D;"));
        assert_eq!(parameter_descriptors("()V"), (vec![], "V"));
    }
}
