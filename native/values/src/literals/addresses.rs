//! URIs, URLs and the addresses of hosts and sockets.

use std::net::Ipv4Addr;

use super::reading::{Reading, between};

/// One that came from `resolve` or `normalize` has no text until it is asked for it.
pub fn uri(mut uri: Reading<'_>) -> Option<String> {
    if let text @ Some(_) = uri.text_if_any()? {
        return text;
    }
    let [scheme, authority, path, query, opaque, fragment] = uri.texts_if_any()?;
    let rest = path.map(|path| [between("//", authority, ""), path, between("?", query, "")].concat()).or(opaque)?;
    Some([between("", scheme, ":"), rest, between("#", fragment, "")].concat())
}

pub fn url(mut url: Reading<'_>) -> Option<String> {
    let [protocol, authority, path, query, fragment] = url.texts_if_any()?;
    let authority = between("//", authority.filter(|it| !it.is_empty()), "");
    Some(
        [protocol? + ":", authority, path.unwrap_or_default(), between("?", query, ""), between("#", fragment, "")]
            .concat(),
    )
}

/// The JDK's holder of a host's name and, unless that is of version 6, its address.
pub fn host(mut holder: Reading<'_>) -> Option<String> {
    const VERSION_4: i64 = 1;
    let (name, [address, family]) = (holder.text_if_any()?.unwrap_or_default(), holder.numbers()?);
    Some(name + "/" + &between("", (family == VERSION_4).then(|| Ipv4Addr::from(address as u32).to_string()), ""))
}

/// Java leaves no zeros out.
pub fn version_6(mut holder: Reading<'_>) -> Option<String> {
    let groups = holder.array::<u8>()?.as_chunks().0.iter().map(|&group| format!("{:x}", u16::from_be_bytes(group)));
    let (groups, [scope, has_scope]) = (groups.collect::<Vec<_>>(), holder.numbers()?);
    let scope = holder.text_if_any()?.or_else(|| (has_scope != 0).then(|| scope.to_string()));
    Some(groups.join(":") + &between("%", scope, ""))
}

pub fn socket(mut holder: Reading<'_>) -> Option<String> {
    let ([name, host], [port]) = (holder.texts_if_any()?, holder.numbers()?);
    Some(match host.as_ref().and_then(|host| host.rsplit_once('/')) {
        Some((name, address)) if address.contains(':') => format!("{name}/[{address}]:{port}"),
        Some((name, address)) => format!("{name}/{address}:{port}"),
        None => format!("{}/<unresolved>:{port}", name?),
    })
}
