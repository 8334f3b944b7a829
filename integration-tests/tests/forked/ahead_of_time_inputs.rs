//! What `calltape weave` makes of odd and bad inputs, and how it treats its output directory.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::PathBuf;

use calltape_integration_tests::{Finished, Jdk, Scenario, assert_like, built};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::ahead_of_time::woven::{Workshop, printed};

/// Those since JDK 17 run `workloads.Hello`, which is compiled for it.
pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(a_multi_release_jar_is_woven_in_every_version).since(17),
        Scenario::of(all_but_classes_is_kept_and_no_name_escapes).since(17),
        Scenario::of(a_signed_jar_loses_its_signature_only_if_it_changes).since(17),
        Scenario::of(the_output_is_reproducible_and_the_input_untouched),
        Scenario::of(a_later_run_replaces_only_what_an_earlier_one_wrote).since(17),
        Scenario::of(mistakes_are_named_and_change_nothing),
    ]
}

const HELLO: &str = "workloads/Hello.class";
const MANIFEST: &str = "META-INF/MANIFEST.MF";
const STARTS_HELLO: &[u8] = b"Manifest-Version: 1.0\nMain-Class: workloads.Hello\nMulti-Release: true\n";

fn hello() -> Vec<u8> {
    fs::read(built("workloads/classes/") + HELLO).unwrap()
}

fn write_jar(shop: &Workshop, name: &str, entries: &[(&str, &[u8])]) {
    let mut jar = ZipWriter::new(File::create(shop.path(name)).unwrap());
    for (name, contents) in entries {
        jar.start_file(name, SimpleFileOptions::default()).unwrap();
        jar.write_all(contents).unwrap();
    }
    jar.finish().unwrap();
}

fn entries(shop: &Workshop, jar: &str) -> Vec<(String, Vec<u8>)> {
    let mut jar = ZipArchive::new(File::open(shop.path(jar)).unwrap()).unwrap();
    let count = jar.len();
    let read = |index| {
        let (mut entry, mut contents) = (jar.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut contents).unwrap();
        (entry.name().unwrap().into_owned(), contents)
    };
    (0..count).map(read).collect()
}

/// Every file under a directory, with its contents.
fn files(shop: &Workshop, directory: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let root = shop.path(directory);
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|file| file.unwrap().into_path());
    let with_contents = |path: PathBuf| (path.strip_prefix(&root).unwrap().to_owned(), fs::read(path).unwrap());
    paths.filter(|path| path.is_file()).map(with_contents).collect()
}

fn a_multi_release_jar_is_woven_in_every_version(jdk: &Jdk) {
    let (shop, base) = (Workshop::new(jdk), hello());
    let mut later = base.clone();
    let source = later.windows(10).position(|bytes| bytes == b"Hello.java").unwrap();
    later[source..][..5].copy_from_slice(b"Later");
    write_jar(
        &shop,
        "app.jar",
        &[(MANIFEST, STARTS_HELLO), (HELLO, &base), (&format!("META-INF/versions/11/{HELLO}"), &later)],
    );
    let line = printed(&shop.weave("app.jar --out woven", &[]), "On the class path");
    for (flags, source) in [("", "Later.java"), ("-Djdk.util.jar.enableMultiRelease=false", "Hello.java")] {
        let shown = shop.record(&line, flags, "run.tape").clean().run("show 1.1").text();
        assert!(shown.contains(source), "{shown}");
    }
}

fn all_but_classes_is_kept_and_no_name_escapes(jdk: &Jdk) {
    let (shop, class) = (Workshop::new(jdk), hello());
    let absolute = shop.path("absolute.txt").display().to_string();
    let kept: [(&str, &[u8]); 9] = [
        (MANIFEST, STARTS_HELLO),
        ("data/ü.bin", &[0, 1, 2]),
        ("../../escaped.txt", b"up"),
        ("../workloads/Hello.class", &class),
        (&absolute, b"absolute"),
        ("templates/Misplaced.class", &class),
        ("broken/Cut.class", &class[..class.len() / 2]),
        ("broken/Empty.class", b""),
        ("tools/nested.jar", b"not even a jar"),
    ];
    write_jar(&shop, "app.jar", &[&kept[..], &[(HELLO, &class)]].concat());
    let weaving = shop.weave("app.jar --out out/woven", &[]);
    let losses = ["Cut", "Empty"].map(|it| format!("broken.{it} is not recorded: its class file is malformed"));
    assert_eq!(weaving.complaints(), losses);

    let copied = entries(&shop, "out/woven/app.jar");
    assert_eq!(copied[..kept.len()], entries(&shop, "app.jar")[..kept.len()]);
    assert_eq!(files(&shop, "").len(), 5, "the input, its copy, two jars and the list");
    let tape = shop.record(&printed(&weaving, "On the class path"), "", "run.tape").tape;
    assert_eq!((tape.methods()[0].as_str(), tape.problems()), ("main", losses.to_vec()));
}

fn a_signed_jar_loses_its_signature_only_if_it_changes(jdk: &Jdk) {
    let shop = Workshop::new(jdk);
    write_jar(&shop, "app.jar", &[(MANIFEST, STARTS_HELLO), (HELLO, &hello())]);
    for line in
        [jdk.tool("keytool") + " -genkeypair -alias me -keyalg EC -dname CN=me", jdk.tool("jarsigner") + " app.jar me"]
    {
        Finished::of(&mut shop.shell(&line, "-keystore keys -storepass not-a-secret")).text();
    }
    let weaving = shop.weave("app.jar --out woven", &[]);
    assert_like(&weaving.complaints().concat(), "app.jar is signed; its woven copy is not*");
    assert_eq!(shop.record(&printed(&weaving, "On the class path"), "", "run.tape").clean().methods()[0], "main");

    shop.take_classes("workloads/classes", "workloads/Fib");
    assert_eq!(shop.weave("classes app.jar --out woven --exclude-types **.Hello", &[]).stderr, "");
    assert!(fs::read(shop.path("woven/app.jar")).unwrap() == fs::read(shop.path("app.jar")).unwrap());
}

fn the_output_is_reproducible_and_the_input_untouched(jdk: &Jdk) {
    let woven_in_a_new_place = || {
        let shop = Workshop::new(jdk);
        shop.take_classes("programs/classes", "programs/calls/");
        shop.write("classes/notes.txt", "kept");
        write_jar(&shop, "app.jar", &[(HELLO, &hello())]);
        let before = files(&shop, "");
        shop.weave("classes app.jar --out woven --own-jars", &[shop.path("app.jar").display().to_string()]).text();
        let (mut after, woven) = (files(&shop, ""), files(&shop, "woven"));
        after.retain(|path, _| !path.starts_with("woven"));
        assert!(before == after, "the input has changed");
        assert_eq!(fs::read_to_string(shop.path("woven/classes/notes.txt")).unwrap(), "kept");
        woven
    };
    assert!(woven_in_a_new_place() == woven_in_a_new_place());
}

fn a_later_run_replaces_only_what_an_earlier_one_wrote(jdk: &Jdk) {
    let shop = Workshop::new(jdk);
    shop.write(&format!("one/main/{HELLO}"), hello());
    shop.write("two/main/notes.txt", "a resource");
    shop.write("it's woven/mine.txt", "mine");
    let out = ["it's woven".to_owned()];
    let weaving = shop.weave("one/main two/main one/main --out", &out);
    assert!(shop.path("it's woven/main-2/notes.txt").is_file());
    shop.record(&printed(&weaving, "On the class path"), "", "run.tape").clean();

    shop.weave("one/main --out", &out).text();
    let left: Vec<_> = files(&shop, &out[0]).into_keys().map(|path| path.display().to_string()).collect();
    let ours = ["calltape-class-path.txt", "calltape-runtime.jar", "calltape-tables.jar", "main/workloads/Hello.class"];
    assert_eq!(left, [&ours[..], &["mine.txt"]].concat());
}

fn mistakes_are_named_and_change_nothing(jdk: &Jdk) {
    let shop = Workshop::new(jdk);
    shop.write(&format!("classes/{HELLO}"), hello());
    shop.write("notes.txt", "no jar");
    shop.write("taken/classes/mine.txt", "mine");
    std::os::unix::fs::symlink("classes", shop.path("link")).unwrap();
    shop.weave("classes --out woven", &[]).text();
    let before = files(&shop, "");
    for (words, status, complaint) in [
        ("missing.jar --out woven", 2, "cannot weave missing.jar: No such file*"),
        ("notes.txt --out woven", 2, "cannot weave notes.txt: it is no jar*"),
        ("woven/classes --out again", 2, "cannot weave woven/classes: workloads/Hello.class: it is woven already*"),
        ("classes woven/calltape-tables.jar --out again", 2, "cannot weave woven/calltape-tables.jar: calltape weave*"),
        ("classes --out new/../link/woven", 2, "cannot write to *: it is within the input classes*"),
        ("classes --out .", 2, "cannot write to .: the input classes is within it*"),
        ("classes --out taken", 2, "cannot write to taken: it has a classes that calltape weave did not write*"),
        ("classes --out notes.txt", 2, "cannot write to notes.txt: *"),
        ("classes --out woven --main-class a.B", 2, "--main-class a.B is in none of the inputs"),
        ("classes --out woven --collect more", 2, "--collect is for the agent alone"),
        ("classes --out woven --packages workload", 1, "--packages workload matched nothing; did you mean workloads?*"),
    ] {
        let refusal = shop.weave(words, &[]);
        assert_like(&refusal.complaints().join(" "), complaint);
        assert_eq!(refusal.status.code(), Some(status), "{words}");
    }
    let no_java = Finished::of(shop.weaving("classes --out woven", &[]).env("JAVA_HOME", "nowhere").env("PATH", ""));
    assert_like(&no_java.complaints().concat(), "weaving needs Java 8 or later*nowhere/bin/java: No such file*");
    assert!(files(&shop, "") == before);
}
