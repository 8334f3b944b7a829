//! The kinds of object whose contents are recorded. A JDK value that lies in a few fields is one line of [`recipe`], and
//! then both the probe and JNI can read it.

use calltape_jvm::{Field, Layout};
use calltape_names::Primitive;
use calltape_options::Options;
use calltape_values::{Form, Header, Literal, Slot};

use super::Walk;

/// JDK exceptions that keep their cause in a field of their own, on some or all JDKs.
const CAUSE_FIELDS: [(&str, &str); 6] = [
    ("java.lang.reflect.InvocationTargetException", "target"),
    ("java.lang.reflect.UndeclaredThrowableException", "undeclaredThrowable"),
    ("java.lang.ExceptionInInitializerError", "exception"),
    ("java.lang.ClassNotFoundException", "ex"),
    ("java.security.PrivilegedActionException", "exception"),
    ("java.rmi.RemoteException", "detail"),
];
/// In the order of [`Primitive::ALL`].
const BOXES: [&str; 8] = ["Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double"];

#[derive(Default, Hash)]
pub enum Kind {
    /// Type and identity alone.
    #[default]
    Opaque,
    Enum,
    Class,
    /// Of this primitive, or else of references.
    Array(Option<Primitive>),
    ByteBuffer,
    Parts(Parts),
    Collection(Walk),
    /// Through the collection's own methods.
    Iterated,
    Exception {
        has_stack_trace: bool,
        /// The index of a field that takes the place of `cause`.
        own_cause: Option<usize>,
    },
    /// Those in `record-fields`.
    Fields,
    Printed,
}

/// A JDK value, made of some of its fields. An array among them is copied whatever the options say of arrays.
#[derive(Hash)]
pub struct Parts {
    pub form: Form,
    literal: Option<Literal>,
    pub parts: Vec<Part>,
    /// Others are equal by content, and taking their identity would be the larger part of their cost.
    pub has_identity: bool,
}

#[derive(Hash)]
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
        matches!(self.form, Form::Holder | Form::Optional | Form::Pair)
    }

    /// Of an array among the parts. A builder's may have two bytes for a character.
    pub fn most_items(&self, most_text: usize) -> usize {
        self.literal.map_or(2 * most_text, Literal::most_items)
    }
}

impl Kind {
    /// `names` are those of the class and its supertypes, its own first.
    pub fn of(options: &Options, descriptor: &str, names: &[&str], layout: &Layout) -> Kind {
        let name = names.first().copied().unwrap_or_default();
        let is_a = |supertype| names.contains(&supertype);
        let parts = || recipe(options, names).and_then(|recipe| recipe.parts(layout)).map(Kind::Parts);
        if let Some(element) = descriptor.strip_prefix('[') {
            if options.arrays { Kind::Array(Primitive::of_descriptor(element)) } else { Kind::Opaque }
        } else if !is_box(name) && options.print_types.matches_any_of(names) {
            Kind::Printed
        } else if name == "java.lang.Class" {
            Kind::Class
        } else if is_a("java.lang.Enum") {
            Kind::Enum
        } else if is_a("java.lang.Throwable") {
            let own_cause =
                layout.fields().iter().position(|field| CAUSE_FIELDS.contains(&(&field.class, &field.name)));
            // Filling in a stack trace takes heap, and each try would cost a full collection.
            Kind::Exception { has_stack_trace: !is_a("java.lang.OutOfMemoryError"), own_cause }
        } else if let Some(walk) = Walk::of(name, options.collections, &|field| layout.index_of(field).is_some()) {
            Kind::Collection(walk)
        } else if options.arrays && is_byte_buffer(name) {
            Kind::ByteBuffer
        } else if let Some(parts) = parts() {
            parts
        } else if options.collections.others && (is_a("java.util.Collection") || is_a("java.util.Map")) {
            Kind::Iterated
        } else {
            Kind::Opaque
        }
    }

    /// Whether [`Self::of`] or a reader may need the class's fields. The inner parts of JDK objects are opaque
    /// themselves, but are read on the way to what those objects hold.
    pub fn needs_layout(options: &Options, names: &[&str]) -> bool {
        names.first().is_some_and(|name| name.starts_with("java.") || name.starts_with("kotlin.collections."))
            || names.iter().any(|name| ["java.lang.Enum", "java.lang.Throwable"].contains(name))
            || recipe(options, names).is_some()
            || CoroutineRole::of(names).is_some()
    }

    pub fn has_identity(&self) -> bool {
        !matches!(self, Kind::Enum | Kind::Class | Kind::Parts(Parts { has_identity: false, .. }))
    }
}

fn is_box(name: &str) -> bool {
    name.strip_prefix("java.lang.").is_some_and(|simple| BOXES.contains(&simple))
}

fn is_byte_buffer(name: &str) -> bool {
    matches!(name.trim_end_matches('R'), "java.nio.HeapByteBuffer" | "java.nio.DirectByteBuffer")
}

struct Recipe {
    form: Form,
    literal: Option<Literal>,
    /// Their names. One with `?` is left out on a JDK that lacks it, and one with `!` is an `int` that stands for a
    /// `boolean`.
    fields: &'static str,
    has_identity: bool,
}

impl Recipe {
    fn parts(self, layout: &Layout) -> Option<Parts> {
        let part = |name: &str| {
            let index = layout.index_of(name.trim_end_matches(['?', '!']))?;
            let slot = match layout.fields()[index].primitive {
                Some(_) if name.ends_with('!') => Slot::Boolean,
                Some(primitive) => primitive.into(),
                None if self.literal.is_some() => Slot::LongText,
                None => Slot::Object,
            };
            Some(Part { index, slot })
        };
        let parts = self.fields.split(' ').map(|name| (name, part(name)));
        let parts = parts.filter(|(name, part)| part.is_some() || !name.ends_with('?')).map(|(_, part)| part);
        Some(Parts {
            form: self.form,
            literal: self.literal,
            parts: parts.collect::<Option<_>>()?,
            has_identity: self.has_identity,
        })
    }
}

fn recipe(options: &Options, names: &[&str]) -> Option<Recipe> {
    use Literal::*;
    let value = |form, fields| Recipe { form, literal: None, fields, has_identity: false };
    let literal = |literal, fields| Recipe { literal: Some(literal), ..value(Form::Literal, fields) };
    let mutable = |recipe| Recipe { has_identity: true, ..recipe };
    let (jdk, kotlin) = (options.collections.jdk, options.collections.kotlin);
    Some(match *names.first()? {
        name if is_box(name) => value(Form::Boxed, "value"),
        _ if names.contains(&"java.lang.Thread") => mutable(literal(Thread, "name tid")),
        name if name.starts_with("sun.nio.cs.") && names.contains(&"java.nio.charset.Charset") => {
            literal(AsItIs, "name")
        }
        "java.io.File" | "sun.nio.fs.WindowsPath" => literal(AsItIs, "path"),
        "sun.nio.fs.UnixPath" => literal(UnixPath, "path"),
        "java.lang.StringBuilder" | "java.lang.StringBuffer" => mutable(value(Form::Builder, "count value coder?")),
        "java.lang.reflect.Constructor" => literal(Constructor, "clazz parameterTypes"),
        "java.lang.reflect.Field" => literal(Member, "clazz name"),
        "java.lang.reflect.Method" => literal(Member, "clazz name parameterTypes"),
        "java.math.BigDecimal" => literal(BigDecimal, "scale intCompact intVal"),
        "java.math.BigInteger" => literal(BigInteger, "signum mag"),
        "java.net.URI" => literal(Uri, "string scheme authority path query schemeSpecificPart fragment"),
        "java.util.Currency" => literal(AsItIs, "currencyCode"),
        "java.util.UUID" => literal(Uuid, "mostSigBits leastSigBits"),
        "java.util.regex.Pattern" => literal(AsItIs, "pattern"),

        "java.util.Date" | "java.sql.Date" | "java.sql.Time" | "java.sql.Timestamp" => {
            literal(Date, "fastTime cdate nanos?")
        }
        _ if names.contains(&"sun.util.calendar.CalendarDate") => value(Form::Boxed, "normalized"),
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

        "kotlin.Pair" if kotlin => value(Form::Pair, "first second"),
        "kotlin.Triple" if kotlin => value(Form::Holder, "first second third"),
        name => match name.strip_prefix("java.util.")?.trim_start_matches("concurrent.atomic.") {
            "Optional" | "OptionalInt" | "OptionalLong" | "OptionalDouble" => value(Form::Optional, "isPresent? value"),
            "AtomicInteger" | "AtomicLong" | "AtomicReference" => mutable(value(Form::Holder, "value")),
            "AtomicBoolean" => mutable(value(Form::Holder, "value!")),
            "AbstractMap$SimpleEntry" | "AbstractMap$SimpleImmutableEntry" | "KeyValueHolder" if jdk => {
                value(Form::Pair, "key value")
            }
            "HashMap$Node" | "LinkedHashMap$Entry" | "TreeMap$Entry" if jdk => value(Form::Pair, "key value"),
            _ => return None,
        },
    })
}

/// The objects of Kotlin's coroutine machinery that the recorder has to recognise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CoroutineRole {
    /// A suspend function's continuation, or a suspend lambda.
    StateMachine,
    /// `COROUTINE_SUSPENDED`.
    Suspension,
    /// The result with which a continuation is given an exception.
    Failure,
    Unit,
}

impl CoroutineRole {
    /// Takes the names of a class and its supertypes.
    pub(super) fn of(names: &[&str]) -> Option<Self> {
        names.iter().find_map(|name| match *name {
            "kotlin.coroutines.jvm.internal.BaseContinuationImpl" => Some(Self::StateMachine),
            "kotlin.coroutines.intrinsics.CoroutineSingletons" => Some(Self::Suspension),
            "kotlin.Result$Failure" => Some(Self::Failure),
            "kotlin.Unit" => Some(Self::Unit),
            _ => None,
        })
    }

    /// Of a suspend lambda's fields, the program knows only what it has captured.
    pub(super) fn is_captured(field: &Field) -> bool {
        field.name.strip_prefix('$').is_some_and(|name| !name.contains('$'))
    }
}
