//! What the compilers of Kotlin, Scala and Groovy make of a program.

use std::fs::File;
use std::io::Read;

use calltape_integration_tests::{Jdk, Program, Scenario, Tape, assert_like, built, text};
use calltape_names::Unboxed::{self, Duration, UByte, UInt, ULong, UShort};
use calltape_weaving::tables::{RESOURCE, Tables};
use calltape_weaving::{Classes, SiteKind, Weaving};

use crate::ahead_of_time::woven::Workshop;

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(kotlins_methods_match_by_their_source_names),
        Scenario::of(kotlins_unboxed_types_are_known),
        Scenario::of(scalas_forwarders_have_no_rows),
        Scenario::of(a_start_method_that_is_only_inherited_is_said_to_match_nothing),
        Scenario::of(groovys_machinery_has_no_rows),
    ]
}

fn compiled_by(jdk: &Jdk, release: &str, class: &str) -> Program {
    let class_path = ["classes", "*"].map(|it| built(&format!("languages/{release}/{it}"))).join(":");
    Program::launched_by(jdk, &["-cp", &class_path, &format!("programs.{class}")])
}

/// Each as `Class.method`, but for constructors and static blocks.
fn calls(tape: &Tape, is_wanted: fn(&serde_json::Value) -> bool) -> Vec<String> {
    let all = tape.calls().into_iter().filter(|call| is_wanted(call) && !text(&call["method"]).starts_with('<'));
    all.map(|call| format!("{}.{}", text(&call["class"]).rsplit('.').next().unwrap(), text(&call["method"]))).collect()
}

fn kotlins_methods_match_by_their_source_names(jdk: &Jdk) {
    let program = Program::of(jdk, "kotlin.ValueClasses").option("methods=Tariff.price,Till.total,Till.later,orElse");
    let tape = program.option("exclude-methods=Cents.plus").record().clean();
    let expected = "Till.price Cents.constructor Cents.times Cents.constructor Till.total Cents.constructor Till.later \
                    ValueClassesKt.orElse";
    assert_eq!(calls(&tape, |call| call["own"] == true).join(" "), expected);
}

/// Those of the Kotlin programs and of their library, as `calltape weave` leaves them.
fn kotlin_weavings(jdk: &Jdk) -> Vec<Weaving> {
    let shop = Workshop::new(jdk);
    shop.take_classes("programs/classes", "programs/kotlin/");
    let jars = std::fs::read_dir(built("programs/lib")).unwrap().map(|jar| jar.unwrap().path().display().to_string());
    let library: Vec<_> = jars.filter(|jar| jar.contains("kotlin-stdlib")).collect();
    shop.weave("--out woven --packages programs,kotlin.time classes", &library).text();
    let mut jar = zip::ZipArchive::new(File::open(shop.path("woven/calltape-tables.jar")).unwrap()).unwrap();
    let mut bytes = Vec::new();
    jar.by_name(RESOURCE).unwrap().read_to_end(&mut bytes).unwrap();
    Tables::parse(&bytes).unwrap().classes.iter().filter_map(|it| Weaving::parse_facts(&it.weaving, true)).collect()
}

fn kotlins_unboxed_types_are_known(jdk: &Jdk) {
    let weavings = kotlin_weavings(jdk);
    let check = |name: &str, parameters: &[Option<Unboxed>], result| {
        let (class, method) = name.rsplit_once('.').unwrap();
        let sites = weavings.iter().filter(|it| it.class.name.ends_with(&format!(".{class}"))).flat_map(|it| &it.sites);
        let site = sites.into_iter().find(|it| it.kind == SiteKind::Method && it.method == method).expect(name);
        assert_eq!((&site.unboxed[..], site.unboxed_result), (parameters, result), "{name}");
    };
    check("Till.total", &[], None);
    check("Till.kind", &[Some(UByte)], Some(UByte));
    check("Till.mask", &[None, Some(UInt), None], Some(ULong));
    check("Till.pause", &[Some(Duration)], Some(Duration));
    check("Till.later", &[Some(Duration), None], None);
    check("Tariff.rebate", &[Some(UInt)], Some(ULong));
    check("Cents.times", &[None, Some(UInt)], None);
    check("ValueClassesKt.orElse", &[Some(UInt), None], Some(UInt));
    check("Packet.<init>", &[UByte, UShort, UInt, ULong, Duration].map(Some), None);
    check("Packet.getPort", &[], Some(UShort));
    check("Packet.setAddress", &[Some(UInt)], None);
    check("Packet.component3", &[], Some(UInt));
    check("Duration.getInWholeSeconds", &[Some(Duration)], None);
    check("Duration.plus", &[Some(Duration); 2], Some(Duration));
    check("Duration.constructor", &[], Some(Duration));
    check("DurationKt.toDuration", &[], Some(Duration));

    let classes = Classes::new("", "");
    weavings.into_iter().for_each(|it| classes.remember_members(&it.class.name, it.members));
    let field = |class: &str, name| classes.unboxed_field(class, name);
    assert_eq!(field("programs.kotlin.Packet", "size"), Some(ULong));
    assert_eq!(["timeout", "last"].map(|it| field("programs.kotlin.Till", it)), [Some(Duration), None]);
    assert_eq!(field("kotlin.time.Duration", "INFINITE"), Some(Duration), "of its companion");
    classes.forget("programs.kotlin.Packet");
    assert_eq!(field("programs.kotlin.Packet", "size"), None);
}

fn scalas_forwarders_have_no_rows(jdk: &Jdk) {
    let expected =
        "Priced.label Echo.echo Echo.echo Loud.label Priced.label Poster.scaled Priced.scaled Twice.apply Cell.or";
    for release in ["scala-2", "scala-3"] {
        let tape = compiled_by(jdk, release, "scala.Traits").option("packages=programs").record().clean();
        let (lambdas, others): (Vec<_>, _) = calls(&tape, |_| true).into_iter().partition(|it| it.contains("anonfun"));
        let is_beside_the_point = |it: &str| ["Traits", "gross", ".base", "$default$"].iter().any(|x| it.contains(x));
        let rows: Vec<_> = others.into_iter().filter(|it| !is_beside_the_point(it)).collect();
        assert_eq!((rows.join(" ").replace("Cell$mcI$sp", "Cell").as_str(), lambdas.len()), (expected, 2), "{release}");
    }
}

fn a_start_method_that_is_only_inherited_is_said_to_match_nothing(jdk: &Jdk) {
    let program = compiled_by(jdk, "scala-2", "scala.Traits").option("packages=programs");
    let recorded = program.option("methods=Item.label,Twice.apply").record();
    assert_like(&recorded.process.complaints().concat(), "*methods=Item.label matched nothing*Priced.label*");
    assert_eq!(calls(&recorded.tape, |_| true), ["Twice.apply"]);
}

fn groovys_machinery_has_no_rows(jdk: &Jdk) {
    let for_each_item = "CallSites$_main_closure1.doCall CallSites.twice CallSites.add";
    let expected = format!("CallSites.main {for_each_item} {for_each_item} CallSites.getTotal CallSites.methodMissing");
    for release in ["groovy-3", "groovy-4"] {
        let tape = compiled_by(jdk, release, "groovy.CallSites").record().clean();
        let (of_library, rest): (Vec<_>, _) =
            calls(&tape, |_| true).into_iter().partition(|it| it.contains("GroovyMethods."));
        assert_eq!(rest.join(" "), expected, "{release}");
        assert!(of_library.contains(&"DefaultGroovyMethods.each".to_owned()), "{of_library:?}");
    }
}
