//! A reactive chain reads as its lambdas, in the order in which they ran.

use calltape_format::definition::Method;
use calltape_names::parameter_descriptors;

use super::Reason;
use super::siblings::{Node, absorb};

const LIBRARIES: [&str; 3] = ["reactor.core.", "io.reactivex.", "io.smallrye.mutiny."];

pub(super) fn is_reactive(method: &Method) -> bool {
    LIBRARIES.iter().any(|package| method.class.starts_with(package))
}

/// It only builds a chain, or gets a scheduler for one.
pub(super) fn is_operator(method: &Method) -> bool {
    let result = parameter_descriptors(&method.descriptor).1.replace('/', ".");
    is_reactive(method)
        && LIBRARIES.iter().any(|package| result.get(1..).is_some_and(|class| class.starts_with(package)))
        && !result.contains("Disposable")
        && !result.contains("EmitResult")
}

/// One task may run the lambdas for many items, which were sent before and after others. What is folded ends the rows.
pub(super) fn in_order_of_time(nodes: Vec<Node>) -> Vec<Node> {
    let (mut timed, mut folded, mut start_ns) = (Vec::new(), Vec::new(), 0);
    for node in nodes {
        start_ns = node.start_ns.unwrap_or(start_ns);
        if node.is_run(Reason::Hidden) {
            absorb(&mut folded, node, Reason::Hidden);
        } else {
            timed.push((start_ns, node));
        }
    }
    timed.sort_by_key(|(start_ns, _)| *start_ns);
    timed.into_iter().map(|(_, node)| node).chain(folded).collect()
}
