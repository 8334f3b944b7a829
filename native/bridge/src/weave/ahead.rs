//! Takes up classes that `calltape weave` has woven, and keeps originals for it.

use calltape_recorder::cannot_write;
use std::collections::HashMap;
use std::fs;
use std::io::Write;

use calltape_format::definition::{Lack, Note, NoteKind};

use calltape_weaving::Weaving;
use calltape_weaving::tables::{COLLECTED, FIRST_ID, FieldTable, Tables};

use super::Sites;
use crate::launch::Launch;
use crate::say::say;
use crate::session::Session;

const _: () = assert!(Sites::EVENT.0 + 1 == FIRST_ID);

/// These decide what is woven.
pub const FIXED_BY_WEAVING: [&str; 9] = [
    "packages",
    "exclude-packages",
    "exclude-types",
    "own-packages",
    "own-jars",
    "record-constructors",
    "record-lambdas",
    "record-static-blocks",
    "collect",
];

/// The options that `weave` was given become defaults. Under the agent there are no tables, which gives empty ones.
pub fn take_up(bytes: Option<&[u8]>, launch: &mut Launch) -> Result<Tables, String> {
    let Some(bytes) = bytes else { return Ok(Tables::default()) };
    let tables = Tables::parse(bytes).ok_or("the tables that `calltape weave` wrote are damaged")?;
    if tables.version != env!("CARGO_PKG_VERSION") {
        return Err(format!("the classes were woven by Calltape {}; weave them again", tables.version));
    }
    let defaults = tables.options.iter().filter_map(|setting| setting.split_once('='));
    launch.properties.splice(..0, defaults.map(|(name, value)| (format!("calltape.{name}"), value.to_owned())));
    if launch.main_class.is_empty() {
        launch.main_class.clone_from(&tables.main_class);
    }
    Ok(tables)
}

pub fn take_fields(tables: &mut Tables) -> HashMap<String, Vec<FieldTable>> {
    let mut fields = HashMap::<_, Vec<FieldTable>>::new();
    for class in &mut tables.classes {
        // Of a multi-release class, only the fields of the version that is loaded will be found.
        let known = fields.entry(class.name.clone()).or_default();
        class.fields.retain(|field| !known.contains(field));
        known.append(&mut class.fields);
    }
    fields
}

pub fn register(session: &Session, tables: Tables) {
    let is_late = |given: &&String| {
        !tables.options.contains(given) && given.split('=').next().is_some_and(|name| FIXED_BY_WEAVING.contains(&name))
    };
    for given in session.options.given.iter().filter(is_late) {
        say(&format!("{given} is ignored: it is for `calltape weave` or the agent"));
    }
    tables.losses.into_iter().for_each(|loss| session.add_note(Note::of_loss(Lack::Code, loss)));
    let window = session.gate.window();
    for class in tables.classes {
        // So that patterns count as matched, as they would when the class loads.
        session.classes.choose(&session.options, &class.name, "", "");
        session.classes.remember(class.name, class.is_own, !class.weaving.is_empty());
        if let Some(Weaving { class, losses, remarks, sites, .. }) = Weaving::parse_facts(&class.weaving, class.is_own)
        {
            losses.into_iter().for_each(|loss| session.add_note(Note::of_loss(Lack::Code, loss)));
            remarks.into_iter().for_each(|remark| session.note(NoteKind::Remark, remark));
            sites.iter().for_each(|site| _ = super::may_start(session, &window, &class.name, site));
            Sites::add(class, sites);
        }
    }
}

/// For the option `collect`. A class's name is the application's to choose, so it must not lead out of the directory.
pub fn collect(session: &Session, class: &str, is_own: bool, class_file: &[u8]) {
    let Some(directory) = &session.collect_directory else { return };
    let write = || {
        let (path, list) = (directory.join(format!("{}.class", class.replace('.', "/"))), directory.join(COLLECTED));
        [&path, &list].into_iter().try_for_each(|file| fs::create_dir_all(file.parent().unwrap_or(file)))?;
        fs::write(path, class_file)?;
        let line = if is_own { format!("{class}\n") } else { String::new() };
        fs::File::options().append(true).create(true).open(list)?.write_all(line.as_bytes())
    };
    let is_plain = class.split('.').all(|part| !part.is_empty() && !part.contains(['\\', ':']));
    if let Some(Err(error)) = is_plain.then(write) {
        session.note_loss(Lack::Code, format!("classes are not collected: {}", cannot_write(directory, &error)));
    }
}
