//! `calltape-layers ROOT_FILE…` fails if modules of those crates use each other in a circle.
//!
//! Modules are compared with their siblings, each with all that lies in its folder. The code in the folder's own
//! `mod.rs` counts as one more sibling.

mod modules;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use modules::{Modules, Name};
use petgraph::Graph;
use petgraph::algo::tarjan_scc;

fn main() -> Result<ExitCode> {
    let mut code = ExitCode::SUCCESS;
    for root_file in std::env::args().skip(1) {
        for circle in circles(&Modules::read(Path::new(&root_file))?) {
            eprintln!("{root_file}: these modules use each other in a circle:\n{circle}");
            code = ExitCode::FAILURE;
        }
    }
    Ok(code)
}

/// For each circle, a line for each of its edges with the names that make it.
fn circles(modules: &Modules) -> Vec<String> {
    let mut edges = BTreeMap::<_, BTreeSet<_>>::new();
    for (user, owner, item) in modules.uses() {
        let shared = user.iter().zip(&owner).take_while(|(ours, theirs)| ours == theirs).count();
        edges.entry((sibling(user, shared), sibling(&owner, shared))).or_default().insert(item);
    }
    let (mut graph, mut nodes) = (Graph::new(), BTreeMap::new());
    for (user, owner) in edges.keys() {
        let [user, owner] = [user, owner].map(|name| *nodes.entry(name).or_insert_with(|| graph.add_node(name)));
        graph.add_edge(user, owner, ());
    }
    let describe = |circle: Vec<_>| {
        let is_in = |name| circle.contains(&nodes[name]);
        let edges = edges.iter().filter(|((user, owner), _)| is_in(user) && is_in(owner));
        edges.fold(String::new(), |mut text, ((user, owner), items)| {
            let _ = writeln!(text, "  {user} -> {owner}: {}", Vec::from_iter(items.iter().copied()).join(", "));
            text
        })
    };
    tarjan_scc(&graph).into_iter().filter(|circle| circle.len() > 1).map(describe).collect()
}

/// What stands for the module among the children of its ancestor at that depth.
fn sibling(module: &Name, depth: usize) -> String {
    [&module[..depth], &[module.get(depth).cloned().unwrap_or_else(|| "self".to_owned())]].concat().join("::")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(files: &[(&str, &str)]) -> String {
        let folder = tempfile::tempdir().unwrap();
        for (name, source) in files {
            let file = folder.path().join(name);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, source).unwrap();
        }
        circles(&Modules::read(&folder.path().join("lib.rs")).unwrap()).concat()
    }

    #[test]
    fn a_circle_is_seen_through_exports_and_macros() {
        let root = ("lib.rs", "mod a; mod b; pub use a::A;");
        let a = ("a.rs", "pub struct A; fn f() { assert!(crate::b::g()); }");
        assert_eq!(check(&[root, a, ("b.rs", "use crate::A; pub fn g() {}")]), "  a -> b: g\n  b -> a: A\n");
        assert_eq!(check(&[root, a, ("b.rs", "pub fn g() {} #[cfg(test)] mod tests { use crate::A; }")]), "");
    }

    #[test]
    fn folders_are_compared_whole() {
        let files = [
            ("lib.rs", "mod a; mod b;"),
            ("a/mod.rs", "pub mod low; mod high;"),
            ("a/low.rs", "pub struct Low;"),
            ("a/high.rs", "use crate::b; fn f(_: b::B) {}"),
            ("b.rs", "pub struct B(crate::a::low::Low);"),
        ];
        assert_eq!(check(&files), "  a -> b: B\n  b -> a: Low\n");
    }

    #[test]
    fn a_folders_own_code_is_a_sibling_of_its_files() {
        let child = ("a.rs", "pub fn f(_: super::Top) {}");
        assert_eq!(check(&[("lib.rs", "mod a; pub use a::f; pub struct Top;"), child]), "");
        let root = ("lib.rs", "mod a; pub use a::f; pub struct Top; fn g() { f(Top) }");
        assert_eq!(check(&[root, child]), "  a -> self: Top\n  self -> a: f\n");
    }
}
