//! However a call's children are paged through, they are those that a plain walk gives.

use calltape_format::definition::Method;
use calltape_format::event::Code;
use calltape_format::testing::TapeBuilder;
use calltape_format::value::{Scalar, Value};
use calltape_format::{CallId, RecordingId, Tape};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::flames::Flames;
use super::page::PAGE_ROWS;
use super::wall_clock::Periods;
use super::*;
use crate::{Filter, Item, Walk};

const ROOT: CallId = CallId { recording: RecordingId(1), number: 1 };

#[derive(Clone, Copy, Debug)]
enum Step {
    Leaf,
    Enter,
    Leave,
    Write,
    /// The steps up to the next `Join` run in a branch.
    Fork,
    Join,
    Flush,
}

#[derive(Default)]
struct Script {
    builder: TapeBuilder,
    /// The recordings that are open, each with its events so far and its depth.
    open: Vec<(u64, i64, u32)>,
    recordings: u64,
    time_ns: u64,
}

impl Script {
    fn event(&mut self, code: Code, values: &[Value]) {
        let (recording, events, depth) = self.open.last_mut().unwrap();
        (*events, self.time_ns) = (*events + 1, self.time_ns + 1);
        *depth = *depth + u32::from(code == Code::ENTER) - u32::from(code == Code::RETURN);
        self.builder.event(*recording, code, 1, self.time_ns, values);
    }

    fn play(&mut self, step: Step) {
        let (long, &(parent, events, depth)) =
            (|number| Value::Scalar(Scalar::Long(number)), self.open.last().unwrap());
        match step {
            Step::Leaf => [Code::ENTER, Code::RETURN].into_iter().for_each(|code| self.event(code, &[])),
            Step::Enter => self.event(Code::ENTER, &[]),
            Step::Leave if depth > 1 => self.event(Code::RETURN, &[]),
            Step::Write if depth > u32::from(parent > 1) => {
                self.event(Code::WRITE, &[long(0), long(self.time_ns as i64)])
            }
            Step::Fork => {
                self.event(Code::HAND_OFF, &[]);
                self.recordings += 1;
                self.builder.branch(self.recordings, 1);
                self.open.push((self.recordings, 0, 0));
                self.event(Code::BEGIN, &[long(2), Value::Text("pool".into()), long(parent as i64), long(events)]);
                self.event(Code::ENTER, &[]);
            }
            Step::Join if parent > 1 => {
                (0..depth).for_each(|_| self.event(Code::RETURN, &[]));
                self.open.pop();
            }
            Step::Flush => _ = self.builder.flush(),
            _ => {}
        }
    }
}

fn read(steps: impl IntoIterator<Item = Step>) -> Reader {
    let mut script = Script { open: vec![(1, 0, 0)], recordings: 1, ..Script::default() };
    script.builder.define(Method {
        id: 1,
        class: "a.B".into(),
        name: "c".into(),
        is_static: true,
        ..Method::default()
    });
    [Step::Enter].into_iter().chain(steps).for_each(|step| script.play(step));
    Reader::new(Tape::from_bytes(script.builder.close()).unwrap())
}

fn rows(reader: &Reader, parent: CallId, anchor: Anchor) -> Vec<Row> {
    page(reader, parent, &PageRequest { anchor, hidden: None }).unwrap()
}

fn label(content: &Content) -> String {
    match content {
        Content::Call(call) => call.id.clone(),
        Content::Write { text, .. } => text.clone(),
        _ => "something else".to_owned(),
    }
}

/// Reads each unread row from the given end until none is left.
fn read_out(reader: &Reader, mut all: Vec<Row>, anchor: fn(Position, Option<Position>) -> Anchor) -> Vec<String> {
    while let Some(index) = all.iter().position(|row| matches!(row.content, Content::Unread { .. })) {
        let Row { key, content: Content::Unread { until }, .. } = all.remove(index) else { unreachable!() };
        let more = rows(reader, ROOT, anchor(key.parse().unwrap(), until.map(|until| until.parse().unwrap())));
        assert!(more.len() <= PAGE_ROWS + 2);
        all.splice(index..index, more);
    }
    all.iter().map(|row| label(&row.content)).collect()
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    use Step::*;
    let one = prop_oneof![10 => Just(Leaf), 2 => Just(Enter), 5 => Just(Leave), 3 => Just(Write), 3 => Just(Fork), 6 => Just(Join), 1 => Just(Flush)];
    proptest::collection::vec(one, 0..1500)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn pages_around_any_call_add_up_to_all_children(steps in steps(), pick: proptest::sample::Index) {
        let reader = read(steps);
        let root = call(&reader, ROOT).unwrap();
        let children = Children::of(&reader, &root).map(|item| Content::of(&reader, &item.unwrap(), None).unwrap());
        let expected: Vec<_> = children.map(|content| label(&content)).collect();
        let walk = Walk::under(&reader, root, usize::MAX).unwrap();
        let calls: Vec<_> = walk.filter_map(|row| if let Item::Call(call) = row.unwrap().item { Some(call.id) } else { None }).collect();
        let target = *pick.get(&calls);

        for first in [Anchor::Around(target), Anchor::End(Position::default(), None)] {
            prop_assert_eq!(&read_out(&reader, rows(&reader, ROOT, first), Anchor::Start), &expected);
            prop_assert_eq!(&read_out(&reader, rows(&reader, ROOT, first), Anchor::End), &expected);
        }
        let mut level = rows(&reader, CallId { number: 0, ..ROOT }, Anchor::Toward(target));
        while let Some(children) = level.iter_mut().find_map(|row| row.children.take()) {
            level = children;
        }
        prop_assert!(level.iter().any(|row| label(&row.content) == target.to_string()));
    }

    #[test]
    fn flames_count_every_call_and_fit_into_their_parents(steps in steps()) {
        let (reader, mut flames) = (read(steps), Flames::new(false, None));
        assert!(flames.add(&reader, &Filter::default(), &mut |_| ()).unwrap().is_empty());
        let flames = flames.picture(Weight::Time);
        prop_assert_eq!(flames[0].calls, call(&reader, ROOT).unwrap().calls);
        for (index, parent) in flames.iter().enumerate() {
            let children = flames.iter().skip(1).filter(|flame| flame.parent == index);
            prop_assert!(children.map(|child| child.total_ns).sum::<u64>() <= parent.total_ns);
        }
    }
}

#[test]
fn wall_time_is_shared_by_threads_that_run_at_once_and_their_own_time_adds_up() {
    // The root takes from 1 to 110. It hands work off at 2, whose one call takes from 5 to 106.
    let work = [[Step::Fork, Step::Enter].as_slice(), &[Step::Leaf; 50], &[Step::Join]].concat();
    let reader = read([work.as_slice(), &[Step::Leaf, Step::Write]].concat());
    let total_ns = |clock| {
        let mut flames = Flames::new(false, clock);
        assert!(flames.add(&reader, &Filter::default(), &mut |_| ()).unwrap().is_empty());
        flames.picture(Weight::Time)[0].total_ns
    };
    let mut periods = Periods::default();
    periods.add(&reader, &Filter::default()).unwrap();
    assert_eq!(total_ns(None), 109 + 101);
    // No call gets the branch's share of the 3 ns that it spent outside its call.
    assert!((107..=108).contains(&total_ns(Some(periods.into_clock()))));
}

#[test]
fn flames_can_be_drawn_while_a_tape_is_read() {
    let (reader, mut flames, mut drafts) =
        (read([Step::Leaf, Step::Flush].repeat(3)), Flames::new(false, None), Vec::new());
    let mut draft = |so_far: &Flames| drafts.push(so_far.picture(Weight::Calls)[0].calls);
    assert!(flames.add(&reader, &Filter::default(), &mut draft).unwrap().is_empty());
    drafts.dedup();
    assert_eq!(drafts, [1, 2, 3, 4]);
}

#[test]
fn a_page_decodes_few_chunks_however_many_its_parent_has() {
    let mut reader = read([Step::Enter, Step::Leaf, Step::Flush, Step::Leaf, Step::Flush, Step::Leave].repeat(1000));
    let decoded = Rc::new(std::cell::Cell::new(0));
    let counter = Rc::clone(&decoded);
    reader.on_chunk = Box::new(move || counter.set(counter.get() + 1));
    let (start, middle) = (Position::default(), CallId { number: 1500, ..ROOT });
    for anchor in [Anchor::Start(start, None), Anchor::Toward(middle), Anchor::End(start, None)] {
        assert!(rows(&reader, ROOT, anchor).len() > 5);
        assert!(decoded.take() < 100);
    }
}

#[test]
fn the_heaviest_path_ends_where_its_weight_has_spread_out() {
    let heavy = [[Step::Enter; 2].as_slice(), &[Step::Leaf; 40], &[Step::Leave; 2]].concat();
    let reader = read([[Step::Leaf].as_slice(), &heavy, &[Step::Leaf]].concat());
    let end = |from| trail(&reader, call(&reader, from).unwrap(), Goal::Heaviest(Weight::Calls)).unwrap().unwrap();
    assert_eq!((end(ROOT).number, end(end(ROOT)).number), (4, 5));
}
