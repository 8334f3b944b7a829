//! The words of `redact`.

use calltape_secrets::SecretNames;

use crate::words::{excerpt, list};

/// Adds the listed words to the built-in ones. `-word` takes one out, and `none` all.
pub(crate) fn secret_names(text: &str) -> Result<SecretNames, String> {
    let mut names = SecretNames::default();
    for item in list(text) {
        match item {
            _ if !item.contains(char::is_alphanumeric) => {
                return Err(format!("{} has no letter or digit", excerpt(item)));
            }
            _ if item.eq_ignore_ascii_case("none") => names = SecretNames::none(),
            _ if item.starts_with('-') => names.remove(item),
            _ => names.add(item),
        }
    }
    Ok(names)
}
