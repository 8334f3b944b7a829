//! Makes a seed's types and inputs.

use fastrand::Rng;

use crate::bodies::Writer;
use crate::model::{Field, Input, Kind, Method, Name, Program, Signature, Slot, Type};

pub const CLASSES: [Name; 5] = ["Alpha", "Beta", "Gamma", "Delta", "Omega"];
const INTERFACES: [Name; 2] = ["Priced", "Stocked"];
pub const METHODS: [Name; 7] = ["order", "audit", "price", "reserve", "tally", "ship", "weigh"];
const STATIC_METHODS: [Name; 2] = ["audit", "tally"];
pub const WORDS: [Name; 6] = ["teapot", "saucer", "kettle", "a dozen oolong biscuits", "marmalade", "crumpet"];
pub const NUMBERS: [u32; 4] = [70_001, 70_002, 81_230, 94_441];
/// Only `redact` hides it, unlike `password`.
pub const UNCOMMON_SECRET: Name = "pin";

/// Most differ only in what looks like an identity, a thread, a generated name or a time.
const LOOK_ALIKES: [[&str; 2]; 10] = [
    ["shop@abc1231", "shop@abc1232"],
    ["Alpha@1b6d3586", "Alpha@1b6d3587"],
    ["billing-worker-1", "billing-worker-2"],
    ["http-nio-8080-exec-3", "http-nio-8081-exec-3"],
    ["ip-10-0-3-17.example.com", "ip-10-0-3-18.example.com"],
    ["root@db1", "root@db2"],
    ["Tariff$Proxy12", "Tariff$Proxy13"],
    ["opens 09:30:00", "opens 09:45:00"],
    ["3f2b8c1e-9a4d-4e7b-8c55-0d1e2f3a4b5c", "3f2b8c1e-9a4d-4e7b-8c55-0d1e2f3a4b5d"],
    ["earl grey", "Earl grey"],
];

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

pub fn one_in(rng: &mut Rng, count: u32) -> bool {
    rng.u32(..count) == 0
}

/// The generator's first numbers are alike for neighbouring seeds unless those are spread. `stream` names a use.
pub fn rng(seed: u64, stream: u64) -> Rng {
    Rng::with_seed((seed << 8 | stream).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

pub fn program(seed: u64, has_database: bool) -> Program {
    let rng = &mut rng(seed, 0);
    let secret = Slot { name: if one_in(rng, 4) { "password" } else { UNCOMMON_SECRET }, kind: Kind::Secret };
    let signatures = METHODS.iter().map(|name| signature(rng, name, secret)).collect();
    let mut program = Program { package: format!("s{seed}"), signatures, ..Program::default() };
    add_interfaces(rng, &mut program);
    let fields = fields(rng, secret);
    for name in &CLASSES[..rng.usize(3..=CLASSES.len())] {
        add_class(rng, &mut program, name, &fields);
    }
    let mut types = program.types.clone();
    for (index, it) in types.iter_mut().enumerate() {
        for method in it.methods.iter_mut().filter(|method| method.body.is_some()) {
            method.body = Some(Writer::new(rng, &program, has_database).method(index, method.rank));
        }
        it.constructor = Writer::new(rng, &program, has_database).constructor(index);
    }
    Program { main: Writer::new(rng, &program, has_database).main(), types, ..program }
}

fn signature(rng: &mut Rng, name: Name, secret: Slot) -> Signature {
    let slots = [("amount", Kind::Int), ("note", Kind::Text), ("goods", Kind::List), ("other", Kind::Object)];
    let slots = slots.map(|(name, kind)| Slot { name, kind }).into_iter().chain([secret]);
    let parameters = slots.filter(|_| rng.u32(..5) < 2).collect();
    let result = pick(rng, &[None, Some(Kind::Int), Some(Kind::Text), Some(Kind::List), Some(Kind::Object)]);
    Signature { name, is_static: STATIC_METHODS.contains(&name), parameters, result }
}

/// An object within an object is cut, so most programs have no field for one.
fn fields(rng: &mut Rng, secret: Slot) -> Vec<Field> {
    let field = |name, kind, is_static| Field { slot: Slot { name, kind }, is_static };
    let mut fields = vec![
        field("count", Kind::Int, false),
        field("label", Kind::Text, false),
        field("items", Kind::List, false),
        Field { slot: secret, is_static: false },
        field("total", Kind::Int, true),
        field("title", Kind::Text, true),
    ];
    fields.extend(one_in(rng, 4).then(|| field("next", Kind::Object, false)));
    fields
}

/// No name is in two of them, so no default methods clash.
fn add_interfaces(rng: &mut Rng, program: &mut Program) {
    program.types = INTERFACES.map(|name| Type { name, is_interface: true, ..Type::default() }).into();
    program.types[1].interfaces.extend(rng.bool().then_some(0));
    for rank in (0..METHODS.len()).filter(|&rank| !program.signatures[rank].is_static) {
        let method = Method { rank, body: rng.bool().then(Default::default) };
        program.types[..INTERFACES.len()]
            .get_mut(rng.usize(..3))
            .into_iter()
            .for_each(|it| it.methods.push(method.clone()));
    }
}

fn add_class(rng: &mut Rng, program: &mut Program, name: Name, fields: &[Field]) {
    let (index, earlier): (_, Vec<_>) = (program.types.len(), program.classes().collect());
    let parent = (!earlier.is_empty() && !one_in(rng, 6)).then(|| pick(rng, &earlier));
    let interfaces = (0..INTERFACES.len()).filter(|_| one_in(rng, 3)).collect();
    let fields = fields.iter().copied().filter(|_| one_in(rng, if parent.is_some() { 3 } else { 2 })).collect();
    program.types.push(Type { name, parent, interfaces, fields, ..Type::default() });
    for rank in 0..METHODS.len() {
        let bodies: Vec<_> =
            program.methods_of(index).filter(|it| it.rank == rank).map(|it| it.body.is_some()).collect();
        let is_owed = !bodies.is_empty() && !bodies.contains(&true);
        if is_owed || one_in(rng, if parent.is_some() { 3 } else { 2 }) {
            program.types[index].methods.push(Method { rank, body: Some(Default::default()) });
        }
    }
}

/// Two that differ in one part. Some differ only beyond the default limits.
pub fn inputs(seed: u64) -> [Input; 2] {
    let rng = &mut rng(seed, 1);
    let lead = if one_in(rng, 10) { "long ".repeat(45) } else { String::new() };
    let [text, other_text] = pick(rng, &LOOK_ALIKES).map(|it| format!("{lead}{it}"));
    let list = (0..pick(rng, &[1, 2, 3, 3, 5, 12])).map(|index| format!("jar{index}")).collect();
    // Programs share a JVM, which remembers each secret.
    let first = Input { text, secret: format!("hunter-{seed}-first"), number: rng.u32(50_000..60_000), list };
    let mut second = first.clone();
    match rng.u32(..8) {
        0 => second.number += 1,
        1 | 2 => second.secret = format!("hunter-{seed}-other"),
        3 => second.list.last_mut().into_iter().for_each(|item| *item = item.replace("jar", "tin")),
        _ => second.text = other_text,
    }
    [first, second]
}
