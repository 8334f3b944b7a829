//! Finds a method or a site by its id, also where damage has taken its definition.

use std::sync::LazyLock;

use calltape_format::definition::{Definitions, Frame, Method, Site};
use calltape_format::{MethodId, SiteId};

/// A site with its place. One whose definition was lost to damage has `?` for names.
pub(crate) fn site(definitions: &Definitions, id: SiteId) -> (&Site, &Frame) {
    static UNKNOWN: LazyLock<(Site, Frame)> = LazyLock::new(|| {
        let site = Site { field_class: "?".to_owned(), field_name: "?".to_owned(), ..Site::default() };
        (site, Frame { class: "?".to_owned(), method: "?".to_owned(), ..Frame::default() })
    });
    let site = definitions.sites.get(&id).unwrap_or(&UNKNOWN.0);
    (site, site.place.as_ref().unwrap_or(&UNKNOWN.1))
}

/// A method whose definition was lost to damage is `?.?`.
pub(crate) fn method(definitions: &Definitions, id: u32) -> &Method {
    static UNKNOWN: LazyLock<Method> =
        LazyLock::new(|| Method { class: "?".to_owned(), name: "?".to_owned(), is_static: true, ..Method::default() });
    definitions.methods.get(&MethodId(id)).unwrap_or(&UNKNOWN)
}
