//! The libraries whose buffers keep what earlier statements or requests have sent, in pieces that no rule can read.

use crate::jdbc::POSTGRESQL_PACKAGE;

const NETWORK_DRIVERS: [&str; 7] = [
    POSTGRESQL_PACKAGE,
    "com.ibm.db2.jcc.",
    "com.microsoft.sqlserver.",
    "com.mysql.",
    "oracle.jdbc.",
    "oracle.net.",
    "org.mariadb.",
];

const SERVERS: [&str; 8] = [
    "io.grpc.netty.",
    "io.netty.",
    "io.undertow.",
    "org.apache.catalina.connector.",
    "org.apache.coyote.",
    "org.apache.tomcat.util.",
    "org.eclipse.jetty.",
    "org.xnio.",
];

/// Whether a parameter or a result of this type is raw data, as opposed to a value of JDBC's interfaces.
pub fn is_wire_data(class: &str, method: &str, descriptor: &str) -> bool {
    ["[B", "[[B", "Ljava/nio/ByteBuffer;", "[Ljava/nio/ByteBuffer;"].contains(&descriptor)
        && match NETWORK_DRIVERS.iter().any(|package| class.starts_with(package)) {
            true => !["getBytes", "setBytes", "updateBytes"].contains(&method),
            false => SERVERS.iter().any(|package| class.starts_with(package)),
        }
}
