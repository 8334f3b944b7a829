//! What questions other than `lines` make of steps, also across chunks and losses.

use calltape_format::definition::{Flow, Instruction, Member, Method, Mock, Operand, Variable};
use calltape_format::event::{Code, HandOffKind, LossReason};
use calltape_format::testing::read_events;
use calltape_format::value::{Scalar, Value};
use calltape_format::{Step, StepKind, Tape};

use crate::script::{NULL, Script, int, long, text};
use crate::trimmed::{trimmed, work};

const HIDDEN: Value = Value::Scalar(Scalar::Redacted);
const PAY: u32 = 1000;

// The instructions of `Till.pay`. Each is on the line that is ten more than its index.
const STORE_PIN: u16 = 1;
const LOAD_PIN: u16 = 2;
const STORE_COPY: u16 = 3;
const STORE_TOTAL: u16 = 4;
const LOAD_PRICES: u16 = 5;
const STORE_ELEMENT: u16 = 6;
const GET: u16 = 7;
const CALL: u16 = 8;
const EARLY_RETURN: u16 = 9;
const RETURN: u16 = 10;

fn flow_of_pay(callee_class: &str) -> Flow {
    let plain = |opcode| Instruction { opcode, ..Instruction::default() };
    let of = |sources: &[u16]| sources.iter().map(|&it| Operand { sources: vec![it.into()] }).collect();
    let load = |opcode, slot| Instruction { slot, variable: Some(slot), ..plain(opcode) };
    let store = |slot, source| Instruction { has_value: true, operands: of(&[source]), ..load(54, slot) };
    let mut instructions = vec![
        plain(3),
        store(0, 0),
        load(21, 0),
        store(1, LOAD_PIN),
        store(2, CALL),
        load(25, 3),
        Instruction { has_value: true, operands: of(&[LOAD_PRICES]), ..plain(79) },
        Instruction { has_value: true, member: Some(0), ..plain(185) },
        Instruction { member: Some(1), ..plain(184) },
        plain(177),
        plain(177),
    ];
    (10..).zip(&mut instructions).for_each(|(line, instruction)| instruction.line = line);
    let variable = |name: &str| Variable { name: name.into(), descriptor: "I".into(), ..Variable::default() };
    let member = |class: &str, descriptor: &str| Member {
        class: class.into(),
        name: "get".into(),
        descriptor: descriptor.into(),
    };
    Flow {
        instructions,
        variables: ["pin", "copy", "total", "prices"].map(variable).into(),
        members: vec![member("java.util.Map", "(Ljava/lang/Object;)Ljava/lang/Object;"), member(callee_class, "()V")],
        loops: Vec::new(),
    }
}

impl Script {
    fn define_pay(&mut self, callee_class: &str) -> &mut Self {
        let (class, name, descriptor, flow) =
            ("app.Till".into(), "pay".into(), "()V".into(), flow_of_pay(callee_class).to_bytes());
        self.builder.define(Method { id: PAY, class, name, descriptor, own: true, flow, ..Method::default() });
        self
    }

    fn enter_pay(&mut self, identity: u32) -> &mut Self {
        let till = self.object("app.Till", identity);
        self.event(Code::ENTER, PAY, &[till])
    }

    fn tell(&mut self, kind: StepKind, instruction: u16, values: &[Value]) -> &mut Self {
        self.event(Code::STEP, Step { kind, instruction }.subject(), values)
    }

    fn come_to(&mut self, instruction: u16) -> &mut Self {
        self.tell(StepKind::At, instruction, &[])
    }

    fn call_ring(&mut self) -> &mut Self {
        self.call("lib.Bell.ring", &[], &[])
    }
}

fn paying() -> Script {
    let mut script = Script::default();
    script.define_pay("lib.Bell").begin("main").enter_pay(1);
    script
}

#[test]
fn a_row_has_the_line_that_called_it_and_the_one_that_it_chose_to_leave_by() {
    let mut script = paying();
    script.call_ring().come_to(CALL).enter_pay(2).come_to(EARLY_RETURN).leave(&[]).call_ring();
    script.tell(StepKind::Left, GET, &[long(5)]).tell(StepKind::LeftWith, STORE_TOTAL, &[int(1)]).call_ring();
    let failure = script.exception(1, "full", &NULL);
    let tapes = script.throw(&failure).saved();
    assert_eq!(tapes.fields("tree a.tape", "call_line exit_line"), ["- 17", "10 -", "18 19", "18 -", "17 -"]);
    let rows = tapes.rows("tree a.tape");
    assert!(rows[0].ends_with(" at :17"), "{rows:?}");
    assert_eq!(rows[1..3], ["1.2 ├─ :10 Bell.ring()", "1.3 ├─ :18 Till@2.pay() returned at :19"]);
    let shown = tapes.text("show a.tape 1.3");
    assert!(shown.contains("line 18 of 1.1\n") && shown.contains("line 19\n"), "{shown}");
}

#[test]
fn callbacks_share_a_line_across_chunks() {
    let mut script = paying();
    script.come_to(GET);
    for _ in 0..3 {
        script.call_ring().enter_pay(2).come_to(CALL).builder.flush();
        script.call_ring().builder.flush();
        script.come_to(RETURN).leave(&[]).builder.flush();
    }
    let tapes = script.come_to(RETURN).leave(&[]).saved();
    let expected = [vec!["- 20"], ["17 -", "17 20", "18 -"].repeat(3)].concat();
    assert_eq!(tapes.fields("tree a.tape", "call_line exit_line"), expected);
    assert_eq!(tapes.fields("show a.tape 1.9", "call_line"), ["17"]);
}

#[test]
fn no_line_is_given_from_a_loss_to_the_next_step() {
    let mut script = paying();
    script.come_to(GET).tell(StepKind::Lost, 0, &[]).call_ring().come_to(CALL).call_ring();
    script.event(Code::LOSS, LossReason::Stall as u32, &[long(0)]).call_ring();
    script.come_to(CALL).event(Code::ENTER.with(Code::LATE), PAY, &[]).call_ring().leave(&[]);
    let lines = script.leave(&[]).saved().fields("tree a.tape", "call_line exit_line");
    assert_eq!(lines, ["- -", "- -", "18 -", "- -", "18 -", "- -"]);
}

#[test]
fn no_line_is_given_after_damage() {
    let mut script = paying();
    let start = script.come_to(GET).builder.flush();
    let end = script.come_to(CALL).builder.flush();
    let tapes = script.call_ring().come_to(RETURN).leave(&[]).saved();
    let path = tapes.0.path().join("a.tape");
    let mut bytes = std::fs::read(&path).unwrap();
    bytes.drain(start..end);
    std::fs::write(path, bytes).unwrap();
    assert_eq!(tapes.fields("tree a.tape", "call_line"), ["-", "-"]);
}

/// The entry stays, but not the step that told the line of its callbacks.
#[test]
fn no_line_is_given_after_a_trim() {
    let mut script = paying();
    work(script.come_to(GET));
    let mut lines =
        trimmed(script.come_to(CALL).call_ring().come_to(RETURN).leave(&[])).fields("tree a.tape", "call_line");
    lines.dedup();
    assert_eq!(lines, ["-", "18"]);
}

#[test]
fn a_mock_has_no_lines_and_a_real_object_of_its_class_has_none_for_its_return() {
    let mut script = Script::default();
    script.define_pay("org.mockito.internal.creation.bytebuddy.inject.MockMethodDispatcher");
    let type_id = script.object("app.Till", 2).reference().unwrap().type_id.0;
    script.builder.define(Mock { type_id, identity: 2, is_spy: true });
    script.begin("main").enter_pay(1).come_to(CALL).enter_pay(2).come_to(CALL).call_ring().come_to(RETURN).leave(&[]);
    let lines = script.come_to(RETURN).leave(&[]).saved().fields("tree a.tape", "call_line exit_line");
    assert_eq!(lines, ["- -", "18 -", "- -"]);
}

#[test]
fn handed_off_work_has_the_line_of_its_hand_off() {
    let mut script = paying();
    let ticket = script.come_to(GET).hand_off(HandOffKind::Task);
    script.come_to(RETURN).leave(&[]).begin_task(ticket, "pool").call_ring().leave(&[]);
    assert_eq!(script.saved().fields("tree a.tape", "call_line"), ["-", "17"]);
}

#[test]
fn a_statement_has_the_line_of_the_nearest_own_call() {
    let mut script = paying();
    let statement = script.object("db.Statement", 7);
    script.come_to(CALL).enter("lib.Template.update", &[]);
    script.call("db.Statement.executeUpdate(Ljava/lang/String;)I", &[statement, text("delete from t")], &[int(1)]);
    let tapes = script.leave(&[]).come_to(RETURN).leave(&[]).saved();
    assert_eq!(tapes.fields("sql a.tape", "statements/0/executions/0/caller_line"), ["18"]);
    assert!(tapes.text("sql a.tape").contains("from 1.1 Till.pay at line 18\n"));
}

#[test]
fn find_searches_the_names_and_values_of_locals_but_not_the_tapes_own_numbers() {
    let mut script = paying();
    let prices = script.object("int[]", 5);
    script.tell(StepKind::Value, STORE_ELEMENT, &[int(30), prices, int(77)]);
    script.tell(StepKind::Value, GET, &[int(31), text("tea")]);
    script.enter_pay(2).tell(StepKind::Value, STORE_TOTAL, &[int(33)]).leave(&[]);
    script.tell(StepKind::Left, STORE_TOTAL, &[long(77)]).tell(StepKind::LeftWith, STORE_TOTAL, &[int(32)]);
    let tapes = script.leave(&[]).saved();
    let find =
        |words| tapes.fields(&format!("find a.tape {words}"), "id matches/0/local matches/0/line matches/0/text");
    assert_eq!(find("30"), ["1.1 prices 16 prices[77] = 30"]);
    assert_eq!(find("tea"), ["1.1 - 17 Map.get(\"tea\") → 31"]);
    assert_eq!(find("total --in local"), ["1.1 total 14 total = 32", "1.2 total 14 total = 33"]);
    assert!(find("77").is_empty() && find("30 --in result").is_empty());
    assert!(tapes.text("find a.tape 32").contains("has total = 32 at line 14\n"));
}

#[test]
fn missing_locals_are_a_gap_if_they_were_asked_for_or_nothing_was_found() {
    let mut script = paying();
    script.tell(StepKind::Value, STORE_TOTAL, &[int(30)]).tell(StepKind::Cut, 0, &[]).call("app.Shop.log", &[], &[]);
    let tapes = script.leave(&[]).saved();
    let cut = "1 loop cut short, first in 1.1, so the locals of later passes were not searched";
    let without_lines = "1 own call without lines, first in 1.2, had no locals to search";
    assert!(tapes.gaps("find a.tape 30").is_empty() && tapes.gaps("find a.tape 31 --in result").is_empty());
    assert_eq!(tapes.gaps("find a.tape 31"), [cut]);
    assert_eq!(tapes.gaps("find a.tape 30 --in local"), [cut, without_lines]);
}

#[test]
fn object_lists_the_locals_that_held_it() {
    let mut script = paying();
    let cart = [script.object("app.Cart", 0xc)];
    script.tell(StepKind::Value, GET, &cart).tell(StepKind::Value, STORE_TOTAL, &cart);
    let rows = script.leave(&[]).saved().fields("object a.tape Cart@c", "role local/name local/line");
    assert_eq!(rows, ["held total 14"]);
}

#[test]
fn redaction_goes_by_the_names_of_locals_and_leaves_the_tapes_own_numbers() {
    let mut script = paying();
    let prices = script.object("int[]", 5);
    let steps = [
        (StepKind::Value, STORE_PIN, vec![int(12)], vec![HIDDEN]),
        (StepKind::LeftWith, STORE_COPY, vec![int(12)], vec![HIDDEN]),
        (StepKind::Value, STORE_TOTAL, vec![int(12)], vec![int(12)]),
        (StepKind::Value, GET, vec![int(13), text("PIN")], vec![HIDDEN, text("PIN")]),
        (StepKind::Value, STORE_ELEMENT, vec![int(77), prices.clone(), int(77)], vec![HIDDEN, prices, int(77)]),
        (StepKind::Left, STORE_PIN, vec![long(77)], vec![long(77)]),
    ];
    for (kind, instruction, values, _) in &steps {
        script.call_ring().tell(*kind, *instruction, values).builder.flush();
    }
    let tapes = script.leave(&[]).saved();
    let (_, _, warnings) = tapes.run("export a.tape --redact pin --redact 77 --out small.tape");
    assert!(!warnings.contains("matched nothing"), "{warnings}");
    let events = read_events(&Tape::open(&tapes.0.path().join("small.tape")).unwrap()).unwrap().remove(&1).unwrap();
    let left: Vec<_> = events.into_iter().filter(|event| event.0 == Code::STEP).map(|event| event.3).collect();
    assert_eq!(left, steps.map(|step| step.3));
}

#[test]
fn a_step_does_not_part_a_suspension_from_its_resumption() {
    let mut script = paying();
    script.event(Code::SUSPEND, 0, &[]).come_to(CALL).event(Code::RESUME, 0, &[long(2), text("io")]);
    assert_eq!(script.leave(&[]).saved().fields("tree a.tape", "events/0/resumed_on"), ["io"]);
}
