//! What a tape says of a request that is served.

use calltape_format::definition::Served;
use calltape_secrets::{HIDDEN, Secrecy};

use super::Context;

pub const MOST_READ: usize = 1000;
/// A shorter segment, such as the second in `/password/reset`, is taken for a word.
const SHORTEST_SECRET: usize = 8;

/// gRPC has no method. The target may be a whole URI.
pub fn of(context: &Context, method: Option<String>, target: &str) -> Served {
    let options = context.catalog.options;
    let path = match &method {
        None => format!("/{target}"),
        Some(_) if !options.values => HIDDEN.to_owned(),
        Some(_) => {
            // What is found here is remembered, and so is hidden in the request's calls too.
            let secrets = context.encoder.secrets();
            let hides = |name: &str, value: &str| {
                let is_secret = options.secrets.of(name) != Secrecy::None;
                _ = is_secret && secrets.remember(value.as_bytes(), Secrecy::Whole);
                is_secret
            };
            secrets.hide_in(&without_secrets(target, hides)).into_owned()
        }
    };
    Served { method: method.unwrap_or_else(|| "gRPC".to_owned()), path, ..Served::default() }
}

/// Leaves out the host, the query and each segment's parameters, and hides a segment that follows a secret's name.
fn without_secrets(target: &str, hides: impl Fn(&str, &str) -> bool) -> String {
    let target = target.split(['?', '#']).next().unwrap_or_default();
    let after_host = target.split_once("://").filter(|(scheme, _)| !scheme.contains('/')).map(|(_, rest)| rest);
    let path = after_host.map_or(target, |rest| rest.find('/').map_or("/", |start| &rest[start..]));
    let mut before = "";
    let segments = path.split('/').map(|segment| {
        let mut parts = segment.split(';');
        let segment = parts.next().unwrap_or_default();
        parts.filter_map(|part| part.split_once('=')).for_each(|(name, value)| _ = hides(name, value));
        let is_word =
            segment.len() < SHORTEST_SECRET || segment.bytes().all(|it| it.is_ascii_lowercase() || it == b'-');
        let name = std::mem::replace(&mut before, segment);
        let mut names = [Some(name), name.strip_suffix('s')].into_iter().flatten();
        if !is_word && names.any(|name| hides(name, segment)) { HIDDEN } else { segment }
    });
    segments.collect::<Vec<_>>().join("/")
}

/// As gRPC's own list of codes pairs them.
pub fn status_for_grpc(code: &str) -> u32 {
    match code {
        "OK" => 200,
        "INVALID_ARGUMENT" | "FAILED_PRECONDITION" | "OUT_OF_RANGE" => 400,
        "UNAUTHENTICATED" => 401,
        "PERMISSION_DENIED" => 403,
        "NOT_FOUND" => 404,
        "ALREADY_EXISTS" | "ABORTED" => 409,
        "RESOURCE_EXHAUSTED" => 429,
        "CANCELLED" => 499,
        "UNIMPLEMENTED" => 501,
        "UNAVAILABLE" => 503,
        "DEADLINE_EXCEEDED" => 504,
        _ => 500,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_loses_what_may_be_a_secret() {
        let cases = [
            ("/orders/7?token=abc", "/orders/7"),
            ("http://ann:pw@shop.test/cart;jsessionid=A1/items#x", "/cart/items"),
            ("http://shop.test", "/"),
            ("/tokens/9f8E7d6c5b/use", "/tokens/<redacted>/use"),
            ("/pass/Hunter2024", "/pass/<redacted>"),
            ("/token/refresh-all", "/token/refresh-all"),
            ("/go/http://there", "/go/http://there"),
        ];
        for (target, path) in cases {
            assert_eq!(without_secrets(target, |name, _| ["token", "pass"].contains(&name)), path);
        }
    }
}
