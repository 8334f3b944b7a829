//! A Parquet table with a row for each call.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::Exporter;
use super::exporter::each_row;
use crate::render::{Detail, Renderer};
use crate::{Filter, Item, Outcome, Reader, span};

/// The columns stand in the order in which [`Table::flush`] writes them: texts, numbers, and flags.
const SCHEMA: &str = "message call {
    optional binary tape (STRING);
    optional binary id (STRING);
    optional binary parent (STRING);
    optional binary thread (STRING);
    optional binary test (STRING);
    optional binary class (STRING);
    optional binary method (STRING);
    optional binary descriptor (STRING);
    optional binary outcome (STRING);
    optional binary this (STRING);
    optional binary args (STRING);
    optional binary result (STRING);
    optional binary thrown (STRING);
    required int64 recording;
    required int64 call;
    required int64 depth;
    required int64 calls;
    required int64 started (TIMESTAMP(MICROS, true));
    required int64 start_ns;
    required int64 duration_ns;
    required boolean own;
    required boolean late;
}";
/// A row group is held in memory until it has about this many bytes.
const GROUP_BYTES: usize = 48 << 20;
/// What a text costs in memory besides its characters.
const TEXT_OVERHEAD: usize = 80;

#[derive(Default)]
struct Group {
    /// For each column, the texts that are present, and for each row whether its text is.
    texts: [(Vec<ByteArray>, Vec<i16>); 13],
    numbers: [Vec<i64>; 7],
    flags: [Vec<bool>; 2],
    bytes: usize,
}

pub(super) struct Table<W: Write + Send> {
    writer: SerializedFileWriter<W>,
    group: Group,
}

impl<W: Write + Send> Table<W> {
    pub fn new(out: W) -> io::Result<Self> {
        let properties = Arc::new(WriterProperties::builder().set_compression(Compression::SNAPPY).build());
        Ok(Table {
            writer: SerializedFileWriter::new(out, Arc::new(parse_message_type(SCHEMA)?), properties)?,
            group: Group::default(),
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        let Group { texts, numbers, flags, .. } = std::mem::take(&mut self.group);
        let (mut group, mut index) = (self.writer.next_row_group()?, 0);
        while let Some(mut column) = group.next_column()? {
            match (texts.get(index), numbers.get(index.wrapping_sub(texts.len()))) {
                (Some((texts, presence)), _) => {
                    column.typed::<ByteArrayType>().write_batch(texts, Some(presence), None)?
                }
                (_, Some(numbers)) => column.typed::<Int64Type>().write_batch(numbers, None, None)?,
                _ => column.typed::<BoolType>().write_batch(&flags[index - texts.len() - numbers.len()], None, None)?,
            };
            column.close()?;
            index += 1;
        }
        Ok(group.close().map(drop)?)
    }
}

impl<W: Write + Send> Exporter for Table<W> {
    fn add(&mut self, reader: &Reader, filter: &Filter) -> io::Result<u64> {
        let (definitions, process) = (reader.definitions(), &reader.definitions().process);
        let tape = reader.name.clone().unwrap_or_else(|| format!("{}-{}", process.main_class, process.pid));
        let mut top_depth = 0;
        each_row(reader, filter, |row| {
            let Item::Call(call) = &row.item else { return Ok(()) };
            if row.level == 0 {
                let above = if call.recording.link.is_some() { reader.ancestors(call)?.len() as u64 } else { 0 };
                top_depth = if above > 0 { above + 1 } else { (call.depth + 1 - call.recording.top_depth()).into() };
            }
            let text = |value| Renderer(definitions).text(value, Detail::Full);
            let (method, (receiver, arguments), outcome) =
                (call.method(definitions), call.inputs(definitions), call.outcome());
            let texts = [
                Some(tape.clone()),
                Some(reader.id(call.id)),
                row.parent.map(|parent| reader.id(parent)),
                Some(reader.thread_of(call)?.to_string()),
                reader.span_around(call.id).map(span::label),
                Some(method.class.clone()),
                Some(method.name.clone()),
                Some(method.descriptor.clone()),
                Some(outcome.name().to_owned()),
                receiver.as_ref().map(text),
                Some(arguments.iter().map(|argument| text(&argument.value)).collect::<Vec<_>>().join(", ")),
                if let Outcome::Returned(Some(value)) = &outcome { Some(text(value)) } else { None },
                if let Outcome::Threw(exception) = &outcome { Some(text(exception)) } else { None },
            ];
            for (text, (present, presence)) in texts.into_iter().zip(&mut self.group.texts) {
                presence.push(text.is_some().into());
                self.group.bytes += text.as_ref().map_or(0, |text| text.len() + TEXT_OVERHEAD);
                present.extend(text.map(|text| ByteArray::from(text.into_bytes())));
            }
            let started_us = call.start_ns.saturating_add_signed(process.started_unix_ns) / 1000;
            let numbers = [
                reader.root_of(call.id.recording)?.0,
                call.id.number,
                top_depth + row.level as u64,
                call.calls,
                started_us,
                call.start_ns,
                call.duration_ns,
            ];
            numbers.into_iter().zip(&mut self.group.numbers).for_each(|(number, column)| column.push(number as i64));
            [method.own, call.is_late()]
                .into_iter()
                .zip(&mut self.group.flags)
                .for_each(|(flag, column)| column.push(flag));
            if self.group.bytes >= GROUP_BYTES { self.flush() } else { Ok(()) }
        })
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        if !self.group.flags[0].is_empty() {
            self.flush()?;
        }
        self.writer.into_inner()?.flush()
    }
}
