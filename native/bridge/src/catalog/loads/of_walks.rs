//! The loads for each way of walking a collection.

use std::ffi::CString;

use calltape_jvm::Layout;
use calltape_names::Primitive;
use calltape_values::{Form, Header};

use super::fields::{Named, Planner};
use super::layout::{Loads, Place, Way};
use crate::catalog::{Nodes, View, Walk};
use crate::java::Salt;

impl Named<'_, '_> {
    pub fn walk(self, walk: Walk) -> Option<Loads> {
        let of =
            |way, is_map| Loads::new(way).making(Header::new(if is_map { Form::Entries } else { Form::Items }, 0), 0);
        let int_if_any = |name: Option<&str>| name.map_or(Some(0), |name| self.int(name));
        let salt = || Salt::of_jvm(self.0.env, self.0.catalog.inspector);
        Some(match walk {
            Walk::InArray { array, first, size } => of(Way::InArray, false)
                .set(Place::Start, self.reference(array, "[L")?)
                .set(Place::First, int_if_any(first)?)
                .set(Place::Size, int_if_any(size)?),
            Walk::Deque => of(Way::InArray, false)
                .set(Place::Start, self.reference("elements", "[L")?)
                .set(Place::First, self.int("head")?)
                .set(Place::End, self.int("tail")?),
            Walk::Inline { fields, is_map } => {
                let mut places = [Place::Key, Place::Value].into_iter().zip(fields);
                places.try_fold(of(Way::Inline, is_map), |it, (place, name)| {
                    Some(it.set(place, self.reference(name, "L")?))
                })?
            }
            Walk::OneOrTwo { is_set } => of(Way::OneOrTwo, false)
                .set(Place::Choice, (is_set && !salt()?.is_backwards).into())
                .set(Place::Key, self.reference("e0", "L")?)
                .set(Place::Value, self.reference("e1", "L")?),
            Walk::OpenTable { table, is_map } => of(Way::OpenTable, is_map)
                .set(Place::Salt, salt()?.fraction()?.into())
                .set(Place::Choice, salt()?.is_backwards.into())
                .set(Place::Start, self.reference(table, "[L")?)
                .set(Place::Size, self.int("size")?),
            Walk::Chains { table, size, nodes, is_backwards } => self
                .with_nodes(of(Way::Chains, true), table, "[L", nodes, &[])?
                .set(Place::Size, self.int(size)?)
                .set(Place::Choice, is_backwards.into()),
            Walk::ConcurrentChains(nodes) => self
                .with_nodes(of(Way::Chains, true), "table", "[L", nodes, &[(Place::Hash, "hash")])?
                .set(Place::Size, self.number("baseCount", Primitive::Long)?)
                .set(Place::Cells, self.reference("counterCells", "[L")?),
            Walk::Links { first, size, nodes } => self
                .with_nodes(of(Way::Links, nodes.value.is_some()), first, "L", nodes, &[])?
                .set(Place::Size, self.int(size)?),
            Walk::Tree(nodes) => self
                .with_nodes(
                    of(Way::Tree, true),
                    "root",
                    "L",
                    nodes,
                    &[(Place::Left, "left"), (Place::Parent, "parent")],
                )?
                .set(Place::Size, self.int("size")?),
            Walk::Through { field, view } => Loads::new(Way::Through)
                .set(Place::Start, self.reference(field, "L")?)
                .set(Place::Choice, view as i64)
                .set(
                    Place::Reversed,
                    self.field("reversed")
                        .filter(|it| it.class.starts_with("java."))
                        .map_or(Some(0), |_| self.number("reversed", Primitive::Boolean))?,
                ),
            Walk::Lazy { field } => self
                .walk(Walk::Through { field, view: View::Whole })?
                .set(Place::Loaded, self.number("initialized", Primitive::Boolean)?),
            _ => return None,
        })
    }

    /// The nodes' class is the one that the field `start` is declared to hold, and each link must be declared so too.
    fn with_nodes(
        self,
        loads: Loads,
        start: &str,
        prefix: &str,
        nodes: Nodes,
        others: &[(Place, &str)],
    ) -> Option<Loads> {
        let Planner { env, catalog, .. } = self.0;
        let name = self.field(start)?.descriptor.strip_prefix(prefix)?.strip_suffix(';')?;
        let class = env.jdk_class(&CString::new(name).ok().filter(|_| name.starts_with("java/"))?)?.get();
        let (types, layout) = (catalog.inspector.supertypes(env, class), Layout::of(env, catalog.inspector, class));
        let (node, link) = (Named(Planner { env, catalog, types: &types }, layout.fields()), format!("L{name};"));
        let loads = loads
            .set(Place::Start, self.reference(start, prefix)?)
            .set(Place::Key, node.reference(nodes.key, "L")?)
            .set(Place::Value, nodes.value.map_or(Some(0), |name| node.reference(name, "L"))?)
            .set(Place::Next, node.reference(nodes.next, &link)?);
        others.iter().try_fold(loads, |loads, &(place, name)| {
            Some(
                loads.set(
                    place,
                    if matches!(place, Place::Hash) { node.int(name) } else { node.reference(name, &link) }?,
                ),
            )
        })
    }
}
