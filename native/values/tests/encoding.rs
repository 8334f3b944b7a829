//! Snapshots that are filled by hand, against the values that they must become. Whole records are compared, padding too.

use calltape_format::TypeId;
use calltape_format::event::Code;
use calltape_format::ring::Draft;
use calltape_format::value::{Object, Reference, Scalar, Shape, Size, Text, Value};
use calltape_options::Options;
use calltape_secrets::Memory;
use calltape_values::{Description, Encoder, Form, Header, Literal, Slot, Snapshot};

const THING: Reference = Reference { type_id: TypeId(70_000), identity: 0x7123_4567 };

fn thing(has_contents: bool) -> i64 {
    Description::of_class(THING.type_id, true, has_contents).0 | i64::from(THING.identity)
}

fn object(shape: Shape, size: u64, parts: Vec<Value>) -> Value {
    Value::Object(Object { reference: THING, shape, size: Size::Exactly(size), parts })
}

fn text(text: &str) -> Value {
    Value::Text(text.into())
}

/// As the probe copies it: a byte for each character, in whole words.
fn push_latin_1(snapshot: &mut Snapshot, text: &str, kept: usize) {
    let units: Vec<u8> = text.chars().map(|unit| u8::try_from(unit).unwrap()).collect();
    snapshot.push(Description::OF_STRINGS.0);
    snapshot.memory(Header::new(Form::Text, 0).sized(Size::Exactly(units.len() as u64)), kept, |words| {
        bytemuck::cast_slice_mut(words).iter_mut().zip(&units).for_each(|(to, unit): (&mut u8, _)| *to = *unit);
    });
}

fn push_text(snapshot: &mut Snapshot, text: &str) {
    push_latin_1(snapshot, text, text.chars().count());
}

fn push_container(snapshot: &mut Snapshot, form: Form, size: u64, fill: impl FnOnce(&mut Snapshot)) {
    snapshot.push(thing(true));
    let copy = snapshot.open();
    fill(snapshot);
    snapshot.close(copy, Header::new(form, 0).sized(Size::Exactly(size)));
}

#[track_caller]
fn assert_recorded(options: &Options, slot: Slot, fill: impl FnOnce(&mut Snapshot), expected: &Value) {
    let (mut snapshot, mut drafts) = (Snapshot::new(), [Draft::new(), Draft::new()]);
    fill(&mut snapshot);
    Encoder::new(options, &Box::new(Memory::new())).record(&mut drafts[0], slot, snapshot.value(slot));
    drafts[1].value(|out| out.value(expected));
    let [recorded, wanted] = drafts.map(|draft| draft.event(Code::ENTER, 0, 0).collect::<Vec<_>>());
    assert_eq!(recorded, wanted, "{expected:?}");
}

#[test]
fn nothing_of_a_string_past_its_limit_is_recorded() {
    for whole in ["abcdefghijklmnopqrstuvwxyz", "abcdéfghijklmnopqrstuvwxyÿ"] {
        for (limit, copied) in (0..=26).flat_map(|limit| [(limit, limit), (limit, 26)]) {
            let options = Options { max_string_length: limit, ..Options::default() };
            let start = Text { units: whole.encode_utf16().take(limit).collect(), length: 26 };
            assert_recorded(&options, Slot::Object, |it| push_latin_1(it, whole, copied), &Value::Text(start));
        }
    }
}

#[test]
fn each_field_keeps_its_place_and_its_type_and_secrets_are_hidden() {
    let fields = [
        (Slot::Boolean, 1, Scalar::Boolean(true)),
        (Slot::Byte, -128, Scalar::Byte(-128)),
        (Slot::Char, -2, Scalar::Char(0xfffe)),
        (Slot::Int, i32::MIN.into(), Scalar::Int(i32::MIN)),
        (Slot::Long, i64::MIN, Scalar::Long(i64::MIN)),
        (Slot::Long, Description::COPIED, Scalar::Long(Description::COPIED)),
        (Slot::Double, 0.1_f64.to_bits() as i64, Scalar::Double(0.1)),
        (Slot::SecretPrimitive, 1234, Scalar::Redacted),
        (Slot::SecretObject, 0, Scalar::Null),
        (Slot::Object, thing(false), Scalar::Reference(THING)),
    ];
    // Three rounds take three words of slots.
    let fill = |snapshot: &mut Snapshot| {
        snapshot.push(thing(true));
        let mut copy = snapshot.open();
        for _ in 0..3 {
            for (slot, bits, _) in fields {
                snapshot.part(&mut copy, slot);
                snapshot.push(bits);
            }
            for slot in [Slot::SecretObject, Slot::Object] {
                snapshot.part(&mut copy, slot);
                push_text(snapshot, "hunter2");
            }
        }
        snapshot.close(copy, Header::new(Form::Fields, 0));
    };
    let round = fields.iter().map(|it| Value::Scalar(it.2)).chain([Value::Scalar(Scalar::Redacted), text("hunter2")]);
    let expected = object(Shape::FIELDS, 0, round.cycle().take(36).collect());
    assert_recorded(&Options::default(), Slot::Object, fill, &expected);
}

#[test]
fn a_map_hides_the_value_of_a_secret_key_and_is_cut_to_its_limit() {
    let options = Options { max_collection_items: 2, ..Options::default() };
    let all = ["user", "ann", "password", "hunter2", "third", "entry"];
    let fill =
        |it: &mut Snapshot| push_container(it, Form::Entries, 3, |it| all.iter().for_each(|text| push_text(it, text)));
    let parts = vec![text("user"), text("ann"), text("password"), Value::Scalar(Scalar::Redacted)];
    assert_recorded(&options, Slot::Object, fill, &object(Shape::ENTRIES, 3, parts));
    assert_recorded(
        &options,
        Slot::SecretObject,
        fill,
        &object(Shape::ENTRIES, 3, vec![Value::Scalar(Scalar::Redacted); 4]),
    );
}

#[test]
fn a_key_that_could_not_be_read_hides_its_value() {
    let entry = |snapshot: &mut Snapshot| {
        snapshot.push(Description::OF_STRINGS.0);
        push_text(snapshot, "hunter2");
    };
    let expected = object(Shape::ENTRIES, 1, [Scalar::Missing, Scalar::Redacted].map(Value::Scalar).into());
    assert_recorded(&Options::default(), Slot::Object, |it| push_container(it, Form::Entries, 1, entry), &expected);
}

#[test]
fn a_literal_is_not_made_of_a_part_that_was_cut_or_not_read() {
    let check = |zone: fn(&mut Snapshot), expected: &Value| {
        let fill = |snapshot: &mut Snapshot| {
            snapshot.push(thing(true));
            let mut copy = snapshot.open();
            for text in ["2024-02-29T01:02", "+01:00"] {
                snapshot.part(&mut copy, Slot::LongText);
                push_text(snapshot, text);
            }
            snapshot.part(&mut copy, Slot::LongText);
            zone(snapshot);
            snapshot.close(copy, Literal::ZonedDateTime.header());
        };
        assert_recorded(&Options::default(), Slot::Object, fill, expected);
    };
    let whole = object(Shape::LITERAL, 0, vec![text("2024-02-29T01:02+01:00[Europe/Paris]")]);
    check(|it| push_text(it, "Europe/Paris"), &whole);
    check(|it| push_latin_1(it, "Europe/Paris", 6), &Value::Scalar(Scalar::Reference(THING)));
    check(|it| it.push(thing(true)), &Value::Scalar(Scalar::Reference(THING)));
}

#[test]
fn a_long_uri_has_its_true_length_and_never_its_password() {
    let check = |uri: &str, expected: &Value| {
        let fill = |snapshot: &mut Snapshot| {
            snapshot.push(thing(true));
            let mut copy = snapshot.open();
            snapshot.part(&mut copy, Slot::LongText);
            push_latin_1(snapshot, uri, 20);
            snapshot.close(copy, Literal::Uri.header());
        };
        assert_recorded(&Options::default(), Slot::Object, fill, expected);
    };
    let start = Text { length: 29, ..Text::from("data:text/plain,0123") };
    check("data:text/plain,0123456789abc", &object(Shape::LITERAL, 0, vec![Value::Text(start)]));
    let start = Text { length: 37, ..Text::from("http://ann:<redacted>") };
    check("http://ann:a-very-long-password@host/", &object(Shape::LITERAL, 0, vec![Value::Text(start)]));
}

#[test]
fn a_container_within_four_others_shows_only_its_size() {
    fn nest(snapshot: &mut Snapshot, depth: u32) {
        push_container(snapshot, Form::Items, 1, |it| if depth == 0 { it.push(0) } else { nest(it, depth - 1) });
    }
    let expected = (0..4).fold(object(Shape::ITEMS, 1, vec![]), |inner, _| object(Shape::ITEMS, 1, vec![inner]));
    assert_recorded(&Options::default(), Slot::Object, |it| nest(it, 9), &expected);
}

#[test]
fn any_words_at_all_make_one_value() {
    let (mut random, options) = (fastrand::Rng::with_seed(19), Options::default());
    let memory = Box::new(Memory::new());
    let encoder = Encoder::new(&options, &memory);
    for _ in 0..20_000 {
        let length = random.usize(1..24);
        let word = |index: usize| match random.u8(..4) {
            _ if index == 0 => {
                random.u64(..256) | ((length as u64 - 1) * 8) << Header::BYTES_SHIFT | 3 << Header::SIZE_SHIFT
            }
            0 => (thing(true) | Description::COPIED) as u64,
            1 => random.u64(..256) | random.u64(..40) << Header::BYTES_SHIFT | random.u64(..30) << Header::SIZE_SHIFT,
            2 => 0x0842_1084_2108_4210 >> 1,
            _ => random.u64(..) >> random.u32(..64),
        };
        let (words, mut draft): (Vec<_>, _) = ((0..length).map(word).collect(), Draft::new());
        let value = calltape_values::Value::new(Slot::Object, thing(true) | Description::COPIED, &words);
        encoder.record(&mut draft, Slot::Object, value);
        assert_eq!(draft.value_count(), 1, "{words:x?}");
    }
}
