//! The page, as `build.rs` found it.

use anyhow::{Result, anyhow, ensure};

/// What no form of the page may do. Trusted types leave no way to make markup of a string.
pub const POLICY: &str =
    "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16' fill='none' \
stroke='%234f6ef7' stroke-width='1.8'%3E%3Ccircle cx='4' cy='8' r='3'/%3E%3Ccircle cx='12' cy='8' r='3'/%3E\
%3Cpath d='M4 11h8'/%3E%3C/svg%3E";

pub struct Page {
    pub script: &'static str,
    pub style: &'static str,
}

impl Page {
    pub fn embedded() -> Result<Self> {
        Self::of(
            include_str!(concat!(env!("OUT_DIR"), "/viewer.js")),
            include_str!(concat!(env!("OUT_DIR"), "/viewer.css")),
        )
    }

    fn of(script: &'static str, style: &'static str) -> Result<Self> {
        ensure!(
            !script.trim().is_empty(),
            "this calltape was built without the viewer's page; build it with ./dev build"
        );
        Ok(Page { script, style })
    }
}

pub fn document(head: &str, body: &str) -> String {
    format!(
        "<!doctype html><html lang=\"en\"><head><meta charset=\"utf-8\">{head}<title>Calltape</title>\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><link rel=\"icon\" href=\"{ICON}\">\
         </head><body><noscript>Calltape's viewer needs JavaScript.</noscript>{body}</body></html>\n"
    )
}

/// 128 bits from the system's generator, in hex.
pub fn random_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| anyhow!("the system gives no random numbers: {error}"))?;
    Ok(format!("{:032x}", u128::from_ne_bytes(bytes)))
}

#[cfg(test)]
mod tests {
    use super::Page;

    #[test]
    fn a_command_without_the_page_says_how_to_get_it() {
        let refusal = Page::of("", "").err().expect("an empty script is no page");
        assert!(refusal.to_string().ends_with("build it with ./dev build"), "{refusal}");
        assert!(Page::of("start()", "").is_ok());
    }
}
