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

const JNI_CONFIGURATION: &str = "META-INF/native-image/dev.calltape/calltape-tables/jni-config.json";
/// Libraries whose collections, tuples and continuations are read by their fields.
const READ_BY_FIELD: [&str; 2] = ["kotlin.", "kotlinx.coroutines."];

pub fn write(path: &Path, tables: &Tables, choices: &Choices) -> Result<()> {
    let mut jar = ZipWriter::new(BufWriter::new(File::create_new(path)?));
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default()).system(System::Dos);
    jar.start_file(RESOURCE, options)?;
    jar.write_all(&tables.to_bytes())?;
    jar.start_file(JNI_CONFIGURATION, options)?;
    jar.write_all(&serde_json::to_vec_pretty(&jni_configuration(tables, choices))?)?;
    Ok(jar.finish()?.flush()?)
}

/// An image lets JNI read only the fields that it was told of. The conditions keep unused classes out of it.
fn jni_configuration(tables: &Tables, choices: &Choices) -> Vec<Value> {
    let is_read = |class: &str| choices.records_fields(class) || READ_BY_FIELD.iter().any(|it| class.starts_with(it));
    let mut fields = BTreeMap::<_, BTreeSet<_>>::new();
    for class in tables.classes.iter().filter(|class| !class.fields.is_empty() && is_read(&class.name)) {
        fields.entry(&class.name).or_default().extend(class.fields.iter().map(|field| &field.name));
    }
    let entry = |(class, fields): (_, BTreeSet<_>)| {
        let fields: Vec<_> = fields.into_iter().map(|name| json!({ "name": name })).collect();
        json!({ "condition": { "typeReachable": class }, "name": class, "fields": fields })
    };
    fields.into_iter().map(entry).collect()
}
