//! A damaged tape yields what is intact, and names the damage.

use calltape_format::definition::Method;
use calltape_format::event::Code;
use calltape_format::testing::{TapeBuilder, append_chunk, read_events};
use calltape_format::value::{MAX_NESTING, Object, Reference, Shape, Size, Value};
use calltape_format::{FORMAT_VERSION, OpenError, Tape, TapeHeader, TypeId};

/// Three chunks with a recording each, and where each of them ends.
fn three_chunks() -> (Vec<u8>, [usize; 4]) {
    let mut builder = TapeBuilder::default();
    builder.define(Method { id: 1, name: "run".to_owned(), ..Method::default() });
    let ends = [0, 1, 2, 3].map(|recording| {
        if recording > 0 {
            builder.event(recording, Code::ENTER, 1, 5, &[Value::Text("tea".into())]);
            builder.event(recording, Code::RETURN, 0, 9, &[]);
        }
        builder.flush()
    });
    (builder.close(), ends)
}

fn recordings(tape: &Tape) -> Vec<u64> {
    read_events(tape).unwrap().into_keys().collect()
}

#[test]
fn a_tape_cut_at_any_offset_keeps_its_whole_chunks() {
    let (bytes, ends) = three_chunks();
    for length in TapeHeader::MAGIC.len()..bytes.len() {
        let tape = Tape::from_bytes(bytes[..length].to_vec()).unwrap();
        let whole: Vec<_> = (1..=3).filter(|&recording| ends[recording as usize] <= length).collect();
        assert_eq!(recordings(&tape), whole, "cut at {length}");
        assert!(!tape.is_complete());
        assert_eq!(
            tape.problems().is_empty(),
            ends.contains(&length) || length == TapeHeader::LENGTH,
            "cut at {length}"
        );
    }
}

#[test]
fn any_flipped_byte_costs_one_chunk_at_most_and_is_named() {
    let (bytes, ends) = three_chunks();
    for (offset, mask) in (0..bytes.len()).flat_map(|offset| [(offset, 0x01), (offset, 0xff)]) {
        let mut damaged = bytes.clone();
        damaged[offset] ^= mask;
        let tape = Tape::from_bytes(damaged).unwrap_or_else(|error| panic!("flipped at {offset}: {error}"));
        let intact = (1..=3).filter(|&recording| !(ends[recording - 1]..ends[recording]).contains(&offset));
        assert_eq!(recordings(&tape), intact.map(|it| it as u64).collect::<Vec<_>>(), "flipped at {offset}");
        assert_eq!(tape.problems().len(), 1, "flipped at {offset}");
    }
}

#[test]
fn a_recovered_copy_has_what_was_intact_and_notes_the_rest() {
    let (mut bytes, ends) = three_chunks();
    bytes[ends[1] + 30] ^= 1;
    let mut copy = Vec::new();
    Tape::from_bytes(bytes).unwrap().write_recovered(2, &mut copy).unwrap();
    let copy = Tape::from_bytes(copy).unwrap();
    assert_eq!((recordings(&copy), copy.is_damaged()), (vec![1, 3], false));
    assert!(copy.definitions().notes[0].text.contains("are damaged"));
}

#[test]
fn what_is_no_tape_of_this_version_is_refused() {
    let newer = TapeHeader { version: FORMAT_VERSION + 1, tape_id: 1 }.to_bytes();
    assert!(matches!(Tape::from_bytes(newer), Err(OpenError::NewerVersion(_))));
    assert!(matches!(Tape::from_bytes(Vec::new()), Err(OpenError::Empty)));
    assert!(matches!(Tape::from_bytes(b"PK\x03\x04 and so on".to_vec()), Err(OpenError::NotATape)));
}

#[test]
fn an_unknown_chunk_is_skipped_unless_it_is_essential() {
    let with_chunk = |kind| {
        let mut bytes = three_chunks().0;
        append_chunk(&mut bytes, kind, &[], b"from the future");
        Tape::from_bytes(bytes)
    };
    let tape = with_chunk(99).unwrap();
    assert_eq!((recordings(&tape).len(), tape.problems().len()), (3, 0));
    assert!(matches!(with_chunk(99 | 1 << 31), Err(OpenError::NewerChunk)));
}

#[test]
fn values_that_nest_too_deeply_are_refused_rather_than_followed() {
    let nested = |levels| {
        let reference = Reference { type_id: TypeId(1), identity: 1 };
        let wrap =
            |part, _| Value::Object(Object { reference, shape: Shape::HOLDER, size: Size::NONE, parts: vec![part] });
        let value = (0..levels).fold(Value::Bytes(Vec::new()), wrap);
        read_events(&Tape::from_bytes(TapeBuilder::default().event(1, Code::ENTER, 1, 0, &[value]).close()).unwrap())
    };
    assert!(nested(MAX_NESTING).is_ok());
    assert_eq!(nested(MAX_NESTING + 1).unwrap_err().to_string(), "values nest too deeply");
}
