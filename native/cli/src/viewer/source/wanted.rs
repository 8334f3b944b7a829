//! The files that are looked for, and how much of one is read.

use std::borrow::Cow;

use calltape_format::definition::Method;

const MAX_FILE_BYTES: u64 = 4 << 20;
pub const EXTENSIONS: [&str; 5] = ["java", "kt", "kts", "scala", "groovy"];

/// Where a class's source lies under a source root. It is made of plain names alone, whatever a tape says.
pub struct Wanted<'a> {
    package: Vec<&'a str>,
    /// The top-level class.
    pub class: &'a str,
    pub file: String,
}

pub struct Decoded {
    pub text: String,
    /// Bytes that are not UTF-8 have been replaced.
    pub is_lossy: bool,
}

impl<'a> Wanted<'a> {
    pub fn of(method: &'a Method) -> Option<Self> {
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_$-".contains(it));
        let mut package: Vec<_> = method.class.split('.').collect();
        let class =
            package.pop().filter(|name| !name.contains("$$") || name.contains("$$inlined"))?.split('$').next()?;
        let is_source = |file: &&String| {
            file.rsplit_once('.').is_some_and(|(name, end)| name.split('.').all(is_name) && EXTENSIONS.contains(&end))
        };
        let file = Some(&method.source_file).filter(is_source).cloned().unwrap_or_else(|| format!("{class}.java"));
        (is_name(class) && package.iter().all(|name| is_name(name))).then_some(Wanted { package, class, file })
    }

    /// With slashes, as in a jar.
    pub fn path_of(&self, name: &str) -> String {
        [self.package.as_slice(), &[name]].concat().join("/")
    }

    /// Nothing if it is the source of another package.
    pub fn read(&self, from: impl std::io::Read) -> Option<Decoded> {
        let bytes = read_bounded(from)?;
        let text = String::from_utf8_lossy(&bytes);
        self.is_declared_in(&text).then(|| Decoded { is_lossy: matches!(text, Cow::Owned(_)), text: text.into_owned() })
    }

    /// Kotlin and Scala files need not lie in their package's folder.
    fn is_declared_in(&self, text: &str) -> bool {
        let declared =
            text.lines().find_map(|line| line.trim_start_matches('\u{feff}').trim().strip_prefix("package "));
        declared.unwrap_or("").split([';', '/']).next().unwrap_or("").trim().replace('`', "") == self.package.join(".")
    }
}

/// At most [`MAX_FILE_BYTES`] of it, or nothing.
pub fn read_bounded(from: impl std::io::Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut from.take(MAX_FILE_BYTES + 1), &mut bytes).ok()?;
    (bytes.len() as u64 <= MAX_FILE_BYTES).then_some(bytes)
}

/// A file's name, without a folder, and its bytes.
pub type ClassFile = (String, Vec<u8>);

pub fn belongs_to(file: &str, class: &str) -> bool {
    let rest = file.strip_suffix(".class").and_then(|name| name.strip_prefix(class));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('$') && !rest.contains(['/', '\\', ':']))
}
