//! Tries every interleaving and reordering of a small ring. It needs `--cfg loom`.
#![cfg(loom)]

#[allow(dead_code)]
#[path = "../src/ring.rs"]
mod ring;

use std::sync::atomic::Ordering::Relaxed;

use loom::cell::Cell;
use loom::sync::atomic::AtomicU64;
use loom::thread::yield_now;
use ring::Producer;

const SLOTS: usize = 4;

fn leak<T: Default>(count: usize) -> &'static [T] {
    std::iter::repeat_with(T::default).take(count).collect::<Vec<_>>().leak()
}

/// Three records of two words go through four slots, so the last overwrites the first. The consumer must see them whole
/// and in order, and none may be overwritten early.
fn check(
    has_room: impl FnMut(&mut Producer) -> bool + Copy + Send + Sync + 'static,
    write: fn(&mut Producer, [u64; 2]),
) {
    loom::model(move || {
        let (mut producer, mut consumer) = ring::over(&leak(1)[0], &leak(1)[0], leak::<AtomicU64>(SLOTS));
        // Loom never lets a load see a later store, so the slots cannot show that one is reused too early. Each has a
        // plain twin, on which loom reports any race.
        let twins = leak::<Cell<u64>>(SLOTS);
        let twin_of = move |word: u64| &twins[word as usize % SLOTS];
        let producing = loom::thread::spawn(move || {
            let mut has_room = has_room;
            for record in [[1, 2], [3, 4], [5, 6]] {
                while !has_room(&mut producer) {
                    yield_now();
                }
                record.into_iter().for_each(|word| twin_of(word).set(word));
                write(&mut producer, record);
                producer.publish();
            }
        });
        let mut seen = Vec::new();
        while seen.len() < 6 {
            let old = seen.len();
            consumer.peek(&mut seen);
            assert_eq!(seen.len() % 2, 0);
            seen[old..].iter().for_each(|&word| assert_eq!(twin_of(word).get(), word));
            consumer.release_to(seen.len() as u64);
            yield_now();
        }
        producing.join().unwrap();
        assert_eq!(seen, [1, 2, 3, 4, 5, 6]);
    });
}

#[test]
fn records_that_are_written_word_by_word_arrive() {
    check(|producer| producer.has_room(2), |producer, record| producer.write(record));
}

/// As on the quick path, which asks for the bound only when it has reached it.
#[test]
fn records_that_are_written_in_place_arrive() {
    let mut until = 0;
    check(
        move |producer| {
            if producer.written() + 2 > until {
                until = producer.unbroken_room();
            }
            producer.written() + 2 <= until
        },
        |producer, record| {
            producer.next_slots().iter().zip(record).for_each(|(slot, word)| slot.store(word, Relaxed));
            producer.advance(record.len());
        },
    );
}
