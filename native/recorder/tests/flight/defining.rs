//! Definitions that are large, many, or of no further use.

use calltape_format::definition::{DefinitionId, Method, Type};
use calltape_format::event::Code;
use calltape_format::value::{Reference, Scalar};
use calltape_format::{MethodId, TypeId};
use calltape_recorder::Settings;

use crate::rig::{Rig, notes, outline};

fn named_at_random(id: u32, random: &mut fastrand::Rng) -> Method {
    Method { id, class: std::iter::repeat_with(|| random.alphanumeric()).take(100).collect(), ..Method::default() }
}

#[test]
fn a_definition_that_fits_no_ring_is_kept_and_one_that_fits_no_chunk_is_noted() {
    let rig = Rig::new(Settings::default());
    for (id, kib) in [(1, 200), (2, 5000), (3, 5000), (4, 9000)] {
        rig.recorder.define(Method { id, name: "a".repeat(kib << 10), ..Method::default() });
    }
    let tape = rig.open();
    assert!([1, 2, 3].iter().all(|id| tape.definitions().methods.contains_key(&MethodId(*id))));
    assert!(notes(&tape).ends_with("bytes, and are left out"));
}

#[test]
fn retired_definitions_go_with_the_last_event_that_uses_them() {
    const MAX_BYTES: u64 = 1 << 20;
    let (mut rig, mut random) =
        (Rig::new(Settings { max_bytes: MAX_BYTES, ..Settings::default() }), fastrand::Rng::with_seed(2));
    let mut recording = rig.begin();
    for id in 10..60_000 {
        rig.recorder.define(named_at_random(id, &mut random));
        rig.recorder.define(Type { id, ..Type::default() });
        rig.enter(&mut recording, id);
        let result = Scalar::Reference(Reference { type_id: TypeId(id), identity: 1 });
        rig.emitter(&mut recording).exit(Code::RETURN, |draft| draft.scalar(result));
        rig.recorder.retire([DefinitionId::Method(MethodId(id)), DefinitionId::Type(TypeId(id))]);
    }
    let tape = rig.close();
    let outline = outline(&tape, 1);
    let used: Vec<u32> = outline.split(['(', ')', '…']).filter_map(|id| id.parse().ok()).collect();
    assert!(tape.length() <= MAX_BYTES && used.len() > 500 && used.last() == Some(&59_999), "{}", used.len());
    let definitions = tape.definitions();
    assert!(
        used.iter()
            .all(|&id| definitions.methods.contains_key(&MethodId(id)) && definitions.types.contains_key(&TypeId(id)))
    );
}

#[test]
fn definitions_in_use_never_take_all_the_room() {
    let (mut rig, mut random) =
        (Rig::new(Settings { max_bytes: 1 << 20, ..Settings::default() }), fastrand::Rng::with_seed(2));
    (10..10_000).for_each(|id| rig.recorder.define(named_at_random(id, &mut random)));
    let mut recording = rig.begin();
    for _ in 0..40 {
        rig.fill(&mut recording, 100);
        rig.dump();
        assert!(outline(&rig.open(), 1).ends_with(&"9()".repeat(10)));
    }
}
