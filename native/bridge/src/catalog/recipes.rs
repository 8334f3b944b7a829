//! The values that lie in a few fields. Each is one line here, and then both the probe and JNI can read it.

use calltape_jvm::Layout;
use calltape_names::Unboxed;
use calltape_options::Options;
use calltape_values::{Form, Header, Literal, Slot};

use super::ancestry::Ancestry;

const BOXES: [&str; 8] = ["Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double"];

/// A value that is made of some of its fields. An array among them is copied whatever the options say of arrays.
#[derive(Hash)]
pub struct Parts {
    pub form: Form,
    literal: Option<Literal>,
    pub parts: Vec<Part>,
    /// Others are equal by content, and taking their identity would be the larger part of their cost.
    pub has_identity: bool,
}

#[derive(Clone, Hash)]
pub struct Part {
    /// In the layout.
    pub index: usize,
    pub slot: Slot,
}

impl Parts {
    pub fn header(&self) -> Header {
        self.literal.map_or(Header::new(self.form, 0), Literal::header)
    }

    /// Whether it counts as a container.
    pub fn holds_any_object(&self) -> bool {
        matches!(self.form, Form::Holder | Form::Optional | Form::Pair) || self.literal == Some(Literal::Interpolated)
    }

    /// Of an array among the parts. A builder's may have two bytes for a character.
    pub fn most_items(&self, most_text: usize) -> usize {
        self.literal.map_or(2 * most_text, Literal::most_items)
    }
}

pub(super) fn is_box(name: &str) -> bool {
    name.strip_prefix("java.lang.").is_some_and(|simple| BOXES.contains(&simple))
}

pub(super) struct Recipe {
    form: Form,
    literal: Option<Literal>,
    /// Their names. One with `?` is left out on a JDK that lacks it, and one with `!` is an `int` that stands for a
    /// `boolean`.
    fields: &'static str,
    has_identity: bool,
    unboxed: Option<Unboxed>,
}

impl Recipe {
    pub fn of(options: &Options, class: &Ancestry<'_>) -> Option<Self> {
        of_jdk(options, class).or_else(|| of_library(options, class.name()))
    }

    pub fn parts(self, layout: &Layout) -> Option<Parts> {
        let part = |name: &str| {
            let index = layout.index_of(name.trim_end_matches(['?', '!']))?;
            let slot = match layout.fields()[index].primitive {
                Some(_) if name.ends_with('!') => Slot::Boolean,
                Some(primitive) => Slot::from(primitive).unboxed(self.unboxed),
                None if self.literal.is_some() => Slot::LongText,
                None => Slot::Object,
            };
            Some(Part { index, slot })
        };
        let parts = self.fields.split_whitespace().map(|name| (name, part(name)));
        let parts = parts.filter(|(name, part)| part.is_some() || !name.ends_with('?')).map(|(_, part)| part);
        Some(Parts {
            form: self.form,
            literal: self.literal,
            parts: parts.collect::<Option<_>>()?,
            has_identity: self.has_identity,
        })
    }
}

fn value(form: Form, fields: &'static str) -> Recipe {
    Recipe { form, literal: None, fields, has_identity: false, unboxed: None }
}

fn literal(literal: Literal, fields: &'static str) -> Recipe {
    Recipe { literal: Some(literal), ..value(Form::Literal, fields) }
}

fn unboxed(kind: Unboxed, field: &'static str) -> Recipe {
    Recipe { unboxed: Some(kind), ..value(Form::Boxed, field) }
}

fn mutable(recipe: Recipe) -> Recipe {
    Recipe { has_identity: true, ..recipe }
}

fn of_jdk(options: &Options, class: &Ancestry<'_>) -> Option<Recipe> {
    use Literal::*;
    let jdk = options.collections.jdk;
    Some(match class.name() {
        name if is_box(name) => value(Form::Boxed, "value"),
        _ if class.is_a("java.lang.Thread") => mutable(literal(Thread, "name tid")),
        name if name.starts_with("sun.nio.cs.") && class.is_a("java.nio.charset.Charset") => literal(AsItIs, "name"),
        "java.io.StringWriter" => mutable(value(Form::Holder, "buf")),
        "java.io.File" | "sun.nio.fs.WindowsPath" => literal(AsItIs, "path"),
        "sun.nio.fs.UnixPath" => literal(UnixPath, "path"),
        "java.lang.StringBuilder" | "java.lang.StringBuffer" => mutable(value(Form::Builder, "count value coder?")),
        "java.lang.reflect.Constructor" => literal(Constructor, "clazz parameterTypes"),
        "java.lang.reflect.Field" => literal(Member, "clazz name"),
        "java.lang.reflect.Method" => literal(Member, "clazz name parameterTypes"),
        "java.math.BigDecimal" => literal(BigDecimal, "scale intCompact intVal"),
        "java.math.BigInteger" => literal(BigInteger, "signum mag"),
        "java.util.Currency" => literal(AsItIs, "currencyCode"),
        "java.util.UUID" => literal(Uuid, "mostSigBits leastSigBits"),
        "java.util.regex.Pattern" => literal(AsItIs, "pattern"),
        "java.util.BitSet" => mutable(literal(BitSet, "words")),
        "java.util.Locale" => literal(Locale, "baseLocale localeExtensions"),
        "sun.util.locale.BaseLocale" => value(Form::Holder, "language script region variant"),
        "sun.util.locale.LocaleExtensions" => literal(AsItIs, "id"),
        "java.util.logging.Level" | "java.net.NetworkInterface" => literal(AsItIs, "name"),

        "java.net.URI" => literal(Uri, "string scheme authority path query schemeSpecificPart fragment"),
        "java.net.URL" => literal(Url, "protocol authority path query ref"),
        "java.net.Inet4Address" | "java.net.Inet6Address" | "java.net.InetSocketAddress" => {
            literal(Joined, "holder holder6?")
        }
        "java.net.InetAddress$InetAddressHolder" => literal(Host, "hostName address family"),
        "java.net.Inet6Address$Inet6AddressHolder" => {
            literal(HostOfVersion6, "ipaddress scope_id scope_id_set scope_ifname")
        }
        "java.net.InetSocketAddress$InetSocketAddressHolder" => literal(Socket, "hostname addr port"),
        "java.net.UnixDomainSocketAddress" => literal(Joined, "path"),

        "java.util.GregorianCalendar" => mutable(literal(Calendar, "isTimeSet time zone")),
        "java.util.SimpleTimeZone" | "sun.util.calendar.ZoneInfo" => literal(Zone, "ID"),
        "java.time.Duration" => literal(Duration, "seconds nanos"),
        "java.time.Instant" => literal(Instant, "seconds nanos"),
        "java.time.LocalDate" => literal(LocalDate, "year month day"),
        "java.time.LocalDateTime" => literal(LocalDateTime, "date time"),
        "java.time.LocalTime" => literal(LocalTime, "hour minute second nano"),
        "java.time.MonthDay" => literal(MonthDay, "month day"),
        "java.time.OffsetDateTime" | "java.time.ZonedDateTime" => literal(ZonedDateTime, "dateTime offset zone?"),
        "java.time.OffsetTime" => literal(Joined, "time offset"),
        "java.time.Period" => literal(Period, "years months days"),
        "java.time.Year" => literal(AsItIs, "year"),
        "java.time.YearMonth" => literal(YearMonth, "year month"),
        "java.time.ZoneOffset" | "java.time.ZoneRegion" => literal(AsItIs, "id"),

        name => match name.strip_prefix("java.util.")?.trim_start_matches("concurrent.atomic.") {
            "Optional" | "OptionalInt" | "OptionalLong" | "OptionalDouble" => value(Form::Optional, "isPresent? value"),
            "AtomicInteger" | "AtomicLong" | "AtomicReference" => mutable(value(Form::Holder, "value")),
            "AtomicBoolean" => mutable(value(Form::Holder, "value!")),
            "AbstractMap$SimpleEntry" | "AbstractMap$SimpleImmutableEntry" | "KeyValueHolder" if jdk => {
                value(Form::Pair, "key value")
            }
            "HashMap$Node" | "LinkedHashMap$Entry" | "TreeMap$Entry" | "Hashtable$Entry" if jdk => {
                value(Form::Pair, "key value")
            }
            "concurrent.ConcurrentHashMap$MapEntry" if jdk => value(Form::Pair, "key val"),
            _ => return None,
        },
    })
}

fn of_library(options: &Options, class: &str) -> Option<Recipe> {
    let kotlin = options.collections.kotlin;
    if let Some(kind) = Unboxed::of_class(class) {
        return Some(unboxed(kind, if kind == Unboxed::Duration { "rawValue" } else { "data" }));
    }
    let node = ["com.fasterxml.jackson.databind.node.", "tools.jackson.databind.node."]
        .iter()
        .find_map(|it| class.strip_prefix(it));
    Some(match node.unwrap_or(class) {
        "kotlin.Pair" if kotlin => value(Form::Pair, "first second"),
        "kotlin.Triple" if kotlin => value(Form::Holder, "first second third"),
        "kotlin.Result" => value(Form::Holder, "value"),
        "org.codehaus.groovy.runtime.GStringImpl" => literal(Literal::Interpolated, "strings values"),
        "scala.Some" => value(Form::Holder, "value"),
        "scala.Tuple2" | "scala.Tuple3" => {
            value(if class.ends_with('2') { Form::Pair } else { Form::Holder }, "_1 _2 _3?")
        }
        "scala.math.BigDecimal" => literal(Literal::Joined, "bigDecimal"),

        "com.google.common.collect.Count" | "com.google.gson.JsonPrimitive" => value(Form::Boxed, "value"),
        "com.google.common.primitives.UnsignedInteger" => unboxed(Unboxed::UInt, "value"),
        "com.google.common.primitives.UnsignedLong" => unboxed(Unboxed::ULong, "value"),
        "com.google.gson.internal.LazilyParsedNumber" => literal(Literal::AsItIs, "value"),
        "com.google.gson.JsonNull" => literal(Literal::Null, ""),
        _ if node.is_none() => return None,
        "NullNode" => literal(Literal::Null, ""),
        "TextNode" | "StringNode" | "BooleanNode" | "ShortNode" | "IntNode" | "LongNode" | "BigIntegerNode"
        | "FloatNode" | "DoubleNode" | "DecimalNode" => value(Form::Boxed, "_value"),
        _ => return None,
    })
}
