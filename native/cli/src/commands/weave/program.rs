//! Weaves the inputs one after the other, numbering their sites as it goes.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use calltape_format::ring::MAX_SUBJECT;
use calltape_weaving::tables::{COLLECTED, ClassTable, FIRST_ID, MAY_START, Tables};
use calltape_weaving::{SiteKind, Weaving, hooks};

use super::choices::Choices;
use super::container::{Changes, Container};
use super::entries::{class_at, is_nested_library, is_signature};
use super::inputs::{Input, Kind};
use super::weaver::{Answer, Weaver};
use crate::terminal::output::warn;

/// What became of one input.
#[derive(Default)]
pub struct Outcome {
    pub woven_classes: usize,
    pub own_classes: usize,
    pub module: Option<String>,
    /// Its own classes that have a `main` method.
    pub mains: Vec<String>,
}

/// A class that only `collect` saw.
pub struct Generated {
    pub original: Vec<u8>,
    pub woven: Vec<u8>,
}

pub struct Program<'a> {
    choices: &'a Choices<'a>,
    weaver: Weaver,
    next_id: u32,
    collected_classes: HashSet<String>,
    pub tables: Tables,
    pub generated: Vec<Generated>,
}

impl<'a> Program<'a> {
    pub fn new(choices: &'a Choices<'a>, weaver: Weaver, tables: Tables) -> Self {
        Program { choices, weaver, next_id: FIRST_ID, collected_classes: HashSet::new(), tables, generated: Vec::new() }
    }

    pub fn weave(&mut self, input: &Input, target: &Path) -> Result<Outcome> {
        let (mut container, mut outcome) = (Container::open(&input.path)?, Outcome::default());
        let changes = self.changes(&mut container, &input.kind, &input.path.to_string_lossy(), &mut outcome)?;
        container.copy_to(target, changes)?;
        Ok(outcome)
    }

    fn changes(
        &mut self,
        container: &mut Container,
        kind: &Kind,
        title: &str,
        outcome: &mut Outcome,
    ) -> Result<Changes> {
        let mut changes = Changes::new();
        for (index, entry) in container.names.clone().iter().enumerate() {
            let class = class_at(entry).filter(|_| !kind.is_launchers(entry));
            if matches!(kind, Kind::Collected { .. }) && !self.keeps_collected(entry, class.as_deref()) {
                changes.insert(index, None);
            } else if let Some(class) = class {
                let original = container.read(index)?;
                let woven = self.weave_class(&class, &original, outcome).with_context(|| entry.clone())?;
                if matches!(kind, Kind::Collected { .. }) {
                    self.generated.extend(woven.clone().map(|woven| Generated { original, woven }));
                }
                changes.extend(woven.map(|woven| (index, Some(woven))));
            } else if is_nested_library(entry) {
                let (mut library, title) = (container.nested(index)?, format!("{entry} in {title}"));
                let nested = self.changes(&mut library, &Kind::Jar { main_class: None }, &title, outcome)?;
                outcome.module = None;
                if !nested.is_empty() {
                    changes.insert(index, Some(library.copy_jar(Cursor::new(Vec::new()), nested)?.into_inner()));
                }
            }
        }
        let signatures: Vec<_> = (0..container.names.len()).filter(|&at| is_signature(&container.names[at])).collect();
        if !changes.is_empty() && !signatures.is_empty() {
            warn(&format!("{title} is signed; its woven copy is not, since weaving breaks the signature"));
            changes.extend(signatures.into_iter().map(|index| (index, None)));
        }
        Ok(changes)
    }

    /// Each class is kept once, and only if no other kind of input has it.
    fn keeps_collected(&mut self, entry: &str, class: Option<&str>) -> bool {
        match class {
            Some(class) => self.choices.is_only_collected(class) && self.collected_classes.insert(class.to_owned()),
            None => entry != COLLECTED && !entry.ends_with('/'),
        }
    }

    /// Returns nothing if the file stays as it is.
    fn weave_class(&mut self, class: &str, class_file: &[u8], outcome: &mut Outcome) -> Result<Option<Vec<u8>>> {
        let choices = self.choices;
        let (choice, hooks, is_own) = (choices.choice(class), hooks(choices.options, class), choices.is_own(class));
        let choice = choice.with_test_lines(class, class_file);
        let Answer { declared, redirected, weaving } =
            self.weaver.weave(class_file, choice, hooks, |owner| choices.options.records_fields_of(owner, false))?;
        let mut table = ClassTable { name: class.to_owned(), is_own, ..ClassTable::default() };
        if let Some(declared) = declared {
            ensure!(!declared.calls_probe, "it is woven already; weave the originals, all in one run");
            // No loader finds a class in a file of another name, so that is a resource.
            if declared.name != class {
                return Ok(None);
            }
            if !declared.module.is_empty() {
                outcome.module = Some(declared.module);
                return Ok(None);
            }
            outcome.mains.extend((is_own && declared.has_main).then_some(declared.name));
            table.fields = declared.fields;
        }
        let woven = match weaving {
            Ok(weaving) if weaving.is_empty() => None,
            Ok(weaving) => self.link(weaving, &mut table)?,
            Err(_) if choice.0 == 0 && hooks.is_empty() => None,
            Err(reason) => {
                self.tables.losses.push(format!("{class} is not recorded: {reason}"));
                self.tables.losses.last().inspect(|loss| warn(loss));
                None
            }
        };
        outcome.woven_classes += usize::from(woven.is_some());
        outcome.own_classes += usize::from(woven.is_some() && is_own);
        self.tables.classes.push(table);
        Ok(woven.or(redirected))
    }

    /// Fills in the ids, and leaves the rest of the weaving in the table.
    fn link(&mut self, mut bytes: Vec<u8>, table: &mut ClassTable) -> Result<Option<Vec<u8>>> {
        let Weaving { losses, sites, mut class_file, .. } =
            Weaving::parse(&bytes, table.is_own).context("the weaver is of another version than this command")?;
        losses.iter().for_each(|loss| warn(loss));
        for site in sites {
            ensure!(self.next_id < MAX_SUBJECT, "all method ids are taken; weave less with --packages");
            let id = self.next_id | if site.kind == SiteKind::Method { MAY_START } else { 0 };
            class_file[site.id_offset..][..4].copy_from_slice(&id.to_be_bytes());
            self.next_id += 1;
        }
        bytes.truncate(bytes.len() - class_file.len());
        bytes.shrink_to_fit();
        table.weaving = bytes;
        Ok((!class_file.is_empty()).then_some(class_file))
    }
}
