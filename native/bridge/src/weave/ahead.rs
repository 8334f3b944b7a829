//! Takes up classes that `calltape weave` has woven, and keeps originals for it.

use std::collections::HashMap;
use std::fs;
use std::io::Write;

use calltape_format::definition::{Lack, Note, NoteKind};
use calltape_recorder::cannot_write;
use calltape_weaving::Weaving;
use calltape_weaving::tables::{COLLECTED, FIRST_ID, FieldTable, Tables};

use super::Weaver;
use crate::catalog::Sites;
use crate::java::Inspector;
use crate::say::say;

const _: () = assert!(Sites::STRAY.0 + 1 == FIRST_ID);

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

pub fn register(weaver: &Weaver, tables: Tables) {
    let is_late = |given: &&String| {
        !tables.options.contains(given) && given.split('=').next().is_some_and(|name| FIXED_BY_WEAVING.contains(&name))
    };
    for given in weaver.catalog.options.given.iter().filter(is_late) {
        say(&format!("{given} is ignored: it is for `calltape weave` or the agent"));
    }
    tables.losses.into_iter().for_each(|loss| weaver.catalog.notes.add(Note::of_loss(Lack::Code, loss)));
    let window = weaver.gate.window();
    for class in tables.classes {
        // So that patterns count as matched, as they would when the class loads.
        weaver.catalog.classes.choose(weaver.catalog.options, &class.name, "", "");
        weaver.catalog.classes.remember(class.name, class.is_own, !class.weaving.is_empty());
        if let Some(Weaving { class, losses, remarks, sites, members, .. }) =
            Weaving::parse_facts(&class.weaving, class.is_own)
        {
            losses.into_iter().for_each(|loss| weaver.catalog.notes.add(Note::of_loss(Lack::Code, loss)));
            remarks.into_iter().for_each(|remark| weaver.catalog.notes.note(NoteKind::Remark, remark));
            weaver.catalog.takers.add_class(&weaver.catalog.options.secrets, &class.name, &sites);
            weaver.catalog.classes.remember_members(&class.name, members);
            if let Inspector::Mirror(mirror) = weaver.catalog.inspector {
                mirror.note_methods(&class.name, &sites);
            }
            sites.iter().for_each(|site| _ = weaver.may_start(&window, &class.name, site));
            Sites::add(class, sites);
        }
    }
}

/// For the option `collect`. A class's name is the application's to choose, so it must not lead out of the directory.
pub fn collect(weaver: &Weaver, class: &str, is_own: bool, class_file: &[u8]) {
    let Some(directory) = &weaver.collect_directory else { return };
    let write = || {
        let (path, list) = (directory.join(format!("{}.class", class.replace('.', "/"))), directory.join(COLLECTED));
        [&path, &list].into_iter().try_for_each(|file| fs::create_dir_all(file.parent().unwrap_or(file)))?;
        fs::write(path, class_file)?;
        let line = if is_own { format!("{class}\n") } else { String::new() };
        fs::File::options().append(true).create(true).open(list)?.write_all(line.as_bytes())
    };
    let is_plain = class.split('.').all(|part| !part.is_empty() && !part.contains(['\\', ':']));
    if let Some(Err(error)) = is_plain.then(write) {
        weaver
            .catalog
            .notes
            .loss(Lack::Code, format!("classes are not collected: {}", cannot_write(directory, &error)));
    }
}
