//! `export --redact`: what is hidden, what stays, and that it holds for each format.

use calltape_format::activity::{Activity, Field, FieldValue};
use calltape_format::definition::{Method, Note, NoteKind, Process, SpanOutcome, Type};
use calltape_format::event::{Code, HandOffKind};
use calltape_format::testing::read_events;
use calltape_format::value::{Object, Scalar, Shape, Size, Text, Value};
use calltape_format::{Tape, TypeId};

use crate::excerpts::content;
use crate::script::{NULL, Script, TapeFolder, int, long, text};

const HIDDEN: Value = Value::Scalar(Scalar::Redacted);

fn object(script: &mut Script, class: &str, shape: Shape, size: u64, parts: &[Value]) -> Value {
    let field_names = if shape == Shape::FIELDS { vec!["owner".into(), "iban".into()] } else { Vec::new() };
    let reference =
        script.instance(Type { name: class.into(), field_names, ..Type::default() }, 1).reference().unwrap();
    Value::Object(Object { reference, shape, size: Size::Exactly(size), parts: parts.to_vec() })
}

/// A call with one parameter, which has this name.
fn pass(script: &mut Script, id: u32, name: &str, value: &Value) {
    let (class, parameter_names) = ("app.Bank".into(), vec![name.into()]);
    let method = Method { id, class, name: "take".into(), is_static: true, parameter_names, ..Method::default() };
    script.builder.define(method);
    script.event(Code::ENTER, id, std::slice::from_ref(value)).leave(&[]);
}

/// The values of recording 1 on the redacted tape, without its thread.
fn redacted(script: &mut Script, flags: &str) -> Vec<Value> {
    let tapes = script.saved();
    tapes.text(&format!("export a.tape {flags} --out small.tape"));
    let mut events = read_events(&Tape::open(&tapes.0.path().join("small.tape")).unwrap()).unwrap();
    events.remove(&1).unwrap().into_iter().skip(1).flat_map(|(.., values)| values).collect()
}

/// Each case is a parameter's name, its value, and what is to be left of that.
#[track_caller]
fn check(mut script: Script, flags: &str, cases: &[(&str, Value, Value)]) {
    script.begin("main").enter("app.Bank.main", &[]);
    (1000..).zip(cases).for_each(|(id, (name, value, _))| pass(&mut script, id, name, value));
    let left = redacted(script.leave(&[]), flags);
    assert_eq!(left.len(), cases.len());
    cases.iter().zip(left).for_each(|((name, value, expected), left)| assert_eq!(left, *expected, "{name}: {value:?}"));
}

#[test]
fn a_name_hides_texts_and_numbers_also_in_containers_but_other_objects_go_by_their_fields() {
    let mut script = Script::default();
    let mut of = |class, shape, size, parts: &[Value]| object(&mut script, class, shape, size, parts);
    let (yes, constant) = (Value::Scalar(Scalar::Boolean(true)), of("app.Kind", Shape::ENUM, 0, &[text("GOLD")]));
    let cases = [
        ("pin", int(12), HIDDEN),
        ("userPin", text("ab"), HIDDEN),
        ("pin", of("byte[]", Shape::ITEMS, 1, &[Value::Bytes(vec![1])]), HIDDEN),
        ("pin", of("char[]", Shape::ITEMS, 2, &[text("cd")]), HIDDEN),
        ("pin", of("Integer", Shape::BOXED, 0, &[int(3)]), HIDDEN),
        ("pin", of("UUID", Shape::LITERAL, 0, &[text("1-2")]), HIDDEN),
        ("pin", of("List", Shape::ITEMS, 2, &[text("e"), NULL]), of("List", Shape::ITEMS, 2, &[HIDDEN, NULL])),
        ("pin", yes.clone(), yes),
        ("pin", constant.clone(), constant),
        (
            "pin",
            of("app.Card", Shape::FIELDS, 0, &[text("Ann"), text("f")]),
            of("app.Card", Shape::FIELDS, 0, &[text("Ann"), HIDDEN]),
        ),
        (
            "map",
            of("Map", Shape::ENTRIES, 2, &[text("IBAN"), text("g"), text("city"), text("Rome")]),
            of("Map", Shape::ENTRIES, 2, &[text("IBAN"), HIDDEN, text("city"), text("Rome")]),
        ),
        ("query", text("a=1&PIN=77"), text("a=1&PIN=<redacted>")),
        ("sql", text("update card set PIN = 'h', n = 'i'"), text("update card set PIN = '<redacted>', n = 'i'")),
        ("password", text("j"), HIDDEN),
        ("count", int(12), int(12)),
    ];
    check(script, "--redact pin,iban", &cases);
}

#[test]
fn a_wrapper_goes_by_its_own_name_and_a_value_by_the_name_beside_it() {
    let mut script = Script::default();
    let mut of = |class: &str, names: &[&str], parts: &[Value]| {
        let field_names: Vec<String> = names.iter().map(|&name| name.into()).collect();
        let own = class.starts_with("app.");
        let unwatched_fields = field_names.iter().filter(|name| !own || *name == "super").cloned().collect();
        let class = Type { name: class.into(), own, field_names, unwatched_fields, ..Type::default() };
        let reference = script.instance(class, 1).reference().unwrap();
        Value::Object(Object { reference, shape: Shape::FIELDS, size: Size::NONE, parts: parts.to_vec() })
    };
    let mut case = |name, class, names: &[&str], parts: &[Value], left: &[Value]| {
        (name, of(class, names, parts), of(class, names, left))
    };
    let cases = [
        case("pin", "lib.Present", &["reference"], &[text("a")], &[HIDDEN]),
        case("pin", "app.Digits", &["size", "super"], &[NULL, text("b")], &[NULL, HIDDEN]),
        case("pin", "lib.Token", &["image"], &[text("c")], &[text("c")]),
        case("pin", "app.Holder", &["owner"], &[text("d")], &[text("d")]),
        case("a", "app.Header", &["name", "value"], &[text("X-Pin"), text("e")], &[text("X-Pin"), HIDDEN]),
        case("a", "app.Header", &["name", "value"], &[text("Accept"), text("f")], &[text("Accept"), text("f")]),
        case("pin", "lib.Setting", &["_value", "_key"], &[text("g"), text("size")], &[HIDDEN, text("size")]),
    ];
    check(script, "--redact pin", &cases);
}

#[test]
fn named_parameters_and_templates_name_values_too() {
    let mut script = Script::default();
    let query = script.object("lib.Query", 1);
    let array = |script: &mut Script, last| object(script, "Object[]", Shape::ITEMS, 2, &[text("a"), last]);
    let (values, hidden_values) = (array(&mut script, text("b")), array(&mut script, HIDDEN));
    let (sql, template) = (text("select c from Card c where n = :n and PIN = :p"), text("{} has PIN={}"));
    script.begin("main").enter("app.Bank.main", &[]);
    let create = "lib.Session.createQuery(Ljava/lang/String;)Llib/Query;";
    script.call(create, &[NULL, sql.clone()], std::slice::from_ref(&query));
    let bind = |name, value| [query.clone(), text(name), value];
    let set = "lib.Query.setParameter(Ljava/lang/String;Ljava/lang/Object;)V";
    script.call(set, &bind("n", text("c")), &[]).call(set, &bind("p", text("d")), &[]);
    script.call("lib.Log.info(Ljava/lang/String;[Ljava/lang/Object;)V", &[NULL, template.clone(), values], &[]);
    script.call("lib.Log.warn(Ljava/lang/String;II)V", &[NULL, template.clone(), int(1), int(2)], &[]);
    let expected = [
        &[NULL, sql, query.clone()][..],
        &bind("n", text("c")),
        &bind("p", HIDDEN),
        &[NULL, template.clone(), hidden_values],
        &[NULL, template, int(1), HIDDEN],
    ]
    .concat();
    assert_eq!(redacted(script.leave(&[]), "--redact pin"), expected);
}

#[test]
fn a_text_is_hidden_wherever_it_stands() {
    let mut script = Script::default();
    let failures = ["not Zoë!", "not <redacted>!"].map(|message| script.exception(1, message, &NULL));
    let mut of = |class, shape, size, parts: &[Value]| object(&mut script, class, shape, size, parts);
    let cut = |start: &str, length| Value::Text(Text { length, ..start.into() });
    let bytes = |text: &str| [Value::Bytes(text.into())];
    let cases = [
        ("a", text("Zoë and Zoë"), text("<redacted> and <redacted>")),
        ("a", cut("to Zo", 9), cut("to <redacted>", 17)),
        ("a", text("to Zo"), text("to Zo")),
        ("a", of("byte[]", Shape::ITEMS, 5, &bytes("Zoë!")), of("byte[]", Shape::ITEMS, 11, &bytes("<redacted>!"))),
        ("a", of("byte[]", Shape::ITEMS, 9, &bytes("!Zo")), of("byte[]", Shape::ITEMS, 17, &bytes("!<redacted>"))),
        ("a", of("char[]", Shape::ITEMS, 3, &[text("Zoë")]), of("char[]", Shape::ITEMS, 10, &[text("<redacted>")])),
        ("a", failures[0].clone(), failures[1].clone()),
        ("a", long(4711), HIDDEN),
        ("a", Value::Scalar(Scalar::Double(4711.0)), HIDDEN),
        ("a", int(47110), int(47110)),
        ("a", text("1,250 or 1"), text("<redacted> or 1")),
        ("a", text("exact actor, act2"), text("exact actor, <redacted>2")),
        ("a", text("<redacted> act"), text("<redacted> <redacted>")),
    ];
    check(script, "--redact Zoë --redact 4711 --redact 1,250 --redact act", &cases);
}

#[test]
fn what_a_name_hides_is_hidden_under_other_names_before_and_after() {
    let cases = [
        ("line", text("to DE02120300000000202051."), text("to <redacted>.")),
        ("line", text("4711 is wrong"), text("<redacted> is wrong")),
        ("value", long(4711), HIDDEN),
        ("iban", text("DE02120300000000202051"), HIDDEN),
        ("pin", int(4711), HIDDEN),
        ("value", text("DE02120300000000202051"), text("<redacted>")),
        ("value", text("47112"), text("47112")),
    ];
    check(Script::default(), "--redact pin --redact iban", &cases);
}

#[test]
fn accessors_writes_keys_and_columns_name_values_too() {
    let mut script = Script::default();
    let [card, statement] = ["app.Card", "lib.Stmt"].map(|class| script.object(class, 1));
    script.begin("main").enter("app.Card.getPin", &[]).call("app.Card.size", &[], &[int(1)]).builder.flush();
    script.write(&card, "pin", int(2)).call("app.Card.setPin(I)V", &[NULL, int(3)], &[]);
    script.call("lib.Row.getString(Ljava/lang/String;)Ljava/lang/String;", &[NULL, text("PIN")], &[text("4")]);
    script.call("lib.Form.put(Ljava/lang/String;I)V", &[NULL, text("PIN"), int(5)], &[]);
    let sql = text("insert into card (n, PIN) values (?, ?)");
    let prepare = "lib.Conn.prepareStatement(Ljava/lang/String;)Ljava/sql/PreparedStatement;";
    script.call(prepare, &[NULL, sql.clone()], std::slice::from_ref(&statement));
    let bind = |number, value| [statement.clone(), int(number), value];
    script.call("lib.Stmt.setInt(II)V", &bind(1, int(6)), &[]).call("lib.Stmt.setInt(II)V", &bind(2, int(7)), &[]);
    let (by_key, prepared) = ([NULL, text("PIN"), HIDDEN], [NULL, sql, statement.clone()]);
    let expected = [
        &[int(1), card, HIDDEN, NULL, HIDDEN][..],
        &by_key,
        &by_key,
        &prepared,
        &bind(1, int(6)),
        &bind(2, HIDDEN),
        &[HIDDEN],
    ]
    .concat();
    assert_eq!(redacted(script.leave(&[int(8)]), "--redact pin"), expected);
}

/// The test `of_Zed` has `Zed` in each place that a text can have, and only another test gives its IBAN a name.
fn bank() -> TapeFolder {
    let mut script = Script::default();
    let (options, class_path) = (vec!["packages=org.Zed".into(), "threshold=1us".into()], vec!["/home/Zed".into()]);
    script.builder.define(Process { options, class_path, ..Process::default() });
    script.builder.define(Note::new(NoteKind::Loss, "Zed is lost"));
    let fields = vec![Field { name: "path".into(), value: Some(FieldValue::Text("/home/Zed".into())) }];
    let thread_name = "Zed".into();
    script.builder.activity(&[Activity {
        start_unix_ns: 3000,
        thread_id: 4,
        thread_name,
        fields,
        ..Activity::default()
    }]);
    let failure = script.exception(1, "no Zed", &NULL);
    script.begin_test("of_Zed", SpanOutcome::Failed).enter("app.Bank.pay", &[text("Zed"), text("DE021203000"), int(2)]);
    let task = script.custom("Zed.paid", NULL, text("Zed")).hand_off(HandOffKind::Task);
    script.begin_task(task, "pool-Zed").call("app.Bank.book", &[], &[text("Zed")]).leave(&[]);
    script.back_to(1).throw(&failure).throw(&failure).begin_test("other", SpanOutcome::Passed);
    pass(&mut script, 1000, "iban", &text("DE021203000"));
    script.leave(&[]).saved()
}

#[test]
fn no_format_has_what_was_redacted() {
    let tapes = bank();
    for format in ["mmd", "pftrace", "otlp", "folded", "svg", "tape"] {
        tapes.text(&format!("export a.tape --test of_Zed --redact Zed,iban,1 --out out.{format}"));
        let left = content(&tapes, &format!("out.{format}"));
        assert!(left.contains("book") && !left.contains("Zed") && !left.contains("DE02"), "{format}: {left}");
    }
    assert_eq!(tapes.fields("tree out.tape", "id method"), ["1.1 test", "1.2 pay", "2.2 book"]);
    assert!(tapes.text("info out.tape").contains("the option threshold is redacted"));
}

#[test]
fn the_user_is_told_of_an_item_that_has_no_effect() {
    let tapes = bank();
    let (status, _, stderr) = tapes.run("export a.tape --redact Zed,iban,pin --redact Bank --format folded");
    let lines: Vec<_> = stderr.lines().filter(|line| line.contains("--redact")).collect();
    let of_code =
        "calltape: --redact Bank matched nothing; the names of classes and methods stay as they are, such as app.Bank";
    assert_eq!((status, lines), (0, vec![of_code, "calltape: --redact pin matched nothing"]));
    assert_eq!(tapes.run("export a.tape --redact= --format folded").0, 2);
    assert!(tapes.run("export a.tape --redact Zed --thread Zed --format folded").2.contains("hides what --thread"));
    assert!(tapes.text("export a.tape --redact Zed --thread pool --format folded").contains("book"));
}

#[test]
fn a_value_that_outgrows_an_event_is_left_out() {
    let long_text = text(&"q ".repeat(100_000));
    let reference = calltape_format::value::Reference { type_id: TypeId(0), identity: 1 };
    let list = Value::Object(Object { reference, shape: Shape::ITEMS, size: Size::Exactly(1), parts: vec![long_text] });
    check(Script::default(), "--redact q", &[("a", list, Value::Scalar(Scalar::Reference(reference)))]);
}
