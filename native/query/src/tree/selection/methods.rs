//! Which calls a list of names means. A method goes by the class that declares it, and by the other types of its receiver.

use calltape_format::TypeId;
use calltape_format::definition::{Definitions, Method, Type};
use calltape_format::value::{Shape, Value};
use calltape_options::{MemberName, Pattern, Receiver};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::definitions::MethodTable;
use crate::tree::events::At;

const OBJECT: &str = "java.lang.Object";
const ENUM: &str = "java.lang.Enum";

/// One item of a list.
pub(crate) trait MethodName: Sized {
    /// As typed.
    fn text(&self) -> &str;
    fn excludes(&self) -> bool;
    fn names_declared(&self, class: &str, method: &str) -> bool;
    /// Whether it spells this type. A package means only the code that lies in it.
    fn names_type(&self, class: &str) -> bool;
    /// Whether it spells a type, and means this method of it.
    fn names_member(&self, method: &str) -> bool;
    /// For a type of the receiver's.
    fn names_member_of(&self, class: &str, method: &str) -> bool;

    /// The only object whose calls it means.
    fn receiver(&self) -> Option<&Receiver> {
        None
    }

    /// What it means if it names no method, but has a constant of an enum before the member.
    fn as_constant(&self) -> Option<Self> {
        None
    }
}

impl MethodName for Pattern {
    fn text(&self) -> &str {
        &self.text
    }

    fn excludes(&self) -> bool {
        self.excludes
    }

    fn names_declared(&self, class: &str, method: &str) -> bool {
        self.names_method(method) && self.names(class)
    }

    fn names_type(&self, class: &str) -> bool {
        self.names_a_type() && self.names(class)
    }

    fn names_member(&self, method: &str) -> bool {
        self.names_a_type() && self.names_method(method)
    }

    fn names_member_of(&self, class: &str, method: &str) -> bool {
        self.names_a_type() && self.names_declared(class, method)
    }
}

impl MethodName for MemberName {
    fn text(&self) -> &str {
        &self.text
    }

    fn excludes(&self) -> bool {
        self.excludes
    }

    fn names_declared(&self, class: &str, method: &str) -> bool {
        self.matches(class, method)
    }

    fn names_type(&self, class: &str) -> bool {
        self.spells_type(class)
    }

    fn names_member(&self, method: &str) -> bool {
        self.spells_member(method)
    }

    fn names_member_of(&self, class: &str, method: &str) -> bool {
        self.spells_member_of(class, method)
    }

    fn receiver(&self) -> Option<&Receiver> {
        self.receiver.as_ref()
    }

    fn as_constant(&self) -> Option<Self> {
        MemberName::as_constant(self)
    }
}

/// Whether a filter means a call of which the tape lacks the receiver or the times.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    No,
    Maybe,
    Yes,
}

/// A list of names, worked out for one tape.
pub(crate) struct Methods {
    /// Whether it is meant by its own class, and whether that is otherwise for some receivers.
    verdicts: MethodTable<(bool, bool)>,
    exceptions: FxHashSet<(u32, TypeId)>,
    fits: MethodTable<Fit>,
    /// If a name is about one object: each name by itself. A call has to pass one of them too.
    each: Vec<(Option<Receiver>, Methods)>,
}

impl Methods {
    /// An empty list means all.
    pub fn new<N: MethodName>(definitions: &Definitions, names: &[N]) -> Self {
        let constants: Vec<_> = names.iter().map(|name| as_constant(definitions, name)).collect();
        let names: Vec<_> =
            constants.iter().zip(names).map(|(constant, name)| constant.as_ref().unwrap_or(name)).collect();
        let included = names.iter().filter(|name| !name.excludes());
        let by_itself =
            |name: &&N| (name.receiver().cloned(), Self::of_any_receiver(definitions, std::slice::from_ref(name)));
        let has_receivers = included.clone().any(|name| name.receiver().is_some());
        Methods {
            each: included.filter(|_| has_receivers).map(by_itself).collect(),
            ..Self::of_any_receiver(definitions, &names)
        }
    }

    fn of_any_receiver<N: MethodName>(definitions: &Definitions, names: &[&N]) -> Self {
        let is_meant = |method: &Method, types: &[&str]| {
            let fits = |name: &&N| {
                name.names_declared(&method.class, &method.name)
                    || types.iter().any(|class| name.names_member_of(class, &method.name))
            };
            let (mut included, mut excluded) =
                (names.iter().filter(|it| !it.excludes()).peekable(), names.iter().filter(|it| it.excludes()));
            (included.peek().is_none() || included.any(fits)) && !excluded.any(fits)
        };
        let (mut exceptions, mut meant_by_supertype) = (FxHashSet::default(), FxHashSet::default());
        each_inherited(definitions, names, |receiver, method, types| {
            let is_of_declarer = definitions.types[&receiver].name == method.class;
            meant_by_supertype.extend((is_of_declarer && is_meant(method, types)).then_some(method.id));
            exceptions.extend((is_meant(method, types) != is_meant(method, &[])).then_some((method.id, receiver)));
        });
        let varying: FxHashSet<_> = exceptions.iter().map(|(method, _)| *method).collect();
        let open_names = names.iter().copied().filter(|it| !it.excludes() && !is_settled(definitions, *it));
        let is_seen = |name: &N| definitions.types.values().flat_map(lineage).any(|class| name.names_type(class));
        let open_names: Vec<_> = open_names.map(|name| (name, is_seen(name))).collect();
        // A library is full of namesakes, so there the implementations that the tape has seen stand for all.
        let may_inherit = |it: &Method| {
            let may_mean = |&(name, is_seen): &(&N, bool)| (it.own || !is_seen) && name.names_member(&it.name);
            it.enters_with_receiver() && open_names.iter().any(may_mean)
        };
        let fit = |it: &Method| match varying.contains(&it.id) {
            true if meant_by_supertype.contains(&it.id) && !names.iter().any(|it| it.excludes()) => Fit::Yes,
            true => Fit::Maybe,
            false if is_meant(it, &[]) => Fit::Yes,
            false if may_inherit(it) => Fit::Maybe,
            false => Fit::No,
        };
        Methods {
            fits: MethodTable::new(definitions, fit),
            verdicts: MethodTable::new(definitions, |it| (is_meant(it, &[]), varying.contains(&it.id))),
            exceptions,
            each: Vec::new(),
        }
    }

    /// Takes a call's entry.
    #[inline]
    pub fn has(&self, at @ At { events, event, .. }: At<'_>) -> bool {
        if at.is_late() {
            return self.fit(event.subject) == Fit::Yes;
        }
        let (is_meant, varies) = self.verdicts.get(event.subject);
        let is_exception = || {
            events
                .first_reference(event)
                .is_some_and(|receiver| self.exceptions.contains(&(event.subject, receiver.type_id)))
        };
        is_meant != (varies && is_exception()) && (self.each.is_empty() || self.has_receiver(at))
    }

    #[cold]
    fn has_receiver(&self, at: At<'_>) -> bool {
        let is_it = |receiver: &Receiver| match (receiver, at.values().next()) {
            (Receiver::Identity(wanted), Some(value)) => value.reference().is_some_and(|it| it.identity == *wanted),
            (Receiver::Constant(_), Some(Value::Object(object))) if object.shape == Shape::ENUM => {
                matches!(&object.parts[..], [Value::Text(name)] if receiver.is_constant(&name.to_string_lossy()))
            }
            _ => false,
        };
        self.each.iter().any(|(receiver, methods)| methods.has(at) && receiver.as_ref().is_none_or(is_it))
    }

    /// For a call past the budget, which has no receiver.
    #[inline]
    pub fn fit(&self, method: u32) -> Fit {
        let of_any = |(receiver, methods): &(Option<_>, Methods)| receiver.is_none() && methods.fit(method) == Fit::Yes;
        let is_certain = self.each.is_empty() || self.each.iter().any(of_any);
        self.fits.get(method).min(if is_certain { Fit::Yes } else { Fit::Maybe })
    }
}

/// The method of one constant of an enum, if that is all that a name can mean on this tape.
pub(crate) fn as_constant<N: MethodName>(definitions: &Definitions, name: &N) -> Option<N> {
    let is_enum = |it: &N| {
        definitions.types.values().any(|class| {
            class.supertypes.iter().any(|it| it == ENUM) && lineage(class).any(|class| it.names_type(class))
        })
    };
    name.as_constant().filter(|it| is_enum(it) && !is_on_tape(definitions, name))
}

/// Whether the tape tells which methods a name may mean. A class that it has never seen may implement any interface.
fn is_settled(definitions: &Definitions, name: &impl MethodName) -> bool {
    let mut classes = definitions.types.values().flat_map(|it| std::iter::once(&it.name).chain(&it.superclasses));
    definitions.methods.values().any(|it| name.names_declared(&it.class, &it.name))
        || classes.any(|it| name.names_type(it))
}

/// The type itself, its superclasses, and then its interfaces.
pub(crate) fn lineage(class: &Type) -> impl Iterator<Item = &str> {
    std::iter::once(&class.name).chain(&class.supertypes).map(String::as_str)
}

pub(crate) fn is_on_tape(definitions: &Definitions, name: &impl MethodName) -> bool {
    let mut recorded = definitions.methods.values().filter(|it| it.excluded_as.is_empty());
    let mut is_found = recorded.any(|it| name.names_declared(&it.class, &it.name));
    if !is_found {
        each_inherited(definitions, &[name], |_, method, types| {
            is_found |= method.excluded_as.is_empty() && types.iter().any(|it| name.names_member_of(it, &method.name));
        });
    }
    is_found
}

/// Visits each method that a receiver of a named type may run, with the named types that it then goes by.
fn each_inherited(
    definitions: &Definitions,
    names: &[&impl MethodName],
    mut visit: impl FnMut(TypeId, &Method, &[&str]),
) {
    if names.is_empty() {
        return;
    }
    let mut declared = FxHashMap::<&str, Vec<&Method>>::default();
    for method in definitions.methods.values().filter(|it| it.enters_with_receiver()) {
        declared.entry(&method.class).or_default().push(method);
    }
    let methods_of = |class: &str| declared.get(class).map_or(&[][..], Vec::as_slice);
    // `Object*.read` is not meant to take in every class.
    let names_object = names.iter().any(|name| name.names_type(OBJECT) && !name.text().contains(['*', '?']));
    let mut verdicts = FxHashMap::default();
    for (id, receiver) in &definitions.types {
        let types: Vec<_> = lineage(receiver).chain(names_object.then_some(OBJECT)).collect();
        let mut is_named =
            |class| *verdicts.entry(class).or_insert_with(|| names.iter().any(|it| it.names_type(class)));
        let named: Vec<_> = (0..types.len()).filter(|&index| is_named(types[index])).collect();
        for (index, class) in types.iter().enumerate().filter(|_| !named.is_empty()) {
            for method in methods_of(class) {
                // By the name of a class that overrides it, the override is meant, and not its call of `super`.
                let is_override = |it: &&Method| (&it.name, &it.descriptor) == (&method.name, &method.descriptor);
                let overrider = types[..index].iter().rposition(|class| methods_of(class).iter().any(is_override));
                // But a row of that call names its object all the same.
                let overrider = overrider.filter(|_| names.iter().all(|name| name.receiver().is_none()));
                let heirs: Vec<_> = named.iter().filter(|&&it| Some(it) > overrider).map(|&it| types[it]).collect();
                visit(*id, method, &heirs);
            }
        }
    }
}
