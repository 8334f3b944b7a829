//! The one table of options. It drives parsing, `calltape run --help` and `docs/options.md`.

use crate::flight::{address, sample};
use crate::quantities::{count, duration, duration_with_unit, limit, optional, size};
use crate::secrets::secret_names;
use crate::words::{choice, did_you_mean, is_none, list, switch, unquoted};
use crate::{Budget, ClassSet, Collections, Keep, Matcher, Options, Rerun, Start, Syntax, Token, Triggers};

const MAX_ITEMS: u64 = 10_000;
const MAX_STRING_LENGTH: u64 = 100_000;
const MAX_FIELD_DEPTH: u64 = 8;
const MAX_DUMPS: u64 = 10_000;
const MAX_STACK_FACTOR: u64 = 1024;

pub struct OptionSpec {
    pub name: &'static str,
    /// What its value is called in help: a plural for a list.
    pub value_name: &'static str,
    pub default: &'static str,
    pub help: &'static str,
    parse: fn(&mut Options, &str) -> Result<(), String>,
}

impl OptionSpec {
    /// Finds an option whatever the case, and whichever of `-`, `_` and `.` parts its words.
    pub fn named(name: &str) -> Option<&'static OptionSpec> {
        let letters = |name: &str| name.to_ascii_lowercase().replace(['-', '_', '.'], "");
        let name = letters(name);
        let name = name.strip_prefix("calltape").unwrap_or(&name);
        TABLE.iter().find(|spec| letters(spec.name) == name)
    }

    /// A switch with no value is true.
    pub fn is_switch(&self) -> bool {
        self.value_name == SWITCH
    }

    /// Its value must never be shown or stored.
    pub fn is_secret(&self) -> bool {
        self.value_name == SECRET
    }

    /// Whether the value names a file or directory from the working directory.
    pub fn is_relative_path(&self, value: &str) -> bool {
        let is_path = match self.name {
            "cache" => matches!(cache(value), Ok(Some(Some(_)))),
            // A bare name is looked for on the PATH.
            "command" => value.contains('/'),
            _ => ["PATH", "DIR"].contains(&self.value_name),
        };
        is_path && !value.is_empty() && !value.starts_with('~') && std::path::Path::new(value).is_relative()
    }

    /// Its value is a comma-separated list.
    pub fn is_list(&self) -> bool {
        self.value_name.ends_with('S')
    }

    /// The error says what was expected. Any option but a switch takes an empty value for its default.
    pub fn apply(&self, options: &mut Options, value: &str) -> Result<(), String> {
        let value = unquoted(value);
        if value.is_empty() && !self.is_switch() { Ok(()) } else { (self.parse)(options, value) }
    }
}

const SWITCH: &str = "BOOL";
const SECRET: &str = "TOKEN";

macro_rules! table {
    ($($name:literal, $value_name:expr, $default:literal, $field:ident = $parse:expr, $help:literal;)*) => {
        pub static TABLE: &[OptionSpec] = &[$(OptionSpec {
            name: $name,
            value_name: $value_name,
            default: $default,
            help: $help,
            parse: |options, text| $parse(text).map(|value| options.$field = value),
        }),*];
    };
}

table! {
    "file", "PATH", "a fresh name in the working directory", file = path,
        "The tape. `~` is the home directory, `%p` the process id and `%t` the time.";
    "methods", "METHODS", "`main`", methods = methods,
        "Start methods: each call of one is recorded with every call under it.";
    "requests", SWITCH, "true unless `methods` is set", requests = |text| switch(text).map(Some),
        "Record each request that a server serves, with its method, path and status.";
    "threads", "NAMES", "all", threads = threads,
        "The threads on which a start method begins a recording. A test is recorded on any.";
    "start", "WHEN", "`default`", start = start,
        "When recordings may start: `default` at once, `delay:N` after N seconds, `api` not until told.";
    "follow-async", SWITCH, "true", follow_async = switch,
        "Record the work that a recording hands to other threads and coroutines.";
    "propagate", SWITCH, "false", propagate = switch,
        "Add a `traceparent` header to the requests that a recording sends with the JDK's `HttpClient`.";
    "off", SWITCH, "false", off = switch,
        "The agent does nothing.";
    "quiet", SWITCH, "false", quiet = switch,
        "Do not say where the tape is. Problems are still reported.";
    "packages", "PACKAGES", "all but the JDK", packages = packages,
        "Weave only these packages and their subpackages.";
    "exclude-packages", "PACKAGES", "none", exclude_packages = packages,
        "Do not weave these packages and their subpackages.";
    "exclude-types", "TYPES", "none", exclude_types = types,
        "Do not weave these classes.";
    "exclude-methods", "METHODS", "none", exclude_methods = methods,
        "Leave these methods out of trees. What they call stays in.";
    "own-packages", "PACKAGES", "detected", own_packages = packages,
        "Further packages that count as your own. It does not change what is woven.";
    "own-jars", "JARS:…", "none", own_jars = path,
        "Jars whose classes count as your own, written as a class path.";
    "record-constructors", SWITCH, "true", constructors = switch,
        "Record constructors.";
    "record-lambdas", SWITCH, "true", lambdas = switch,
        "Record the bodies of lambdas.";
    "record-static-blocks", SWITCH, "true", static_blocks = switch,
        "Record static initialisers.";
    "record-timestamps", SWITCH, "true", timestamps = switch,
        "Record when each call starts and ends.";
    "record-values", SWITCH, "true", values = switch,
        "Record values. Without it a tape has calls, times and the types of exceptions.";
    "record-identity", SWITCH, "true", identity = switch,
        "Record the identity hashes of objects. Taking them can change the order of a `HashSet`.";
    "record-arrays", SWITCH, "true", arrays = switch,
        "Record the contents of arrays.";
    "record-arrays.max-items", "N", "10", max_array_items = |text| items(text).map(Some),
        "Items kept of an array, up to 10,000. Until it is set, `byte[]` and `char[]` are cut like strings.";
    "record-collections", "KINDS", "`JDK,KT`", collections = collections,
        "Whose collections and maps to read: `JDK`, `KT` (Kotlin's), `NONE`, or `ALL`, which runs application code.";
    "record-collections.max-items", "N", "10", max_collection_items = items,
        "Items kept of a collection or map, up to 10,000.";
    "recorder.max-string-length", "N", "200", max_string_length = |text| small(text, 0, MAX_STRING_LENGTH),
        "Characters kept of a string, up to 100,000. Exception messages and SQL get at least 8,192.";
    "record-fields", "TYPES", "`own`", fields = class_set,
        "The classes whose field values and field writes are recorded: patterns, `own`, or `none`.";
    "record-fields.depth", "N", "1", field_depth = |text| small(text, 1, MAX_FIELD_DEPTH),
        "How many levels of such objects are read, up to 8.";
    "record-lines", "TYPES", "`own`; `none` after `attach`", lines = class_set,
        "The classes whose lines, branches and locals are recorded: patterns, `own`, or `none`. There are none with `threshold`.";
    "print-types", "TYPES", "none", print_types = types,
        "Types recorded by their `toString()`, which runs application code.";
    "redact", "WORDS", "the built-in words", secrets = secret_names,
        "Further words that mark a name as a secret's. `-word` drops a built-in one, and `none` hides nothing at all.";
    "cache", "DIR", "`calltape` in the user's cache directory", cache = cache,
        "Where woven classes are kept between runs, or `off`.";
    "collect", "DIR", "none", collect = path,
        "Save the original of each class that is woven here, generated ones too, as input to `calltape weave`.";
    "native-dir", "DIR", "`calltape` in the user's cache directory", native_dir = path,
        "Where the native library is unpacked. Programs must be allowed to run from there.";
    "budget", "N", "in tests 50, and 20 for libraries; elsewhere none", budget = Budget::parse,
        "In each test or recording, record this many calls of a method and only count the rest; or `none`.";
    "max-depth", "N", "none", max_depth = limit,
        "Leave out calls nested deeper than this. A start method has depth 1.";
    "max-calls", "N", "none", max_calls = limit,
        "Leave out the calls of a recording after this many.";
    "max-file-size", "SIZE", "10 GiB", max_file_bytes = size,
        "Stop recording when the tape reaches this size.";
    "max-size", "SIZE", "none; 64 MiB with `disk=false` or `dump-on`", max_bytes = size,
        "Stay within this size by dropping the oldest calls, but for those of failed tests.";
    "max-age", "TIME", "none", max_age = |text| optional(text, duration),
        "Drop calls that are older than this, but for those of failed tests.";
    "disk", SWITCH, "true", disk = switch,
        "With `false` the tape is kept in memory, and only a dump writes a file.";
    "keep", "CONDITIONS", "`all`", keep = Keep::parse,
        "Keep only recordings that meet one of these: `slow:200ms`, `threw`, `threw:TYPE`, `caught`, `caught:TYPE`, `status:5xx`.";
    "threshold", "TIME", "none", threshold = |text| optional(text, duration_with_unit),
        "Leave out calls that return sooner than this, such as `1ms`, and keep their count.";
    "sample", "N", "1", sample = sample,
        "Record one in this many calls of start methods.";
    "jfr", SWITCH, "false", jfr = switch,
        "Run the JDK's flight recorder too, and put GC pauses, lock waits, I/O and samples on the tape.";
    "start-on", "TRIGGERS", "none", start_on = Triggers::to_start,
        "Keep no recording until one of these happens: `exception:TYPE`, `caught:TYPE`, `status:5xx`, `slow:2s`, `heap:80%`.";
    "start-on.duration", "TIME", "`1m`", start_on_duration = |text| optional(text, duration),
        "For how long recordings are kept after such a trigger, or `none` for no end.";
    "dump-on", "TRIGGERS", "none", dump_on = Triggers::to_dump,
        "Dump beside `file` when one of these happens: `exception:TYPE`, `caught:TYPE`, `status:5xx`, `slow:2s`, `heap:80%`, `exit`.";
    "max-dumps", "N", "10", max_dumps = |text| count(text, 1..=MAX_DUMPS),
        "The most dumps that triggers write, not counting the one at exit.";
    "trigger-interval", "TIME", "`1m`", trigger_interval = |text| optional(text, duration).map(Option::unwrap_or_default),
        "The least time between two starts, or two dumps, that triggers cause.";
    "control", SWITCH, "true", control = switch,
        "Take commands such as `calltape dump` from the JVM's own user, over a local socket.";
    "control-address", "HOST:PORT", "none", control_address = address,
        "Take them over TCP too. It needs a token, and is not encrypted.";
    "control-token", SECRET, "none", control_token = |text| Token::parse(text).map(Some),
        "That token, of at least 16 characters. Other users can see a command line: prefer the file.";
    "control-token-file", "PATH", "none", control_token_file = path,
        "A file that holds the token.";
    "tests", SWITCH, "false", tests = switch,
        "Record each test, in place of `main`, and leave the test framework out. It needs `calltape-junit.jar`.";
    "keep-tapes", "WHICH", "`all`", keeps_only_failed = |text| choice(text, &[("all", false), ("failed", true)]),
        "With `failed` and `tests`, a JVM whose tests are known to have passed removes its tape.";
    "rerun", "TEST", "none", rerun = |text| Rerun::parse(text).map(Some),
        "Run only `CLASS#METHOD` or `CLASS`, with no budget, and keep the tape. A failed test prints the value.";
    "task", "NAME", "none", task = |text: &str| Ok::<_, String>(text.to_owned()),
        "The build's task that has started this JVM, which `rerun` names. The Gradle plugin and the Maven extension set it.";
    "command", "PATH", "the distribution's", command = path,
        "The `calltape` command that a failed test prints, and that the Java library reads tapes with.";
    "stack-factor", "N", "64", stack_factor = |text| count(text, 1..=MAX_STACK_FACTOR),
        "Where Calltape starts the JVM, threads get this many times their stack, since woven methods need more.";
}

/// The table as `docs/options.md` has it.
pub fn markdown_table() -> String {
    let rows = TABLE.iter().map(|spec| format!("| `{}` | {} | {} |\n", spec.name, spec.default, spec.help));
    "| Name | Default | Meaning |\n|---|---|---|\n".to_owned() + &rows.collect::<String>()
}

fn path(text: &str) -> Result<Option<String>, String> {
    Ok(Some(text.to_owned()))
}

fn cache(text: &str) -> Result<Option<Option<String>>, String> {
    Ok(match switch(text) {
        Ok(on) => on.then_some(None),
        Err(_) => (!is_none(text)).then(|| Some(text.to_owned())),
    })
}

fn methods(text: &str) -> Result<Matcher, String> {
    Matcher::parse(text, Syntax::Methods)
}

fn threads(text: &str) -> Result<Matcher, String> {
    Matcher::parse(if text.eq_ignore_ascii_case("all") { "" } else { text }, Syntax::Threads)
}

fn packages(text: &str) -> Result<Matcher, String> {
    Matcher::parse(if is_none(text) { "" } else { text }, Syntax::Packages)
}

fn types(text: &str) -> Result<Matcher, String> {
    Matcher::parse(if is_none(text) { "" } else { text }, Syntax::Types)
}

fn items(text: &str) -> Result<usize, String> {
    small(text, 0, MAX_ITEMS)
}

fn small(text: &str, least: u64, most: u64) -> Result<usize, String> {
    count(text, least..=most).map(|count| count as usize)
}

fn start(text: &str) -> Result<Start, String> {
    let (word, argument) = text.split_once([':', '=']).unwrap_or((text, ""));
    match word.trim().to_ascii_lowercase().as_str() {
        "default" => Ok(Start::AtOnce),
        "delay" => duration(argument).map(Start::After),
        "api" => Ok(Start::Api),
        _ => Err(did_you_mean(text, ["default", "delay:N", "api"].into_iter())),
    }
}

fn collections(text: &str) -> Result<Collections, String> {
    const fn of(jdk: bool, kotlin: bool, others: bool) -> Collections {
        Collections { jdk, kotlin, others }
    }
    const KINDS: [(&str, Collections); 8] = [
        ("JDK", of(true, false, false)),
        ("KT", of(false, true, false)),
        ("ALL", of(true, true, true)),
        ("NONE", of(false, false, false)),
        ("JAVA", of(true, false, false)),
        ("KOTLIN", of(false, true, false)),
        ("true", of(true, true, false)),
        ("false", of(false, false, false)),
    ];
    list(text).try_fold(of(false, false, false), |all, kind| {
        choice(kind, &KINDS).map(|kind| of(all.jdk | kind.jdk, all.kotlin | kind.kotlin, all.others | kind.others))
    })
}

fn class_set(text: &str) -> Result<ClassSet, String> {
    let (own, patterns): (Vec<_>, Vec<_>) = list(text).partition(|item| item.eq_ignore_ascii_case("own"));
    Ok(match switch(text) {
        _ if is_none(text) => ClassSet::None,
        _ if patterns.is_empty() => ClassSet::Own,
        Ok(true) => ClassSet::Own,
        _ => ClassSet::Listed { types: types(&patterns.join(","))?, own: !own.is_empty() },
    })
}
