//! Reads a crate's files, and finds the file that defines each name which another one uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree, Visibility};

/// A path such as `jvm::env`. The crate's root has an empty one.
pub type Name = Vec<String>;

#[derive(Default)]
struct Module {
    /// What each name that `use` brings in stands for.
    imports: BTreeMap<String, Name>,
    /// The paths in its code. To export a name again is not to use it.
    used: BTreeSet<Name>,
}

pub struct Modules(BTreeMap<Name, Module>);

impl Modules {
    pub fn read(root_file: &Path) -> Result<Self> {
        let mut modules = Modules(BTreeMap::new());
        modules.add(Name::new(), root_file, root_file.parent().context("a file has a folder")?)?;
        Ok(modules)
    }

    fn add(&mut self, name: Name, file: &Path, folder: &Path) -> Result<()> {
        let source = std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
        let mut module = Module::default();
        for item in syn::parse_file(&source).with_context(|| format!("cannot parse {}", file.display()))?.items {
            let tokens = item.to_token_stream();
            match item {
                _ if tokens.to_string().starts_with("# [cfg (test)]") => {}
                Item::Mod(child) if child.content.is_none() => {
                    let folder = folder.join(child.ident.to_string());
                    let file = Some(folder.with_extension("rs")).filter(|it| it.exists());
                    let name = [name.clone(), vec![child.ident.to_string()]].concat();
                    self.add(name, &file.unwrap_or_else(|| folder.join("mod.rs")), &folder)?;
                }
                Item::Use(import) => {
                    for (alias, path) in leaves(&import.tree, Name::new()) {
                        if matches!(import.vis, Visibility::Inherited) {
                            module.used.insert(path.clone());
                        }
                        module.imports.insert(alias, path);
                    }
                }
                _ => collect_paths(tokens, &mut module.used),
            }
        }
        self.0.insert(name, module);
        Ok(())
    }

    /// Each user, with the module that defines what it uses, and that thing's name.
    pub fn uses(&self) -> impl Iterator<Item = (&Name, Name, &str)> {
        self.0.iter().flat_map(move |(user, module)| {
            module.used.iter().filter_map(move |path| {
                let (owner, is_module) = self.resolve(user, path)?;
                // A lone word that names a module is a variable. The module's items are found where they are used.
                (!is_module && owner != *user).then_some((user, owner, path.last()?.as_str()))
            })
        })
    }

    /// The module that the path names or that defines its item, and which of the two. Nothing for another crate's.
    fn resolve(&self, from: &Name, path: &[String]) -> Option<(Name, bool)> {
        let mut at = from.clone();
        for (index, word) in path.iter().enumerate() {
            let child = [at.clone(), vec![word.clone()]].concat();
            let imported = self.0[&at].imports.get(word);
            match word.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) && (index + 1 < path.len() || imported.is_none()) => at = child,
                _ => match imported.filter(|path| path[0] != *word) {
                    Some(imported) => match self.resolve(&at, imported)? {
                        (module, true) => at = module,
                        item => return Some(item),
                    },
                    None => return (index > 0).then_some((at, false)),
                },
            }
        }
        Some((at, true))
    }
}

fn leaves(tree: &UseTree, prefix: Name) -> Vec<(String, Name)> {
    let with = |word: &dyn ToString| [prefix.clone(), vec![word.to_string()]].concat();
    match tree {
        UseTree::Path(path) => leaves(&path.tree, with(&path.ident)),
        UseTree::Name(name) if name.ident == "self" => vec![(prefix.last().cloned().unwrap_or_default(), prefix)],
        UseTree::Name(name) => vec![(name.ident.to_string(), with(&name.ident))],
        UseTree::Rename(rename) => vec![(rename.rename.to_string(), with(&rename.ident))],
        UseTree::Glob(_) => vec![("*".to_owned(), with(&"*"))],
        UseTree::Group(group) => group.items.iter().flat_map(|tree| leaves(tree, prefix.clone())).collect(),
    }
}

/// It works on tokens, so that it sees into macros.
fn collect_paths(tokens: TokenStream, paths: &mut BTreeSet<Name>) {
    let (mut path, mut marks) = (Name::new(), String::new());
    for token in tokens {
        match token {
            TokenTree::Punct(mark) => marks.push(mark.as_char()),
            TokenTree::Ident(word) => {
                let marks = std::mem::take(&mut marks);
                if marks != "::" {
                    paths.insert(std::mem::take(&mut path));
                }
                if marks != "." {
                    path.push(word.to_string());
                }
            }
            other => {
                paths.insert(std::mem::take(&mut path));
                marks.clear();
                if let TokenTree::Group(group) = other {
                    collect_paths(group.stream(), paths);
                }
            }
        }
    }
    paths.insert(path);
}
