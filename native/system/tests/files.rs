//! What the other crates rely on. `./dev test-platforms` runs these on other systems too.

use std::fs::{self, File, TryLockError};

use calltape_system::*;

#[test]
fn a_lock_keeps_out_other_locks_but_no_reader() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a tape");
    let writer = create_private(&path).unwrap();
    try_lock(&writer).unwrap();
    append(&writer, b"calls").unwrap();
    let reader = File::open(&path).unwrap();
    assert!(matches!(try_lock_shared(&reader), Err(TryLockError::WouldBlock)));
    assert_eq!(fs::read(&path).unwrap(), b"calls");
    unlock(&writer).unwrap();
    try_lock_shared(&reader).unwrap();
}

#[test]
fn a_read_does_not_move_the_place_of_the_next_write() {
    let file = memory_file().unwrap();
    only_append_to(&file).unwrap();
    append(&file, b"first").unwrap();
    read_exact_at(&file, &mut [0; 2], 0).unwrap();
    append(&file, b" second").unwrap();
    let mut all = [0; 20];
    assert_eq!(read_at(&file, &mut all, 0).unwrap(), 12);
    assert!(all.starts_with(b"first second") && read_exact_at(&file, &mut all, 0).is_err());
}

#[test]
fn an_open_file_is_followed_when_it_is_moved_replaced_or_removed() {
    let directory = tempfile::tempdir().unwrap();
    let [first, moved, copy] = ["first", "moved", "copy"].map(|it| canonicalize(directory.path()).unwrap().join(it));
    let (file, newer) = (create_private(&first).unwrap(), create_private(&copy).unwrap());
    append(&file, b"old").unwrap();
    replace(&first, &moved).unwrap();
    assert!(!is_named(&file, &first).unwrap());
    // Wine does not tell.
    assert!(name_of(&file).map_or(cfg!(windows), |name| name == moved));

    replace(&copy, &moved).unwrap();
    assert_eq!([&file, &newer].map(|it| is_named(it, &moved).unwrap()), [false, true]);
    read_exact_at(&file, &mut [0; 3], 0).unwrap();

    remove(&moved).unwrap();
    create_private(&moved).unwrap();
    drop((file, newer));
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
}

#[test]
fn a_new_directory_is_private_and_its_disk_has_a_size() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("cache/woven");
    assert!(!is_private(&path));
    create_private_directory(&path).unwrap();
    let (free, total) = free_and_total(&open_directory(&path).unwrap()).unwrap();
    assert!(is_private(&path) && 0 < free && free <= total);
}

#[test]
fn memory_that_is_not_there_is_refused() {
    let (known, mut copy) = (std::hint::black_box(b"tea"), [0; 3]);
    assert_eq!((read_foreign_memory(known.as_ptr().expose_provenance() as u64, &mut copy), &copy), (Some(()), known));
    assert_eq!(read_foreign_memory(8, &mut copy), None);
}

#[test]
fn paths_are_written_as_the_system_reads_them() {
    let [path, quoted, in_url] = match cfg!(windows) {
        true => [r"C:\my work\", r#""C:\my work\\""#, "C:/work"],
        false => ["/my work", "'/my work'", "/C:/work"],
    };
    assert_eq!((for_shell(path), path_in_url("/C:/work")), (quoted.to_owned(), in_url.into()));
    assert_eq!(for_shell("Cart$Line"), "'Cart$Line'");
}
