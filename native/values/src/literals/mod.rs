//! JDK values as people write them. They are composed from fields: even the JDK's own `toString` can reach application
//! code, through a subclass, a default time zone or a mocking library.

mod addresses;
mod dates;
mod names;
mod numbers;
mod reading;
mod times;

use calltape_format::value::Size;
use dates::Local;
pub use dates::UNKNOWN_OFFSET;
use reading::Reading;

use crate::snapshot::Contents;
use crate::{Form, Header};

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
    BitSet,
    Calendar,
    Constructor,
    Date,
    Duration,
    Host,
    HostOfVersion6,
    Instant,
    Interpolated,
    /// One literal after the other.
    Joined,
    LocalDate,
    LocalDateTime,
    LocalTime,
    Locale,
    /// A method or a field.
    Member,
    MonthDay,
    Null,
    Period,
    Socket,
    SqlDate,
    SqlTime,
    Thread,
    Timestamp,
    UnixPath,
    Uri,
    Url,
    Uuid,
    YearMonth,
    /// Its id.
    Zone,
    ZonedDateTime,
}

impl Literal {
    pub fn header(self) -> Header {
        Header::new(Form::Literal, 0).sized(Size::Exactly(self as u64))
    }

    /// How many items it needs of an array among its parts.
    pub fn most_items(self) -> usize {
        match self {
            Literal::BigInteger => numbers::MAX_MAGNITUDE_WORDS,
            Literal::BitSet => 16,
            _ => 4096,
        }
    }

    /// Whether a secret may lie within it.
    pub(crate) fn has_free_text(self) -> bool {
        use Literal::*;
        matches!(self, AsItIs | Interpolated | Thread | UnixPath | Uri | Url)
    }

    /// Whether its text is always that of `toString`.
    fn is_as_printed(self) -> bool {
        use Literal::*;
        !matches!(self, Calendar | Constructor | Date | Member | Socket | Thread | Zone)
    }

    /// Under a name such as `passwordChanged`, a time is no secret.
    pub(crate) fn is_time(self) -> bool {
        use Literal::*;
        matches!(self, Calendar | Date | Duration | Instant | LocalDate | LocalDateTime | Timestamp | ZonedDateTime)
    }
}

pub(crate) fn literal_of(literal: Contents<'_>) -> Option<Literal> {
    ALL.get(literal.count()).copied()
}

/// Of a literal that is no more than that.
pub(crate) fn sole_string(literal: Contents<'_>) -> Option<Contents<'_>> {
    (literal_of(literal)? == Literal::AsItIs).then(|| first_string(literal))?
}

fn first_string(literal: Contents<'_>) -> Option<Contents<'_>> {
    literal.parts().next()?.1.contents.filter(|first| first.is(Form::Text))
}

/// Its text, and how many UTF-16 units that lacks at the end. Nothing if the parts are not the expected ones.
pub(crate) fn literal_start(literal: Contents<'_>) -> Option<(String, usize)> {
    literal_text(literal).map(|whole| (whole, 0)).or_else(|| start_of_long_text(literal))
}

/// Such as a `data:` URI.
fn start_of_long_text(literal: Contents<'_>) -> Option<(String, usize)> {
    let string = (literal_of(literal)? == Literal::Uri).then(|| first_string(literal))??;
    Some((string.units().text(), string.count().checked_sub(string.units().len())?))
}

fn literal_text(literal: Contents<'_>) -> Option<String> {
    let mut parts = Reading::of(literal, literal_text);
    Some(match literal_of(literal)? {
        Literal::AsItIs | Literal::Zone => match parts.part()? {
            (slot, value) if slot.is_object() => parts.text_of(value)?,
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
        Literal::BitSet => numbers::bit_set(parts.array()?),
        Literal::Calendar => {
            // After a setter the time is stale, until the program reads it.
            let [_, millis] = parts.numbers().filter(|[is_set, _]| *is_set != 0)?;
            let instant = times::instant(millis.div_euclid(1000), millis.rem_euclid(1000) * 1_000_000);
            instant + &reading::between("[", parts.text(), "]")
        }
        Literal::Constructor => names::member(parts, Some("<init>"))?,
        Literal::Date => dates::text(parts, Local::of_util_date)?,
        Literal::Duration => parts.numbers().map(|[seconds, nano]| times::duration(seconds, nano))?,
        Literal::Host => addresses::host(parts)?,
        Literal::HostOfVersion6 => addresses::version_6(parts)?,
        Literal::Instant => parts.numbers().map(|[seconds, nano]| times::instant(seconds, nano))?,
        Literal::Interpolated => names::interpolated(parts, |it| literal_of(it).is_some_and(Literal::is_as_printed))?,
        Literal::Joined => parts.text()? + &parts.text_if_any()?.unwrap_or_default(),
        Literal::LocalDate => {
            parts.numbers().map(|[year, month, day]| format!("{}-{month:02}-{day:02}", times::year(year)))?
        }
        Literal::LocalDateTime => format!("{}T{}", parts.text()?, parts.text()?),
        Literal::LocalTime => times::local_time(parts.numbers()?),
        Literal::Locale => names::locale(parts)?,
        Literal::Member => names::member(parts, None)?,
        Literal::MonthDay => parts.numbers().map(|[month, day]| format!("--{month:02}-{day:02}"))?,
        Literal::Null => "null".to_owned(),
        Literal::Period => times::period(parts.numbers()?),
        Literal::Socket => addresses::socket(parts)?,
        Literal::SqlDate => dates::text(parts, Local::of_sql_date)?,
        Literal::SqlTime => dates::text(parts, Local::of_sql_time)?,
        Literal::Thread => format!("{} #{}", parts.text()?, parts.value()?.bits),
        Literal::Timestamp => dates::text(parts, Local::of_timestamp)?,
        Literal::UnixPath => String::from_utf8_lossy(parts.array()?).into_owned(),
        Literal::Uri => addresses::uri(parts)?,
        Literal::Url => addresses::url(parts)?,
        Literal::Uuid => {
            let hex = parts.numbers().map(|[high, low]| format!("{high:016x}{low:016x}"))?;
            [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
        }
        Literal::YearMonth => {
            parts.numbers().map(|[year, month]| format!("{}-{month:02}", times::year(year).trim_start_matches('+')))?
        }
        Literal::ZonedDateTime => {
            let (local, offset) = (parts.text()?, parts.text()?);
            let region = parts.text_if_any()?.filter(|region| *region != offset).map(|region| format!("[{region}]"));
            format!("{local}{offset}{}", region.unwrap_or_default())
        }
    })
}
