//! Inherited and hidden fields on tapes from before types named their superclasses.

use calltape_format::definition::Type;
use calltape_format::value::{Object, Shape, Size, Value};

use crate::script::{Script, int};

#[test]
fn an_older_tape_finds_an_inherited_field_by_the_objects_class() {
    let mut script = Script::default();
    let [gift, plain] = ["app.GiftCart", "app.Cart"].map(|class| script.object(class, 1));
    script.begin("main").enter("app.Cart.add", &[]).write(&gift, "total", int(1)).write(&plain, "total", int(2));
    let tapes = script.leave(&[]).saved();
    assert_eq!(tapes.fields("writes a.tape GiftCart.total", "write/value"), ["1"]);
    assert_eq!(tapes.fields("writes a.tape Cart.total", "write/value"), ["1", "2"]);
}

#[test]
fn an_older_tape_shows_each_hidden_field_in_json() {
    let mut script = Script::default();
    let reference = script.object("app.Sub", 1).reference().unwrap();
    let field_names = vec!["count".to_owned(); 3];
    script.builder.define(Type { id: reference.type_id.0, name: "app.Sub".into(), field_names, ..Type::default() });
    let sub =
        Value::Object(Object { reference, shape: Shape::FIELDS, size: Size::NONE, parts: [1, 2, 3].map(int).into() });
    let tapes = script.begin("main").call("app.Shop.look", &[sub], &[]).saved();
    let fields = ["super.super.count", "super.count", "count"].map(|name| format!("args/0/fields/{name}/text"));
    assert_eq!(tapes.fields("tree a.tape", &fields.join(" ")), ["1 2 3"]);
}
