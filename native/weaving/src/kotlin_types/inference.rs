//! Finds the unboxed types that no metadata declares, from where a class's values come from and go to.
//!
//! What goes to a place of such a type has that type. The other way round only holds for a `Duration`: `toInt()`
//! compiles to nothing, so a variable that is given a `UInt` is taken for one only if nothing uses it as an `Int`.

use std::collections::{HashMap, HashSet};

use calltape_format::definition::Member;
use calltape_names::{Unboxed, parameter_descriptors};
use itertools::Itertools;

use super::callee::Types;
use super::moves::{Moves, Place};
use crate::flow::MethodFlow;
use crate::kotlin::SourceMap;
use crate::kotlin::held_as;
use crate::site::{SiteFacts, SiteKind};

/// A field in which an anonymous class keeps a captured value.
pub struct CapturedField {
    pub class: String,
    pub name: String,
    pub unboxed: Unboxed,
}

/// Takes the class's declared fields, and adds to the types of its methods.
pub fn infer_types(
    (class, source_map): (&str, &SourceMap),
    fields: &[(String, Unboxed)],
    sites: &mut [SiteFacts],
) -> Vec<CapturedField> {
    let mut methods = sites.iter_mut().filter(|site| site.kind == SiteKind::Method).collect_vec();
    if class.ends_with("$DefaultImpls") {
        methods.iter_mut().for_each(|method| read_hash(class, method));
    }
    if methods.iter().all(|method| method.flow.is_empty()) {
        return Vec::new();
    }
    let flows = methods.iter().map(|it| MethodFlow::parse(&it.flow, source_map).unwrap_or_default()).collect_vec();
    let read = methods.iter().map(|it| &**it).zip(&flows).collect_vec();
    let types = Inference::of(Moves::of(class, fields, &read));

    let captured = types.iter().filter_map(|(place, &unboxed)| match place {
        Place::Captured(class, name) => {
            Some(CapturedField { class: (*class).into(), name: format!("${name}"), unboxed })
        }
        _ => None,
    });
    let captured = captured.collect();
    let inferred = read.iter().enumerate().map(|(index, (method, parsed))| {
        let of = |place, descriptor: &str| held_as(types.get(&place).copied(), descriptor);
        let (parameters, result) = parameter_descriptors(&method.descriptor);
        let parameters = parameters.iter().enumerate().map(|(at, it)| of(Place::Parameter(index, at), it));
        let variables = parsed.flow.variables.iter().enumerate();
        let variables = variables.map(|(at, it)| of(Place::Variable(index, at), &it.descriptor));
        (if_any(parameters.collect()), of(Place::Result(index), result), if_any(variables.collect()))
    });
    for (found, method) in inferred.collect_vec().into_iter().zip(methods) {
        (method.unboxed, method.unboxed_result, method.unboxed_variables) = found;
    }
    captured
}

fn read_hash(class: &str, method: &mut SiteFacts) {
    let (name, descriptor) = (method.jvm_method().to_owned(), method.descriptor.clone());
    let types = Types::of(&Member { class: class.to_owned(), name, descriptor });
    if types != Types::default() {
        (method.unboxed, method.unboxed_result) = (if_any(types.parameters), types.result);
    }
}

fn if_any(types: Vec<Option<Unboxed>>) -> Vec<Option<Unboxed>> {
    if types.iter().any(Option::is_some) { types } else { Vec::new() }
}

struct Inference<'a> {
    moves: Moves<'a>,
    types: HashMap<Place<'a>, Unboxed>,
}

impl<'a> Inference<'a> {
    fn of(moves: Moves<'a>) -> HashMap<Place<'a>, Unboxed> {
        let declared = moves.declared.iter().filter_map(|(place, kind)| Some((*place, (*kind)?)));
        let mut it = Inference { types: declared.collect(), moves };
        while it.learn(it.certain()) || it.learn(it.of_lambdas()) || it.learn(it.of_variables()) {}
        it.types
    }

    fn certain(&self) -> Vec<(Place<'a>, Unboxed)> {
        let Moves { moves, twins, .. } = &self.moves;
        let of_durations = moves.iter().filter(|(from, _)| self.types.get(from) == Some(&Unboxed::Duration));
        let backwards = moves.iter().chain(twins).map(|&(from, to)| (to, from));
        let pairs = backwards.chain(twins.iter().chain(of_durations).copied());
        pairs.filter_map(|(known, other)| Some((other, *self.types.get(&known)?))).collect()
    }

    /// Only names tie a variable to a lambda's parameter. So all of that name on one side must agree.
    fn of_lambdas(&self) -> Vec<(Place<'a>, Unboxed)> {
        let sides = self.moves.of_lambdas.values().flat_map(|[outer, inner]| [(outer, inner), (inner, outer)]);
        let agreed = sides.filter_map(|(known, others)| Some((others, self.type_of_all(known)?)));
        agreed.flat_map(|(others, kind)| others.iter().map(move |other| (*other, kind))).collect()
    }

    fn of_variables(&self) -> Vec<(Place<'a>, Unboxed)> {
        let Moves { moves, twins, .. } = &self.moves;
        let is_variable = |place: &Place<'_>| matches!(place, Place::Variable(..));
        let used_as_signed = moves.iter().filter(|(_, to)| !is_variable(to) && !self.types.contains_key(to));
        let parameters = twins.iter().filter(|(it, _)| matches!(it, Place::Parameter(..))).map(|it| it.1);
        let closed: HashSet<_> = used_as_signed.map(|it| it.0).chain(parameters).collect();
        let stores = moves.iter().filter(|(_, to)| is_variable(to) && !closed.contains(to));
        let sources = stores.map(|&(from, to)| (to, from)).into_group_map();
        sources.into_iter().filter_map(|(to, from)| Some((to, self.type_of_all(&from)?))).collect()
    }

    fn type_of_all(&self, places: &[Place<'a>]) -> Option<Unboxed> {
        places.iter().map(|place| self.types.get(place).copied()).all_equal_value().ok()?
    }

    /// Whether any is new.
    fn learn(&mut self, found: Vec<(Place<'a>, Unboxed)>) -> bool {
        let before = self.types.len();
        for (place, kind) in found.into_iter().filter(|(place, _)| !self.moves.declared.contains_key(place)) {
            self.types.entry(place).or_insert(kind);
        }
        self.types.len() > before
    }
}
