//! Tries every interleaving and reordering of a small ring. `./dev test` runs it with `--cfg loom`.
#![cfg(loom)]

use calltape_recorder::ring;
use loom::sync::atomic::AtomicU64;

fn leak(words: usize) -> &'static [AtomicU64] {
    (0..words).map(|_| AtomicU64::new(0)).collect::<Vec<_>>().leak()
}

/// Three records of two words go through four slots, so the last overwrites the first.
#[test]
fn the_consumer_sees_whole_records_in_order_and_none_is_overwritten_early() {
    loom::model(|| {
        let (mut producer, mut consumer) = ring::over(&leak(1)[0], &leak(1)[0], leak(4));
        let producing = loom::thread::spawn(move || {
            for first in [1, 3, 5] {
                while !producer.has_room(2) {
                    loom::thread::yield_now();
                }
                producer.write([first, first + 1]);
                producer.publish();
            }
        });
        let mut seen = Vec::new();
        while seen.len() < 6 {
            consumer.peek(&mut seen);
            assert_eq!(seen.len() % 2, 0);
            consumer.release_to(seen.len() as u64);
            loom::thread::yield_now();
        }
        producing.join().unwrap();
        assert_eq!(seen, [1, 2, 3, 4, 5, 6]);
    });
}
