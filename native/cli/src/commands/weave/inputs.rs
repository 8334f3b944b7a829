//! A first look at the inputs: what kind each is, and which class starts the program.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use calltape_weaving::tables::{COLLECTED, RESOURCE};

use super::container::Container;
use super::entries::{MANIFEST, attribute, class_at, is_nested_class, is_nested_library};
use crate::terminal::output::warn;

pub enum Kind {
    Jar {
        main_class: Option<String>,
    },
    /// Spring Boot's: a launcher's classes, with the application and its libraries nested inside.
    Launched {
        launcher: String,
        start_class: String,
    },
    Directory,
    /// What the agent's `collect` has saved.
    Collected {
        own_classes: HashSet<String>,
    },
}

pub struct Input {
    /// As it was given.
    pub path: PathBuf,
    pub real_path: PathBuf,
    pub kind: Kind,
    /// Each class's name and where it lies, as `Classes::choose` takes that.
    pub classes: Vec<(String, String)>,
}

impl Input {
    /// One that is given twice counts once.
    pub fn survey_all(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let mut inputs = Vec::<Input>::new();
        for path in paths {
            let input = Input::survey(path).with_context(|| format!("cannot weave {}", path.display()))?;
            if inputs.iter().all(|earlier| earlier.real_path != input.real_path) {
                inputs.push(input);
            }
        }
        Ok(inputs)
    }

    fn survey(path: &Path) -> Result<Self> {
        let mut container = Container::open(path)?;
        let has_tables = container.names.iter().any(|name| name == RESOURCE);
        ensure!(!has_tables, "calltape weave has written it; weave the original jars and directories, all in one run");
        let (kind, real_path) = (Kind::of(&mut container)?, calltape_system::canonicalize(path)?);
        let location = match kind {
            Kind::Collected { .. } => String::new(),
            _ => {
                let end = if container.is_directory() { "/" } else { "" };
                format!("file:{}{end}", real_path.to_string_lossy().replace('%', "%25"))
            }
        };

        let mut classes = Vec::new();
        for index in 0..container.names.len() {
            let name = &container.names[index];
            if is_nested_library(name) {
                let nested = container.nested(index)?.names.into_iter();
                classes.extend(nested.filter_map(|name| Some((class_at(&name)?, String::new()))));
            } else if !kind.is_launchers(name) {
                classes.extend(class_at(name).map(|class| (class, location.clone())));
            }
        }
        Ok(Input { path: path.to_owned(), real_path, kind, classes })
    }

    pub fn is_collected(&self) -> bool {
        matches!(self.kind, Kind::Collected { .. })
    }
}

impl Kind {
    fn of(container: &mut Container) -> Result<Self> {
        if let Some(own_classes) = container.text(COLLECTED)? {
            return Ok(Kind::Collected { own_classes: own_classes.lines().map(String::from).collect() });
        }
        let manifest = container.text(MANIFEST)?.unwrap_or_default();
        let class = |name| attribute(&manifest, name).map(|class| class.replace('/', "."));
        let has_nested_classes = container.names.iter().any(|name| is_nested_class(name));
        Ok(match (class("Main-Class"), class("Start-Class")) {
            (Some(launcher), Some(start_class)) if has_nested_classes => Kind::Launched { launcher, start_class },
            _ if container.is_directory() => Kind::Directory,
            (main_class, _) => Kind::Jar { main_class },
        })
    }

    /// A launcher is not woven, or its `main` would be the start method.
    pub fn is_launchers(&self, entry: &str) -> bool {
        matches!(self, Kind::Launched { .. }) && !is_nested_class(entry)
    }
}

/// Libraries have a `Main-Class` too, so the first counts, and none that comes after a directory of own classes.
pub fn declared_main_class(inputs: &[Input]) -> Option<String> {
    let leading_jars = inputs.iter().take_while(|input| !matches!(input.kind, Kind::Directory));
    let mut declared = leading_jars.enumerate().filter_map(|(at, input)| match &input.kind {
        Kind::Jar { main_class: Some(class) } | Kind::Launched { start_class: class, .. } => Some((at, input, class)),
        _ => None,
    });
    let (at, input, class) = declared.next()?;
    if !inputs[..at].iter().all(Input::is_collected) {
        let jar = input.path.display();
        warn(&format!("{class} is taken for the main class, as {jar} says; if that is a library, give --main-class"));
    }
    Some(class.clone())
}
