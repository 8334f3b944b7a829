//! What the names of a jar's entries, and its manifest, say about them.

pub const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// Where Spring Boot's archives keep the application's classes and its libraries.
const NESTED_CLASSES: [&str; 2] = ["BOOT-INF/classes/", "WEB-INF/classes/"];
const NESTED_LIBRARIES: [&str; 3] = ["BOOT-INF/lib/", "WEB-INF/lib/", "WEB-INF/lib-provided/"];

/// The class that a loader would look for under this name.
pub fn class_at(entry: &str) -> Option<String> {
    let entry = NESTED_CLASSES.iter().find_map(|folder| entry.strip_prefix(folder)).unwrap_or(entry);
    let entry = match entry.strip_prefix("META-INF/versions/") {
        Some(versioned) => versioned.split_once('/')?.1,
        None => entry,
    };
    let path = entry.strip_suffix(".class")?;
    path.split('/').all(|part| !part.is_empty() && !part.contains('.')).then(|| path.replace('/', "."))
}

pub fn is_nested_class(entry: &str) -> bool {
    NESTED_CLASSES.iter().any(|folder| entry.starts_with(folder))
}

pub fn is_nested_library(entry: &str) -> bool {
    entry.ends_with(".jar") && NESTED_LIBRARIES.iter().any(|folder| entry.starts_with(folder))
}

/// By the JAR specification. The manifest's digests mean nothing without these files, so they can stay.
pub fn is_signature(entry: &str) -> bool {
    entry.to_ascii_uppercase().strip_prefix("META-INF/").is_some_and(|name| {
        !name.contains('/')
            && (name.starts_with("SIG-") || [".SF", ".RSA", ".DSA", ".EC"].iter().any(|end| name.ends_with(end)))
    })
}

/// One of the main section's attributes.
pub fn attribute(manifest: &str, name: &str) -> Option<String> {
    let unfolded = manifest.replace("\r\n", "\n").replace('\r', "\n").replace("\n ", "");
    let mut attributes = unfolded.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(':'));
    attributes.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_is_named_after_its_place() {
        for entry in ["a/B$C.class", "META-INF/versions/11/a/B$C.class", "BOOT-INF/classes/a/B$C.class"] {
            assert_eq!(class_at(entry).as_deref(), Some("a.B$C"));
        }
        for entry in ["a/B.txt", "../a/B.class", "/a/B.class", "a.b/C.class", ".class", "META-INF/versions/B.class"] {
            assert_eq!(class_at(entry), None, "{entry}");
        }
    }

    #[test]
    fn signatures_lie_directly_in_meta_inf() {
        assert!(["META-INF/A.SF", "meta-inf/a.rsa", "META-INF/SIG-A"].into_iter().all(is_signature));
        assert!(!["META-INF/keys/A.RSA", "A.SF", MANIFEST].into_iter().any(is_signature));
    }

    #[test]
    fn attributes_are_unfolded_and_come_from_the_main_section() {
        let manifest = "Manifest-Version: 1.0\r\nmain-class: com.ac\r\n me.Main \r\n\r\nName: a\r\nStart-Class: b\r\n";
        assert_eq!(attribute(manifest, "Main-Class").as_deref(), Some("com.acme.Main"));
        assert_eq!(attribute(manifest, "Start-Class"), None);
    }
}
