//! Random event streams come back from a tape as they went in.

use std::collections::BTreeMap;

use calltape_format::event::{Code, Kind};
use calltape_format::testing::{TapeBuilder, read_events, unframed};
use calltape_format::value::{Object, Reference, Scalar, Shape, Size, Text, Value};
use calltape_format::{Tape, TypeId, chunk};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn reference() -> impl Strategy<Value = Reference> {
    // Few identities, so that the encoder finds repeats.
    (prop_oneof![0..3u32, Just(TypeId::MAX.0)], prop_oneof![0..3u32, any::<u32>()])
        .prop_map(|(type_id, identity)| Reference { type_id: TypeId(type_id), identity })
}

fn value() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        proptest::sample::select(&[Scalar::Null, Scalar::Redacted, Scalar::Missing, Scalar::Long(i64::MIN)]),
        any::<bool>().prop_map(Scalar::Boolean),
        any::<i8>().prop_map(Scalar::Byte),
        any::<i16>().prop_map(Scalar::Short),
        any::<u16>().prop_map(Scalar::Char),
        any::<i32>().prop_map(Scalar::Int),
        any::<i64>().prop_map(Scalar::Long),
        any::<f32>().prop_map(Scalar::Float),
        any::<f64>().prop_map(Scalar::Double),
        reference().prop_map(Scalar::Reference),
    ];
    let text = (prop_oneof![vec(0..0x80u16, 0..3), vec(any::<u16>(), 0..40)], 0..3u64)
        .prop_map(|(units, cut)| Value::Text(Text { length: units.len() as u64 + cut, units }));
    let leaf = prop_oneof![3 => scalar.prop_map(Value::Scalar), 1 => text, 1 => vec(any::<u8>(), 0..20).prop_map(Value::Bytes)];
    leaf.prop_recursive(3, 12, 4, |part| {
        let size = prop_oneof![(0..1u64 << 32).prop_map(Size::Exactly), (0..200u64).prop_map(Size::AtLeast)];
        (reference(), any::<u8>().prop_map(Shape), size, vec(part, 0..4))
            .prop_map(|(reference, shape, size, parts)| Value::Object(Object { reference, shape, size, parts }))
    })
}

/// Recording, code, subject, time since the event before, values, and whether a chunk ends after it.
fn event() -> impl Strategy<Value = (u64, Code, u32, u64, Vec<Value>, bool)> {
    let unknown = Code(0x7f0);
    let codes = vec![Code::ENTER, Code::ENTER, Code::RETURN, Code::THROW.with(Code::INFERRED), Code::WRITE, unknown];
    let recording = prop_oneof![1..4u64, Just(1 << 40)];
    (
        recording,
        proptest::sample::select(codes),
        0..1u32 << 26,
        0..1u64 << 34,
        vec(value(), 0..4),
        proptest::bool::weighted(0.1),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn events_come_back_as_they_were_written(events in vec(event(), 0..60)) {
        let (mut builder, mut time_ns) = (TapeBuilder::default(), 0);
        let (mut expected, mut depths) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, u32>::new());
        for (recording, code, subject, elapsed_ns, values, ends_chunk) in events {
            let depth = depths.entry(recording).or_default();
            match code.kind() {
                Kind::Enter => *depth += 1,
                Kind::Return | Kind::Throw if *depth == 0 => continue,
                Kind::Return | Kind::Throw => *depth -= 1,
                _ => {}
            }
            time_ns += elapsed_ns;
            builder.event(recording, code, subject, time_ns, &values);
            expected.entry(recording).or_default().push((code, subject, time_ns, values));
            if ends_chunk {
                builder.flush();
            }
        }
        let tape = Tape::from_bytes(builder.close()).unwrap();
        prop_assert!(tape.is_complete() && tape.problems().is_empty());
        prop_assert_eq!(read_events(&tape).unwrap(), expected);
    }
}

#[test]
fn a_long_run_is_split_over_chunks() {
    let mut builder = TapeBuilder::default();
    let count = 2 * chunk::MAX_EVENTS + 1;
    (0..count).for_each(|index| _ = builder.event(1, Code::ENTER, index as u32, index as u64, &[]));
    let tape = Tape::from_bytes(builder.close()).unwrap();
    assert_eq!(tape.event_chunks().count(), 3);
    let events = read_events(&tape).unwrap().remove(&1).unwrap();
    assert!(events.iter().map(|event| event.1 as usize).eq(0..count));
}

#[test]
fn contents_that_have_not_changed_cost_next_to_nothing() {
    let object = |identity: u32| {
        let parts =
            (0..20).map(|part| Value::Scalar(Scalar::Int((identity * 31 + part).wrapping_mul(0x9e37_79b9) as i32)));
        let reference = Reference { type_id: TypeId(1), identity };
        Value::Object(Object { reference, shape: Shape::FIELDS, size: Size::NONE, parts: parts.collect() })
    };
    let mut builder = TapeBuilder::default();
    (0..10_000u32)
        .for_each(|call| _ = builder.event(1, Code::ENTER, 1, 0, &[object(call.wrapping_mul(0x9e37_79b9) >> 28)]));
    let tape = builder.close();
    // LZ4 alone would shrink such repeats, but a reader would have to unpack and test each.
    let unpacked: usize = unframed(&tape).iter().map(|(_, _, block)| block.len()).sum();
    assert!(unpacked < 8 * 10_000, "{unpacked} bytes before compression");
    let bytes = tape.len();
    assert!(bytes < 3 * 10_000, "{bytes} bytes for 10,000 objects of 130 bytes each");
}
