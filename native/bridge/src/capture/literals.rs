//! JDK values as people write them. They are composed from fields: even the JDK's own `toString` can reach
//! application code, through a subclass, a default time zone or a mocking library.

use num_bigint::{BigInt, BigUint, Sign};

use super::{Capture, times};
use crate::jvm::{Class, Instance, simple_name};

const MAX_TEXT: usize = 4096;
/// Some 600 digits. Turning a longer number into digits would cost too much.
const MAX_MAGNITUDE_WORDS: usize = 64;

pub type Text = for<'a> fn(&mut Capture<'a>, Instance<'a>) -> Option<String>;

pub struct Literal {
    pub has_identity: bool,
    pub text: Text,
}

/// `names` are those of a class and its supertypes, its own first.
pub fn literal_for(names: &[&str]) -> Option<Literal> {
    if names.contains(&"java.lang.Thread") {
        let text: Text = |_, thread| Some(format!("{} #{}", string(thread, "name")?, thread.number("tid")?));
        return Some(Literal { has_identity: true, text });
    }
    let text: Text = match *names.first()? {
        "java.math.BigInteger" => |_, number| big_integer(number),
        "java.math.BigDecimal" => big_decimal,
        "java.util.UUID" => |_, id| uuid(id),
        "java.net.URI" => |_, uri| string(uri, "string").or_else(|| composed_uri(uri)).map(without_password),
        "java.io.File" | "sun.nio.fs.WindowsPath" => |_, file| string(file, "path"),
        "sun.nio.fs.UnixPath" => {
            |_, path| Some(String::from_utf8_lossy(&path.primitives("path")?.bytes(0..MAX_TEXT)?).into_owned())
        }
        "java.util.regex.Pattern" => |_, pattern| string(pattern, "pattern"),
        "java.util.Currency" => |_, currency| string(currency, "currencyCode"),
        "java.lang.reflect.Method" | "java.lang.reflect.Constructor" | "java.lang.reflect.Field" => member,
        name if name.starts_with("sun.nio.cs.") && names.contains(&"java.nio.charset.Charset") => {
            |_, charset| string(charset, "name")
        }
        name => times::text_for(name)?,
    };
    Some(Literal { has_identity: false, text })
}

pub fn string(object: Instance<'_>, field: &str) -> Option<String> {
    Some(object.string(field)?.start(object.env, MAX_TEXT))
}

fn big_integer(number: Instance<'_>) -> Option<String> {
    let (words, sign) =
        (number.primitives("mag")?, if number.number("signum")? < 0 { Sign::Minus } else { Sign::Plus });
    if words.len() > MAX_MAGNITUDE_WORDS {
        let bits = words.len() * 32 - (*words.bits(0..1).first()? as u32).leading_zeros() as usize;
        return Some(format!("{}… ({bits} bits)", if sign == Sign::Minus { "-" } else { "" }));
    }
    let magnitude = BigUint::new(words.bits(0..words.len()).into_iter().rev().map(|word| word as u32).collect());
    Some(BigInt::from_biguint(sign, magnitude).to_string())
}

fn big_decimal<'a>(capture: &mut Capture<'a>, number: Instance<'a>) -> Option<String> {
    let unscaled = match number.number("intCompact")? {
        i64::MIN => big_integer(capture.follow(number, "intVal")?)?,
        compact => compact.to_string(),
    };
    Some(with_scale(&unscaled, number.number("scale")?))
}

/// By the rules of `BigDecimal.toString`.
fn with_scale(unscaled: &str, scale: i64) -> String {
    let (sign, digits) = unscaled.strip_prefix('-').map_or(("", unscaled), |digits| ("-", digits));
    let exponent = digits.len() as i64 - 1 - scale;
    if scale == 0 {
        unscaled.to_owned()
    } else if !digits.is_ascii() {
        format!("{unscaled} × 10^{}", -scale)
    } else if scale > 0 && exponent >= -6 {
        let padded = format!("{digits:0>width$}", width = scale as usize + 1);
        let (whole, fraction) = padded.split_at(padded.len() - scale as usize);
        format!("{sign}{whole}.{fraction}")
    } else {
        let (first, rest) = digits.split_at(1);
        format!("{sign}{first}{}{rest}E{exponent:+}", if rest.is_empty() { "" } else { "." })
    }
}

fn uuid(id: Instance<'_>) -> Option<String> {
    let hex = format!("{:016x}{:016x}", id.number("mostSigBits")?, id.number("leastSigBits")?);
    Some([&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-"))
}

/// A URI that came from `resolve` or `normalize` has no text until it is asked for it.
fn composed_uri(uri: Instance<'_>) -> Option<String> {
    let part =
        |before, field, after| string(uri, field).map(|text| format!("{before}{text}{after}")).unwrap_or_default();
    let rest = match string(uri, "path") {
        Some(path) => [part("//", "authority", ""), path, part("?", "query", "")].concat(),
        None => string(uri, "schemeSpecificPart")?,
    };
    Some([part("", "scheme", ":"), rest, part("#", "fragment", "")].concat())
}

fn without_password(uri: String) -> String {
    let password = uri
        .split_once("//")
        .and_then(|(_, rest)| rest.split(['/', '?', '#']).next()?.rsplit_once('@')?.0.split_once(':'));
    match password {
        Some((user, password)) => uri.replacen(&format!("{user}:{password}@"), &format!("{user}:<redacted>@"), 1),
        None => uri,
    }
}

/// Such as `Cart.add(String, int)`.
fn member<'a>(capture: &mut Capture<'a>, member: Instance<'a>) -> Option<String> {
    let name_of = |class: Class<'_>| {
        capture.session.inspector.class_name(capture.env, class).map(|name| simple_name(&name).to_owned())
    };
    let name =
        format!("{}.{}", name_of(member.class("clazz")?)?, string(member, "name").as_deref().unwrap_or("<init>"));
    Some(match member.classes("parameterTypes") {
        Some(parameters) => format!("{name}({})", parameters.map(name_of).collect::<Option<Vec<_>>>()?.join(", ")),
        None => name,
    })
}
