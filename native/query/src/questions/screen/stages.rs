//! The parts of a test that only prepare or clean up. Each kind folds to one row.

use calltape_format::definition::Definitions;
use rustc_hash::FxHashSet;

use super::roles::Mocking;
use super::skeleton::{Node, Skeleton, What};
use crate::Reader;
use crate::questions::fold::{Reason, Run};
use crate::render::method_name;
use crate::text::plural;
use crate::tree::definitions::method;

const NAMED_METHODS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    SetUp,
    Stubbing,
    Initialisers,
    TearDown,
}

pub(super) struct Stages {
    /// For each node, if it lies in one.
    pub of: Vec<Option<Stage>>,
    pub test_method: Option<usize>,
}

impl Stages {
    /// A call that the failure came through is in none.
    pub fn of(skeleton: &Skeleton, failing: &FxHashSet<usize>, definitions: &Definitions) -> Self {
        let nodes = &skeleton.nodes;
        let test = nodes.first().and_then(|top| definitions.spans.get(&top.id()?));
        let is_test_method = |node: &Node| matches!(node.what, What::Call { method: id, .. } if node.role.is_own && test.is_some_and(|test| method(definitions, id).name == test.method));
        let test_method = nodes.iter().position(is_test_method);
        let around_test: FxHashSet<_> = test_method.into_iter().flat_map(|it| skeleton.ancestors(it)).collect();
        // Without its method, a test has failed in its set-up, or its framework names none.
        let body = test_method.or_else(|| {
            failing.iter().copied().filter(|&it| it > 0).min().filter(|_| test.is_some_and(|it| !it.method.is_empty()))
        });
        let stubbing = stubbing(nodes);
        let mut of: Vec<Option<Stage>> = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            let is_beside_body = node.parent == 0 || around_test.contains(&node.parent);
            let stage = match body.filter(|_| is_beside_body) {
                _ if index == 0 || failing.contains(&index) || around_test.contains(&index) => None,
                _ if of[node.parent].is_some() => of[node.parent],
                Some(body) if index < body => Some(Stage::SetUp),
                Some(body) if index > body => Some(Stage::TearDown),
                _ if node.is_set_up => Some(if node.role.is_initialiser { Stage::Initialisers } else { Stage::SetUp }),
                _ => stubbing.contains(&index).then_some(Stage::Stubbing),
            };
            of.push(stage);
        }
        Stages { of, test_method }
    }

    /// Each with the node that it stands at.
    pub fn runs(&self, skeleton: &Skeleton, reader: &Reader) -> Vec<(usize, Run)> {
        let (nodes, definitions) = (&skeleton.nodes, reader.definitions());
        let run = |(stage, words): (Stage, &str)| {
            let is_in = |index: &usize| self.of[*index] == Some(stage);
            let is_outermost = |index: &usize| self.of[nodes[*index].parent].is_none() && nodes[*index].id().is_some();
            let outermost: Vec<_> = (0..nodes.len()).filter(is_in).filter(is_outermost).collect();
            let calls = outermost.iter().map(|&index| nodes[index].calls).sum();
            let own = outermost.iter().map(|&index| &nodes[index]).filter(|it| it.role.is_own || it.is_on_mock);
            let name = |node: &Node| match node.what {
                What::Call { id, method: it, .. } => {
                    Some(format!("{} {}", reader.id(id), method_name(method(definitions, it), definitions)))
                }
                What::Mark(_) => None,
            };
            let mut own: Vec<_> = own.collect();
            own.sort_by_key(|node| node.role.is_constructor || node.role.is_initialiser);
            let names: Vec<_> = own.into_iter().take(NAMED_METHODS).filter_map(name).collect();
            let names = if names.is_empty() { String::new() } else { format!(", with {}", names.join(", ")) };
            // A test class's empty constructor is not worth a row.
            let first = *outermost.first().filter(|&&first| calls > 1 || !nodes[first].role.is_constructor)?;
            let bound = if skeleton.is_thinned { "at least " } else { "" };
            let text = format!("… {words}: {bound}{}{names}", plural(calls, "call"));
            Some((first, Run { folded: Reason::Hidden, calls, first: nodes[first].id().map(|id| reader.id(id)), text }))
        };
        let stages = [
            (Stage::SetUp, "set-up"),
            (Stage::Stubbing, "stubbing, here and later"),
            (Stage::Initialisers, "static initialisers, here and later"),
            (Stage::TearDown, "tear-down"),
        ];
        stages.into_iter().filter_map(run).collect()
    }
}

/// The calls that own code makes into a mocking library, but to verify, and the calls of mocks that those stub.
fn stubbing(nodes: &[Node]) -> FxHashSet<usize> {
    let is_from_own = |index: &usize| {
        *index > 0
            && nodes[nodes[*index].parent].role.is_own
            && nodes[*index].id().is_some()
            && !nodes[*index].is_set_up
    };
    let mut callees: Vec<_> = (0..nodes.len()).filter(is_from_own).collect();
    callees.sort_by_key(|&index| nodes[index].parent);
    let mut found = FxHashSet::default();
    for siblings in callees.chunk_by(|&one, &other| nodes[one].parent == nodes[other].parent) {
        let is_of_mock = |index: &&usize| nodes[**index].role.mocking.is_none() || nodes[**index].is_on_mock;
        for (place, &index) in siblings.iter().enumerate() {
            let stubbed = match nodes[index].role.mocking.filter(|_| !nodes[index].is_on_mock) {
                None | Some(Mocking::Verifies) => continue,
                Some(Mocking::StubsEarlier) => siblings[..place].iter().rfind(is_of_mock),
                Some(Mocking::StubsNext) => siblings[place + 1..].iter().find(is_of_mock),
                Some(Mocking::Other) => None,
            };
            found.extend([index].into_iter().chain(stubbed.copied()));
        }
    }
    found
}
