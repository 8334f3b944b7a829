//! The jar with the runtime's tables, and with what GraalVM must be told of the woven classes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use calltape_weaving::tables::{RESOURCE, Tables};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipWriter};

use super::choices::Choices;
use super::program::Program;

const METADATA: &str = "META-INF/native-image/dev.calltape/calltape-tables";
/// Where the runtime's `CollectedClasses` looks.
const GENERATED: &str = "META-INF/calltape/generated";
const JDK_FIELDS: &str = include_str!("jdk_fields.txt");
/// Libraries whose collections, tuples and continuations are read by their fields.
const READ_BY_FIELD: [&str; 2] = ["kotlin.", "kotlinx.coroutines."];

type FieldsByClass<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

pub fn write(path: &Path, Program { tables, generated, .. }: &Program, choices: &Choices) -> Result<()> {
    let mut jar = ZipWriter::new(BufWriter::new(File::create_new(path)?));
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default()).system(System::Dos);
    jar.start_file(RESOURCE, options)?;
    jar.write_all(&tables.to_bytes())?;
    let by_checksum: BTreeMap<_, _> = generated.iter().map(|class| (crc32fast::hash(&class.original), class)).collect();
    for (checksum, class) in by_checksum {
        for (extension, bytes) in [("original", &class.original), ("woven", &class.woven)] {
            jar.start_file(format!("{GENERATED}/{checksum:x}.{extension}"), options)?;
            jar.write_all(bytes)?;
        }
    }
    // An image lets JNI read only the fields that it was told of. The JDK's have no table, so reflection lists them.
    let jdk = jdk_fields();
    let all = read_fields(tables, choices).into_iter().chain(jdk.clone()).collect();
    for (name, fields) in [("jni-config.json", all), ("reflect-config.json", jdk)] {
        jar.start_file(format!("{METADATA}/{name}"), options)?;
        jar.write_all(&serde_json::to_vec_pretty(&configuration(fields))?)?;
    }
    Ok(jar.finish()?.flush()?)
}

fn read_fields<'a>(tables: &'a Tables, choices: &Choices) -> FieldsByClass<'a> {
    let is_exception = |class: &str| class.ends_with("Exception") || class.ends_with("Error");
    let is_of_kotlin = |class: &str| READ_BY_FIELD.iter().any(|it| class.starts_with(it));
    let is_read = |class: &str| choices.records_fields(class) || is_exception(class) || is_of_kotlin(class);
    let mut fields = FieldsByClass::new();
    for class in tables.classes.iter().filter(|class| !class.fields.is_empty() && is_read(&class.name)) {
        fields.entry(&class.name).or_default().extend(class.fields.iter().map(|field| field.name.as_str()));
    }
    fields
}

fn jdk_fields() -> FieldsByClass<'static> {
    let classes = JDK_FIELDS.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    classes.map(|(class, fields)| (class, fields.split(' ').collect())).collect()
}

/// The conditions keep classes that the program does not use out of its image.
fn configuration(fields: FieldsByClass) -> Vec<Value> {
    let entry = |(class, fields): (_, BTreeSet<_>)| {
        let fields: Vec<_> = fields.into_iter().map(|name| json!({ "name": name })).collect();
        json!({ "condition": { "typeReachable": class }, "name": class, "fields": fields })
    };
    fields.into_iter().map(entry).collect()
}
