//! Very long, very wide and made-up links.

use calltape_format::definition::Request;
use calltape_format::event::Code;
use calltape_format::testing::TapeBuilder;
use calltape_format::value::Value;
use calltape_format::{CallId, RecordingId, Tape};
use calltape_query::export::{Format, exporter};
use calltape_query::questions::diff;
use calltape_query::questions::fold::{Folder, Folding};
use calltape_query::questions::info::TapeInfo;
use calltape_query::questions::screen::Shaping;
use calltape_query::questions::summary::Summary;
use calltape_query::tapes::{MergedTopCalls, ancestors, link_by_requests};
use calltape_query::{Filter, Item, Reader, TopCalls, Walk};
use proptest::prelude::*;

use crate::model::long;
use crate::{config, walk};

const MANY: u64 = 100_000;

/// Each of the recordings from 2 on is a task that makes one call, and is written before the one that hands it off.
fn tasks(link_of: impl Fn(u64) -> [u64; 2], body: impl Fn(u64) -> Vec<Code>) -> Reader {
    let mut builder = TapeBuilder::default();
    for recording in (1..=MANY + 1).rev() {
        let link = if recording > 1 { link_of(recording).map(long).to_vec() } else { Vec::new() };
        if recording > 1 {
            builder.branch(recording, 1);
        }
        builder.event(recording, Code::BEGIN, 0, 0, &[vec![long(1), Value::Text("t".into())], link].concat());
        for code in [vec![Code::ENTER], body(recording), vec![Code::RETURN]].concat() {
            builder.event(recording, code, 0, 0, &[]);
        }
        if recording % 4000 == 0 {
            builder.flush();
        }
    }
    Reader::new(Tape::from_bytes(builder.close()).unwrap())
}

/// Returns the depth of the last call.
fn read_whole(reader: &Reader) -> usize {
    let (filter, last) = (Filter::default(), CallId { recording: RecordingId(MANY + 1), number: 2 });
    let calls = walk(reader, &filter);
    assert_eq!((calls.len() as u64, calls[0].calls, calls[MANY as usize].id), (MANY + 1, MANY + 1, last));
    assert_eq!(Summary::of(reader, &filter, 1).unwrap().calls, MANY + 1);
    assert_eq!(diff::diff([(reader, &filter); 2], false, 1).unwrap().calls, MANY + 1);
    let (top, tops) = (reader.seen(calls[0].id).unwrap(), TopCalls::new(reader, &filter).unwrap());
    assert!(!Folder::new(reader, &Folding::default()).fold(&tops, &top, 50).unwrap().is_whole);
    reader.ancestors(&reader.seen(last).unwrap()).unwrap().len()
}

#[test]
fn each_call_may_hand_off_the_next() {
    let body =
        |recording| if recording == 1 { vec![Code::HAND_OFF] } else { vec![Code::ENTER, Code::HAND_OFF, Code::RETURN] };
    assert_eq!(read_whole(&tasks(|it| [it - 1, if it == 2 { 2 } else { 3 }], body)), MANY as usize);
}

#[test]
fn each_task_may_hand_off_the_next() {
    let body =
        |recording| if recording == 1 { vec![Code::HAND_OFF] } else { vec![Code::ENTER, Code::RETURN, Code::HAND_OFF] };
    assert_eq!(read_whole(&tasks(|it| [it - 1, if it == 2 { 2 } else { 4 }], body)), 1);
}

#[test]
fn one_call_may_hand_off_all() {
    let body =
        |recording| if recording == 1 { vec![Code::HAND_OFF; MANY as usize] } else { vec![Code::ENTER, Code::RETURN] };
    assert_eq!(read_whole(&tasks(|it| [1, it], body)), 1);
}

/// An event's recording, kind, two small numbers, and whether a chunk ends after it.
type Noise = (u64, usize, u64, u64, bool);

fn made_up(name: &str, events: &[Noise], lost_byte: usize) -> Reader {
    const CODES: [Code; 9] = [
        Code::ENTER,
        Code::ENTER,
        Code::RETURN,
        Code::THROW,
        Code::HAND_OFF,
        Code::SUSPEND,
        Code::RESUME,
        Code::CUSTOM,
        Code::CATCH,
    ];
    let (mut builder, mut depths) = (TapeBuilder::default(), [None; 7]);
    for &(recording, kind, a, b, ends_chunk) in events {
        let depth = depths[recording as usize].get_or_insert_with(|| {
            if recording > 1 && kind > 1 {
                builder.branch(recording, 1 + a % (recording - 1));
            }
            builder.event(recording, Code::BEGIN, 0, 0, &[long(1), Value::Text("t".into()), long(a), long(b)]);
            0u32
        });
        match CODES.get(kind) {
            Some(&(Code::RETURN | Code::THROW)) if *depth == 0 => {}
            Some(&code) => {
                *depth =
                    *depth + u32::from(code == Code::ENTER) - u32::from(matches!(code, Code::RETURN | Code::THROW));
                builder.event(recording, code, a as u32, 0, &[long(b)]);
            }
            None => {
                let traceparent = format!("00-{:032x}-{:016x}-01", 1, 1 + a % 3);
                builder.define(Request {
                    traceparent,
                    recording,
                    is_served: kind % 2 == 0,
                    events: b,
                    ..Request::default()
                });
            }
        }
        if ends_chunk {
            builder.flush();
        }
    }
    let mut bytes = builder.close();
    bytes.get_mut(lost_byte).into_iter().for_each(|byte| *byte ^= 1);
    let mut reader = Reader::new(Tape::from_bytes(bytes).unwrap());
    reader.name = Some(name.to_owned());
    reader
}

fn noise() -> impl Strategy<Value = (Vec<Noise>, usize)> {
    let event = (1..7u64, 0..11usize, 0..8u64, 0..8u64, proptest::bool::weighted(0.2));
    (proptest::collection::vec(event, 0..80), 24..2500usize)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, ..config() })]

    /// Links may name later recordings, themselves or nothing, and requests may go round in circles.
    #[test]
    fn no_call_is_shown_twice_whatever_the_links_say((a, lost_in_a) in noise(), (b, lost_in_b) in noise()) {
        let (mut readers, filter) = ([made_up("a", &a, lost_in_a), made_up("b", &b, lost_in_b)], Filter::default());
        for reader in &readers {
            let mut ids: Vec<_> = walk(reader, &filter).iter().map(|call| call.id).collect();
            ids.sort_unstable();
            prop_assert!(ids.is_sorted_by(|a, b| a < b) && ids.len() as u64 <= TapeInfo::of(reader).unwrap().calls);
            Summary::of(reader, &filter, 5).unwrap();
            for format in [Format::Perfetto, Format::Otlp, Format::Mermaid] {
                exporter(format, std::io::sink(), Shaping::default(), 50).unwrap().add(reader, &filter).unwrap();
            }
        }
        link_by_requests(&mut readers).unwrap();
        for top in MergedTopCalls::new(&readers, &[Some(filter.clone()), Some(filter)]).unwrap() {
            let (tape, top) = top.unwrap();
            for row in Walk::from(&readers[tape], &top, usize::MAX).unwrap() {
                if let Item::Call(call) = row.unwrap().item {
                    prop_assert!(ancestors(&readers, &readers[tape], &call, usize::MAX).unwrap().len() <= a.len() + b.len());
                }
            }
        }
    }
}
