//! The words of a plan, and the numbers that the probe knows them by.

use calltape_values::{Description, Header};

/// Declares an enum whose numbers the probe has too.
macro_rules! shared_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        #[cfg(test)]
        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];
        }
    };
}

shared_enum! {
    /// How the probe copies an object.
    Way {
        /// It does not.
        None,
        /// It has a JNI reader do it.
        Ask,
        Text,
        Enum,
        Class,
        Primitives,
        Array,
        Buffer,
        Exception,
        // Parts, each of which goes one level deeper in its own way.
        Fields,
        Holder,
        Parts,
        // As the walks of these names.
        InArray,
        Inline,
        OneOrTwo,
        OpenTable,
        Chains,
        Links,
        Tree,
        Through,
    }
}

shared_enum! {
    /// A word of the plan. From `Start` on each is a load, or zero where the class has no such field.
    Place {
        Description,
        Way,
        /// Of the copy.
        Header,
        /// The items or characters to copy.
        Most,
        /// The characters to copy of SQL and the like.
        MostOfLongText,
        FieldDepth,
        /// The bins or nodes to look at.
        Steps,
        /// The number of a `View`, or one for what is walked backwards.
        Choice,
        /// What leads to the contents: an array, a node, a name or another collection.
        Start,
        Size,
        First,
        End,
        /// Of a buffer within its array.
        Offset,
        Key,
        Value,
        Next,
        Left,
        Parent,
        /// Where this is negative in a node, the map is left to JNI.
        Hash,
        /// Likewise where this reference is set in the collection.
        Cells,
        /// Likewise where this is true.
        Reversed,
        /// Likewise where this is false.
        Loaded,
        /// No load: the number from which the JDK works out where its iteration begins.
        Salt,
        Message,
        Cause,
        OwnCause,
        Suppressed,
        /// And all after it.
        Parts,
    }
}

shared_enum! {
    /// What a load reads.
    Load {
        Primitive,
        Reference,
        LongText,
        /// An array of primitives, up to the plan's `Most`.
        Memory,
        /// An array of references, whole.
        Elements,
    }
}

/// Where the parts of a load lie.
pub const OFFSET_SHIFT: u32 = 32;
pub const HIGH_SHIFT: u32 = 24;
pub const MIDDLE_SHIFT: u32 = 16;
pub const LOW_SHIFT: u32 = 8;

/// A plan that lacks its description.
pub struct Loads(pub(super) Vec<i64>);

impl Loads {
    pub fn with(mut self, description: Description) -> Vec<i64> {
        self.0[Place::Description as usize] = description.0;
        self.0
    }

    pub(super) fn none() -> Self {
        Loads(vec![0, Way::None as i64])
    }

    pub(super) fn new(way: Way) -> Self {
        Loads(vec![0; Place::Parts as usize]).set(Place::Way, way as i64)
    }

    pub(super) fn set(mut self, place: Place, word: i64) -> Self {
        self.0[place as usize] = word;
        self
    }

    pub(super) fn making(self, header: Header, most: usize) -> Self {
        self.set(Place::Header, header.0 as i64).set(Place::Most, most as i64)
    }
}
