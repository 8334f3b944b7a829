//! JDK values as people write them. They are composed from fields: even the JDK's own `toString` can reach application
//! code, through a subclass, a default time zone or a mocking library.

mod numbers;
mod times;

use calltape_format::value::Size;
use calltape_names::{simple_name, source_name_of_binary};

use crate::snapshot::{Contents, Parts};
use crate::{Form, Header, Value};

/// Declares [`Literal`], whose numbers go into snapshots.
macro_rules! literals {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// How to write an object's parts as one text. The parts are as [`literal_text`] takes them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Literal { $($(#[$doc])* $name,)* }
        const ALL: &[Literal] = &[$(Literal::$name,)*];
    };
}

literals! {
    /// One string or number.
    AsItIs,
    BigDecimal,
    BigInteger,
    Constructor,
    Date,
    Duration,
    Instant,
    /// Two literals, one after the other.
    Joined,
    LocalDate,
    LocalDateTime,
    LocalTime,
    /// A method or a field.
    Member,
    MonthDay,
    Period,
    Thread,
    UnixPath,
    Uri,
    Uuid,
    YearMonth,
    ZonedDateTime,
}

impl Literal {
    pub fn header(self) -> Header {
        Header::new(Form::Literal, 0).sized(Size::Exactly(self as u64))
    }

    /// How many items it needs of an array among its parts.
    pub fn most_items(self) -> usize {
        if self == Literal::BigInteger { numbers::MAX_MAGNITUDE_WORDS } else { 4096 }
    }
}

/// Its text, and how many UTF-16 units that lacks at the end. Nothing if the parts are not the expected ones.
pub(crate) fn literal_start(literal: Contents<'_>) -> Option<(String, usize)> {
    literal_text(literal).map(|whole| (whole, 0)).or_else(|| start_of_long_text(literal))
}

/// For a literal that is one string, such as a `data:` URI.
fn start_of_long_text(literal: Contents<'_>) -> Option<(String, usize)> {
    let string = Reading(literal.parts()).value()?.contents.filter(|first| first.is(Form::Text))?;
    let (start, lacking) = (string.units().text(), string.count().checked_sub(string.units().len())?);
    // Only where the authority ends can its password be told.
    let ends_in_authority = start.split_once("//").is_some_and(|(_, rest)| !rest.contains(['/', '?', '#']));
    match ALL.get(literal.count())? {
        Literal::AsItIs => Some((start, lacking)),
        Literal::Uri if !ends_in_authority => Some((without_password(start), lacking)),
        _ => None,
    }
}

fn literal_text(literal: Contents<'_>) -> Option<String> {
    let mut parts = Reading(literal.parts());
    Some(match ALL.get(literal.count())? {
        Literal::AsItIs => match parts.0.next()? {
            (slot, value) if slot.is_object() => text_of(value)?,
            (_, number) => number.bits.to_string(),
        },
        Literal::BigDecimal => {
            let [scale, compact] = parts.numbers()?;
            numbers::with_scale(&if compact == i64::MIN { parts.text()? } else { compact.to_string() }, scale)
        }
        Literal::BigInteger => {
            let ([signum], magnitude) = (parts.numbers()?, parts.value()?.contents?);
            numbers::big_integer(signum, magnitude.memory(usize::MAX), magnitude.count())?
        }
        Literal::Constructor => member(class_of(parts.value()?)?, "<init>".to_owned(), parts.value())?,
        Literal::Date => legacy_date(parts)?,
        Literal::Duration => parts.numbers().map(|[seconds, nano]| times::duration(seconds, nano))?,
        Literal::Instant => parts.numbers().map(|[seconds, nano]| times::instant(seconds, nano))?,
        Literal::Joined => parts.text()? + &parts.text()?,
        Literal::LocalDate => {
            parts.numbers().map(|[year, month, day]| format!("{}-{month:02}-{day:02}", times::year(year)))?
        }
        Literal::LocalDateTime => format!("{}T{}", parts.text()?, parts.text()?),
        Literal::LocalTime => times::local_time(parts.numbers()?),
        Literal::Member => member(class_of(parts.value()?)?, parts.text()?, parts.value())?,
        Literal::MonthDay => parts.numbers().map(|[month, day]| format!("--{month:02}-{day:02}"))?,
        Literal::Period => times::period(parts.numbers()?),
        Literal::Thread => format!("{} #{}", parts.text()?, parts.value()?.bits),
        Literal::UnixPath => {
            let path = parts.value()?.contents.filter(|path| path.memory::<u8>(usize::MAX).len() == path.count())?;
            String::from_utf8_lossy(path.memory(usize::MAX)).into_owned()
        }
        Literal::Uri => without_password(parts.text_if_any()?.or_else(|| composed_uri(parts))?),
        Literal::Uuid => {
            let hex = parts.numbers().map(|[high, low]| format!("{high:016x}{low:016x}"))?;
            [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
        }
        Literal::YearMonth => parts.numbers().map(|[year, month]| format!("{}-{month:02}", times::year(year)))?,
        Literal::ZonedDateTime => {
            let (local, offset) = (parts.text()?, parts.text()?);
            let region = parts.text_if_any()?.filter(|region| *region != offset).map(|region| format!("[{region}]"));
            format!("{local}{offset}{}", region.unwrap_or_default())
        }
    })
}

/// Takes a literal's parts in turn.
struct Reading<'s>(Parts<'s>);

impl<'s> Reading<'s> {
    fn value(&mut self) -> Option<Value<'s>> {
        self.0.next().map(|(_, value)| value)
    }

    fn numbers<const N: usize>(&mut self) -> Option<[i64; N]> {
        let mut numbers = [0; N];
        for number in &mut numbers {
            *number = self.value()?.bits;
        }
        Some(numbers)
    }

    fn text(&mut self) -> Option<String> {
        text_of(self.value()?)
    }

    /// For a part that may be null or absent. Nothing if it is there but was not read.
    fn text_if_any(&mut self) -> Option<Option<String>> {
        self.value().filter(|part| part.bits != 0).map_or(Some(None), |part| text_of(part).map(Some))
    }
}

/// Nothing for a text that was cut, since the whole would then read as another value.
fn text_of(value: Value<'_>) -> Option<String> {
    let copy = value.contents?;
    match copy.form() {
        Form::Text | Form::Printed if copy.units().len() == copy.count() => Some(copy.units().text()),
        Form::Literal => literal_text(copy),
        _ => None,
    }
}

fn class_of(value: Value<'_>) -> Option<String> {
    let name = value.contents.filter(|copy| copy.form() == Form::Class)?.units().text();
    Some(simple_name(&source_name_of_binary(&name)).to_owned())
}

/// Such as `Cart.add(String, int)`.
fn member(class: String, name: String, parameters: Option<Value<'_>>) -> Option<String> {
    let Some(parameters) = parameters else { return Some(format!("{class}.{name}")) };
    let parameters = parameters.contents?;
    let mut values = parameters.values();
    let names: Option<Vec<_>> = (0..parameters.count()).map(|_| class_of(values.next()?)).collect();
    Some(format!("{class}.{name}({})", names?.join(", ")))
}

/// In UTC: the default time zone can be the application's own class.
fn legacy_date(mut date: Reading<'_>) -> Option<String> {
    let ([millis], calendar) = (date.numbers()?, date.value()?);
    // After a deprecated setter, the milliseconds are stale until the calendar's fields are normalised.
    if calendar.bits != 0 && calendar.contents?.parts().next()?.1.bits == 0 {
        return None;
    }
    let nano = millis.rem_euclid(1000) * 1_000_000 + date.value().map_or(0, |nanos| nanos.bits);
    Some(times::instant(millis.div_euclid(1000), nano))
}

/// A URI that came from `resolve` or `normalize` has no text until it is asked for it.
fn composed_uri(mut uri: Reading<'_>) -> Option<String> {
    let [scheme, authority, path, query, opaque, fragment]: [_; 6] =
        (0..6).map(|_| uri.text_if_any()).collect::<Option<Vec<_>>>()?.try_into().ok()?;
    let part = |before, text: Option<String>, after| text.map(|it| format!("{before}{it}{after}")).unwrap_or_default();
    let rest = path.map(|path| [part("//", authority, ""), path, part("?", query, "")].concat()).or(opaque)?;
    Some([part("", scheme, ":"), rest, part("#", fragment, "")].concat())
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
