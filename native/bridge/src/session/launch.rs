//! What the Java side knows at start-up.

use std::path::{Path, PathBuf};

use calltape_jvm::Jvmti;
use calltape_options::Options;
use calltape_weaving::tables::Tables;

use crate::say::say;

pub struct Launch {
    pub argument: String,
    pub properties: Vec<(String, String)>,
    pub main_class: String,
    /// Spring Boot's launcher, if the main class is started by it.
    pub launcher_class: String,
    pub agent_jar: String,
    pub build_id: String,
    pub cache_directory: PathBuf,
}

impl Launch {
    pub fn property(&self, name: &str) -> &str {
        self.properties.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    /// Under `LC_ALL=C`, Java has a stand-in for each byte of a property that is not ASCII. The JVM still has the bytes.
    pub fn restore_letters(&mut self, jvmti: Jvmti) {
        const STAND_INS: [char; 2] = ['?', char::REPLACEMENT_CHARACTER];
        for (name, value) in self.properties.iter_mut().filter(|(_, value)| value.contains(STAND_INS)) {
            let as_java_reads = |byte: u8| if byte.is_ascii() { char::from(byte) } else { '?' };
            // The application may have set another since.
            let is_same = |given: &String| given.bytes().map(as_java_reads).eq(value.replace(STAND_INS, "?").chars());
            if let Some(given) = jvmti.given_property(name).filter(is_same) {
                *value = given;
            }
        }
    }

    /// The options that `weave` was given become defaults. Under the agent there are no tables, which gives empty ones.
    pub fn take_up(&mut self, bytes: Option<&[u8]>) -> Result<Tables, String> {
        let Some(bytes) = bytes else { return Ok(Tables::default()) };
        let tables = Tables::parse(bytes).ok_or("the tables that `calltape weave` wrote are damaged")?;
        if tables.version != env!("CARGO_PKG_VERSION") {
            return Err(format!("the classes were woven by Calltape {}; weave them again", tables.version));
        }
        let defaults = tables.options.iter().filter_map(|setting| setting.split_once('='));
        self.properties.splice(..0, defaults.map(|(name, value)| (format!("calltape.{name}"), value.to_owned())));
        if self.main_class.is_empty() {
            self.main_class.clone_from(&tables.main_class);
        }
        Ok(tables)
    }

    /// A shell does not expand the `~` in `-Dcalltape.file=~/run.tape`. A user without a passwd entry has `?` for `user.home`.
    pub fn with_home(&self, path: &str) -> Result<PathBuf, String> {
        let Ok(rest) = Path::new(path).strip_prefix("~") else { return Ok(path.into()) };
        let homes = [std::env::var_os("HOME").unwrap_or_default().into(), PathBuf::from(self.property("user.home"))];
        let home = homes.into_iter().find(|home| home.is_absolute());
        home.map(|home| home.join(rest))
            .ok_or_else(|| format!("{path} names the home directory, but there is none (set HOME)"))
    }

    /// Of the cache of woven classes, if there is to be one.
    pub fn cache_root(&self, options: &Options) -> Option<PathBuf> {
        match options.cache.as_ref()? {
            Some(given) => self.with_home(given).inspect_err(|reason| say(reason)).ok(),
            None => Some(self.cache_directory.clone()).filter(|default| default.is_absolute()),
        }
    }

    pub fn class_path(&self) -> Vec<String> {
        let entries =
            ["java.class.path", "jdk.module.path"].into_iter().flat_map(|it| std::env::split_paths(self.property(it)));
        entries.filter_map(|entry| Some(std::path::absolute(entry).ok()?.display().to_string())).collect()
    }
}
