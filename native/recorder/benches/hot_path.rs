//! The ring and the encoder on their own. `./dev bench micro` runs these.

use std::hint::black_box;

use calltape_format::event::Code;
use calltape_format::ring::file::Checkpoint;
use calltape_format::ring::{Draft, RunStamp};
use calltape_format::value::{Reference, Scalar};
use calltape_format::{RecordingId, TickRate, Transcriber, TypeId};
use calltape_recorder::ring::{self, AtomicU64};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const CALLS: u64 = 4096;

/// A receiver, a number and, for every tenth call, a string.
fn draft_entry(draft: &mut Draft, call: u64) {
    draft.clear();
    draft.scalar(Scalar::Reference(Reference { type_id: TypeId(7), identity: (call % 16) as u32 }));
    draft.scalar(Scalar::Int(call as i32));
    if call.is_multiple_of(10) {
        draft.value(|out| out.str("catalogue/garden/item-7919", 200));
    }
}

fn ring(criterion: &mut Criterion) {
    let leak = |words| &*(0..words).map(|_| AtomicU64::new(0)).collect::<Vec<_>>().leak();
    let (mut producer, mut consumer) = ring::over(&leak(1)[0], &leak(1)[0], leak(1 << 16));
    let (mut draft, mut drained) = (Draft::new(), Vec::new());
    criterion.benchmark_group("ring").throughput(Throughput::Elements(CALLS)).bench_function(
        "push and drain",
        |bencher| {
            bencher.iter(|| {
                for call in 0..CALLS {
                    draft_entry(&mut draft, black_box(call));
                    assert!(producer.has_room(draft.words()));
                    producer.write(draft.event(Code::ENTER, 1, call));
                    producer.publish();
                }
                drained.clear();
                consumer.peek(&mut drained);
                consumer.release_to(producer.written());
            });
        },
    );
}

fn encoder(criterion: &mut Criterion) {
    let mut records = RunStamp { recording: RecordingId(1), ..RunStamp::default() }.to_record().to_vec();
    let mut draft = Draft::new();
    for call in 0..CALLS {
        draft_entry(&mut draft, call);
        records.extend(draft.event(Code::ENTER, (call % 50) as u32, call * 60));
        records.extend(Draft::new().event(Code::RETURN, 0, call * 60 + call % 23));
    }
    let (mut transcriber, mut chunks) = (Transcriber::new(TickRate::NANOSECONDS), Vec::new());
    criterion.benchmark_group("encoder").throughput(Throughput::Elements(CALLS)).bench_function(
        "calls to chunks",
        |bencher| {
            bencher.iter(|| {
                chunks.clear();
                transcriber.take(&mut Checkpoint::default(), u64::MAX, |words| words.extend(&records)).unwrap();
                transcriber.finish_pass(0, &mut chunks).unwrap();
            });
        },
    );
}

criterion_group!(benches, ring, encoder);
criterion_main!(benches);
