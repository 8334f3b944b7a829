//! Reads a tape in every way: the input as it is, and a sample tape that the input edits. The edits are made under the
//! checksums and the compression, which would keep a fuzzer from everything behind them.
#![no_main]

use calltape_format::testing::{append_chunk, unframed};
use calltape_format::{Tape, TapeHeader};
use calltape_query::questions::info::TapeInfo;
use calltape_query::questions::overview::overview;
use calltape_query::render::json::CallJson;
use calltape_query::render::{self, CallText, Detail};
use calltape_query::{Item, Reader, Walk};

const SAMPLE: &[u8] = include_bytes!("../format/tests/fixtures/version-1.tape");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // The first byte picks a chunk of the sample, and the rest are edits to it: a place in two bytes, and a new byte.
    let Some((&chosen, edits)) = input.split_first() else { return };
    let mut chunks = unframed(SAMPLE);
    let count = chunks.len();
    let (_, directory, block) = &mut chunks[usize::from(chosen) % count];
    for &[high, low, byte] in edits.as_chunks().0 {
        let at = usize::from(u16::from_be_bytes([high, low])) % (directory.len() + block.len()).max(1);
        directory.iter_mut().chain(block.iter_mut()).nth(at).into_iter().for_each(|old| *old = byte);
    }
    if chosen & 0x40 != 0 {
        const ACTIVITY: u32 = 5;
        chunks.push((ACTIVITY, vec![0; 16], edits.to_vec()));
    }
    if chosen >= 0x80 {
        chunks.push(chunks[usize::from(chosen) / 2 % count].clone());
    }
    let mut edited = TapeHeader::new(1).to_bytes();
    chunks.iter().for_each(|(kind, directory, block)| append_chunk(&mut edited, *kind, directory, block));
    for bytes in [edited, input.to_vec()] {
        let _ = Tape::from_bytes(bytes).map(|tape| read(&Reader::new(tape)));
    }
});

fn read(reader: &Reader) -> std::io::Result<()> {
    reader.tape.activity_during(i64::MIN..=i64::MAX).for_each(drop);
    TapeInfo::of(reader)?;
    for recording in reader.recordings() {
        let recording = recording?;
        reader.origin(&recording)?;
        for row in Walk::of(reader, &recording, usize::MAX) {
            match row?.item {
                Item::Mark(mark) => drop(render::mark(&mark, reader.definitions(), Detail::Full)),
                Item::Call(call) => {
                    CallText::of(&call, reader.definitions());
                    serde_json::to_string(&CallJson::of(reader, &call, None)?)?;
                    reader.call(&recording, call.id.number)?;
                    reader.ancestors(&call)?;
                    overview(reader, call, 5, |_, _| Ok(()))?;
                }
            }
        }
    }
    Ok(())
}
